import type { Core } from '../../bot/core.js';
import type { Engine } from '../../bot/run/engine.js';
import type { Working } from '../../bot/run/working.js';
import type { Credentials, Passwords } from './boxes/credentials.js';
import type { Mailboxes } from './boxes/mailboxes.js';
import type { MicrosoftApp } from './boxes/oauth.js';
import type { Servers } from './boxes/servers.js';
import type { Links } from './link/links.js';
import type { MailReader } from './read/reader.js';

export type MailSettings = {
  /** The one mailbox that the settings name. */
  readonly mailbox?: { readonly owner: string; readonly servers: Servers; readonly secret: Passwords };
  readonly microsoft?: MicrosoftApp;
  readonly pollSeconds: number;
};

/** What the parts of the mail connector share. */
export type Office = {
  readonly core: Core;
  readonly engine: Engine;
  readonly working: Working;
  readonly settings: MailSettings;
  readonly mailboxes: Mailboxes;
  readonly credentials: Credentials;
  readonly links: Links;
  readonly reader: MailReader;
  /** Ends when Sayso stops. */
  readonly signal: AbortSignal;
  /** Has this process look at a mailbox, or at the list of them, without waiting for the next poll. */
  wake(mailboxId?: string): void;
};
