import { sql } from 'kysely';
import type { Core } from '../../../bot/core.js';
import type { Person } from '../../../bot/people.js';
import { DAY } from '../../../store/clock.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { MailQuery } from '../kept/mails.js';
import { mailsIn, readableMail } from '../kept/mails.js';
import type { Office } from '../office.js';
import { withdrawDrafts } from './settling.js';
import type { Verdict } from './verdict.js';
import { recordTriage, TRIAGE_DAYS } from './verdict.js';

export const LISTS = ['reply', 'waiting', 'information', 'bulk'] as const;
export type List = (typeof LISTS)[number];

export const IN_INBOX = sql<boolean>`exists (select 1 from mail_places
  join mail_folders on mail_folders.mailbox = mail_places.mailbox and mail_folders.path = mail_places.folder
  where mail_places.mail = mails.id and mail_folders.role = 'inbox')`;

// Adding nothing to `triage` keeps the planner on the index of the thread.
const IS_LATEST = sql<boolean>`not exists (select 1 from mails as later
  where later.mailbox = mails.mailbox and later.thread = mails.thread and later.triage || '' = mails.triage
    and later.sender = mails.sender and (later.at, later.depth, later.id) > (mails.at, mails.depth, mails.id))`;

/** A thread is owed or waited for by each sender's latest mail in it. What has left the Inbox is dealt with. */
export function listOf({ store, clock }: Core, boxes: readonly Mailbox[], list: List): MailQuery {
  const sorted = mailsIn(store.db, boxes)
    .where('triage', '=', list)
    .where('at', '>', clock() - TRIAGE_DAYS * DAY);
  const placed = list === 'waiting' ? sorted : sorted.where(IN_INBOX);
  return list === 'reply' || list === 'waiting' ? placed.where('done', '=', 0).where(IS_LATEST) : placed;
}

/** Nobody works through more, and counting them all would slow every page. */
export const MAX_COUNTED = 1_000;

export async function countOf(db: Db, query: MailQuery): Promise<number> {
  const some = db.selectFrom(query.select('id').limit(MAX_COUNTED).as('some'));
  return (await some.select(({ fn }) => fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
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
    if (change !== 'reply' && change !== 'undone') await withdrawDrafts(core, tx, [mail]);
    if (change === 'done' || change === 'undone') return;
    const verdict = { triage: change, reason: `${person.name} said so.` };
    await recordTriage(core, tx, box, mail.id, verdict, { personId: person.id, sentence: 'A reader said so.' });
  });
}
