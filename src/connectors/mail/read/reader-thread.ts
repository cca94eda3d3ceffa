import type { SourceRecord } from '../../../memory/quotes/quote.js';
import { recordOf } from '../record.js';
import type { MailResult } from './mail.js';
import { readMail } from './read-mail.js';

/** What an import keeps of a mail, or why it keeps nothing. */
export type Recorded = { readonly record?: SourceRecord; readonly reason?: string };

export function read({ bytes, withFiles }: { bytes: Uint8Array; withFiles: boolean }): Promise<MailResult> {
  return readMail(bytes, { withFiles });
}

export async function records({ mails, now }: { mails: readonly Uint8Array[]; now: number }): Promise<Recorded[]> {
  const recorded: Recorded[] = [];
  for (const bytes of mails) {
    const result = await readMail(bytes);
    recorded.push(result.kind === 'mail' ? { record: recordOf(result.mail, now) } : { reason: result.reason });
  }
  return recorded;
}
