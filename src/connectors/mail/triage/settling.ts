import { sql } from 'kysely';
import type { Core } from '../../../bot/core.js';
import { DAY } from '../../../store/clock.js';
import type { MailsTable } from '../../../store/mail-schema.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { KeptMail } from '../kept/mails.js';
import { listMails, partiesOn } from '../kept/mails.js';
import type { Spot } from '../link/folder-work.js';
import { TRIAGE_DAYS } from './verdict.js';

export const WITHDRAW_TASK = 'withdraw-draft';

/** The task's subject. */
export type Withdrawal = { readonly mailbox: string; readonly spot: Spot | null };

/** Of a long thread, only the latest mails are looked at. */
const MAX_THREAD = 100;

/** Ticks off what has been answered in these mails' threads. That stays so when the answer is filed away or deleted. */
export async function settleAnswered(
  core: Core,
  tx: Db,
  box: Mailbox,
  mails: readonly Pick<MailsTable, 'thread' | 'at'>[],
): Promise<void> {
  const threads = mails.flatMap(({ thread, at }) => (at > core.clock() - TRIAGE_DAYS * DAY ? thread : []));
  const all = tx.selectFrom('mails').where('mailbox', '=', box.id);
  const mixed = await all
    .select('thread')
    .where('thread', 'in', ['', ...threads])
    .groupBy('thread')
    .having(sql<boolean>`min(sent) <> max(sent)`)
    .execute();
  for (const { thread } of mixed) {
    const latest = await listMails(all.where('thread', '=', thread).orderBy('at', 'desc').limit(MAX_THREAD));
    const answered = latest.filter((mail) => mail.triage && !mail.done && latest.some((later) => answers(later, mail)));
    await tickOff(core, tx, answered);
  }
}

function answers(later: KeptMail, mail: KeptMail): boolean {
  const isLater = later.at === mail.at ? later.depth > mail.depth : later.at > mail.at;
  if (!isLater || later.sent === mail.sent) return false;
  // A list sends the owner's own question back to them.
  if (mail.sent) return later.sender !== mail.sender && (!later.automated || later.isViaList);
  // Passing a question on to a colleague answers nobody.
  return !later.automated && [mail.from, ...mail.replyTo].some(({ address }) => partiesOn(later).includes(address));
}

type Drafted = Pick<MailsTable, 'id' | 'mailbox' | 'draft'>;

export async function tickOff(core: Core, tx: Db, mails: readonly Drafted[]): Promise<void> {
  for (const { id } of mails) await tx.updateTable('mails').set({ done: 1 }).where('id', '=', id).execute();
  await withdrawDrafts(core, tx, mails);
}

/** Queues the removal of Sayso's drafts for these mails. */
export async function withdrawDrafts(core: Core, tx: Db, mails: readonly Drafted[]): Promise<void> {
  for (const { id, mailbox, draft } of mails) {
    if (!draft) continue;
    const withdrawal: Withdrawal = { mailbox, spot: JSON.parse(draft) };
    await tx.updateTable('mails').set({ draft: null }).where('id', '=', id).execute();
    await core.queue.enqueue(tx, { lane: `triage:${id}`, kind: WITHDRAW_TASK, subject: JSON.stringify(withdrawal) });
  }
}
