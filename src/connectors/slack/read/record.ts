import { scrubParts } from '../../../guard/scrub-data.js';
import type { Scrubber } from '../../../guard/secrets.js';
import type { SourceRecord } from '../../../memory/quotes/quote.js';
import { threadAt } from '../../../memory/quotes/removal.js';
import { accountOf, bylineOf, type User } from '../users.js';
import { CHANNEL_MENTION, mentionsIn, type Said, USER_MENTION } from './message.js';

/** What is known of the workspace that a message stands in. */
export type Names = {
  /** Sayso's own user. */
  readonly self?: string;
  user(id: string): User | undefined;
  /** A private channel's name is itself private. */
  publicChannel(id: string): string | undefined;
};

export function microsecondsOf(ts: string): number {
  const [seconds = '', fraction = ''] = ts.split('.');
  return Number(seconds) * 1e6 + Number(fraction.padEnd(6, '0').slice(0, 6));
}

/** Talk with Sayso is not quoted: its answers would be learned again, and a `remember` would outlive its `forget`. */
export function isTalkWith(self: string | undefined, said: Said): boolean {
  return self !== undefined && (said.user === self || mentionsIn(said).includes(self));
}

/** A message as a quote. Its files are named, and not opened. */
export function recordOf(
  said: Said,
  channel: string,
  names: Names,
  scrubber: Scrubber,
): Omit<SourceRecord, 'copy' | 'version'> {
  const lines = scrubParts(said.parts, scrubber).parts.map(({ kind, text, author }) => {
    if (kind === 'quote') return text.replace(/^/gm, '> ');
    if (kind === 'code') return `\`\`\`\n${text}\n\`\`\``;
    return kind === 'forward' ? `Forwarded from ${author}:\n${text}` : text;
  });
  const text = [...lines, ...said.files.map(({ name }) => `[file: ${name}]`)]
    .join('\n')
    .replace(USER_MENTION, (_, id: string) => `@${names.user(id)?.name ?? id}`)
    .replace(CHANNEL_MENTION, (_, id: string, shown?: string) => names.publicChannel(id) ?? `#${shown || id}`);
  const user = said.user === undefined ? undefined : names.user(said.user);
  return {
    ref: `${channel}:${said.ts}`,
    thread: said.thread ? threadAt(microsecondsOf(said.thread)) : '',
    at: microsecondsOf(said.ts),
    author: said.app ? `${said.app} (app)` : user ? bylineOf(user) : (said.user ?? 'unknown'),
    account: accountOf(said.user ?? `app ${said.app}`),
    text,
  };
}
