import type { Core } from '../../../bot/core.js';
import type { MailsTable } from '../../../store/mail-schema.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { boxScope } from '../scopes.js';

export type Verdict = { readonly triage: 'reply' | 'information' | 'bulk'; readonly reason: string };

const TRIAGE_WORDS: Record<NonNullable<MailsTable['triage']>, string> = {
  reply: 'needs reply',
  information: 'for information',
  bulk: 'bulk',
  waiting: 'waiting for an answer',
};

/** What is older than this is neither sorted nor listed. */
export const TRIAGE_DAYS = 30;

export const VERDICT_WORDS = '(?:(needs?[ _-](?:an? )?(?:reply|answer))|((?:for[ _-])?information|fyi)|(bulk))';

/** Takes the three groups of `VERDICT_WORDS`. */
export function triageOf([reply, information]: readonly (string | undefined)[]): Verdict['triage'] {
  return reply ? 'reply' : information ? 'information' : 'bulk';
}

export async function recordTriage(
  core: Core,
  db: Db,
  box: Mailbox,
  id: string,
  { triage, reason }: Verdict,
  by: { readonly personId: string; readonly sentence: string },
): Promise<void> {
  await db.updateTable('mails').set({ triage, reason }).where('id', '=', id).execute();
  const entry = { personId: by.personId, subject: 'triage', verdict: TRIAGE_WORDS[triage], reason: by.sentence };
  await core.audit.record(db, { ...entry, detail: { mail: id }, scopes: [boxScope(box.id)] });
}
