import type { Core } from '../../bot/core.js';
import type { MailSetup } from '../../bot/mail-setup.js';
import type { SlackApi } from './api.js';
import type { Channels } from './channels.js';
import type { Self } from './self.js';
import type { Users } from './users.js';
import type { Poster } from './write/poster.js';

/** What the parts of the Slack connector share. */
export type Workspace = {
  readonly core: Core;
  readonly api: SlackApi;
  readonly self: Self;
  readonly users: Users;
  readonly channels: Channels;
  readonly poster: Poster;
  readonly mail: MailSetup;
};

export function threadKey(channel: string, thread?: string): string {
  return thread ? `slack:${channel}:${thread}` : `slack:${channel}`;
}
