import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import type { Core } from '../../../bot/core.js';
import type { Person } from '../../../bot/people.js';
import { DAY } from '../../../store/clock.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { MailQuery } from '../kept/mails.js';
import { mailsIn, readableMail } from '../kept/mails.js';
import type { Office } from '../office.js';
import type { Verdict } from './verdict.js';
import { recordTriage, TRIAGE_DAYS } from './verdict.js';

export const LISTS = ['reply', 'waiting', 'information', 'bulk'] as const;
export type List = (typeof LISTS)[number];

export const IN_INBOX = sql<boolean>`exists (select 1 from mail_places
  join mail_folders on mail_folders.mailbox = mail_places.mailbox and mail_folders.path = mail_places.folder
  where mail_places.mail = mails.id and mail_folders.role = 'inbox')`;

function nothingLater(that: RawBuilder<boolean>): RawBuilder<boolean> {
  return sql`not exists (select 1 from mails as later
    where later.mailbox = mails.mailbox and later.thread = mails.thread and later.automated = 0
      and (later.at, later.depth) >= (mails.at, mails.depth) and later.id <> mails.id and (${that}))`;
}

/**
 * What is owed stands in the Inbox, and has had no answer. What is waited for was sent, and has had none either. A
 * thread is listed by its latest such mail.
 */
export function listOf({ store, clock }: Core, boxes: readonly Mailbox[], list: List): MailQuery {
  const sorted = mailsIn(store.db, boxes)
    .where('triage', '=', list)
    .where('at', '>', clock() - TRIAGE_DAYS * DAY);
  const superseded = sql`later.triage = mails.triage and (later.at, later.depth, later.id) > (mails.at, mails.depth, mails.id)`;
  if (list === 'waiting')
    return sorted.where('done', '=', 0).where(nothingLater(sql`(later.sent = 0) or (${superseded})`));
  if (list !== 'reply') return sorted.where(IN_INBOX);
  const isSettled = sql<boolean>`(later.sent = 1) or (later.sender = mails.sender and ${superseded})`;
  return sorted.where('done', '=', 0).where(IN_INBOX).where(nothingLater(isSettled));
}

export async function countOf(query: MailQuery): Promise<number> {
  return (await query.select(({ fn }) => fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
}

/** A reader's own word on a mail. */
export async function resort(
  office: Office,
  person: Person,
  id: string,
  change: Verdict['triage'] | 'done' | 'undone',
): Promise<void> {
  const { core } = office;
  const { box, mail } = await readableMail(office, person, id);
  await core.store.transaction(async (tx) => {
    await tx
      .updateTable('mails')
      .set({ done: change === 'done' ? 1 : 0 })
      .where('id', '=', mail.id)
      .execute();
    if (change === 'done' || change === 'undone') return;
    const verdict = { triage: change, reason: `${person.name} said so.` };
    await recordTriage(core, tx, box, mail.id, verdict, { personId: person.id, sentence: 'A reader said so.' });
  });
}
