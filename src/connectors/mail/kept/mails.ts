import { type SelectQueryBuilder, sql } from 'kysely';
import type { Core } from '../../../bot/core.js';
import type { Person } from '../../../bot/people.js';
import { excerpt } from '../../../bot/say.js';
import { Fault } from '../../../guard/fault.js';
import type { MailsTable } from '../../../store/mail-schema.js';
import type { Db, Schema } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { Office } from '../office.js';
import type { Mail } from '../read/mail.js';
import { withoutHeading } from '../record.js';

/** What is kept of a mail beside its text. Its subject and names are scrubbed. */
export type Details = Pick<
  Mail,
  'from' | 'to' | 'cc' | 'replyTo' | 'messageId' | 'references' | 'attachments' | 'signs' | 'isViaList'
>;

export type KeptMail = Details & Omit<MailsTable, 'details'>;

export type MailQuery = SelectQueryBuilder<Schema, 'mails', object>;

/** The mails of these mailboxes. One whose quote has been forgotten is not among them. */
export function mailsIn(db: Db, boxes: readonly Pick<Mailbox, 'id'>[]): MailQuery {
  return remembered(db).where('mails.mailbox', 'in', ['', ...boxes.map(({ id }) => id)]);
}

function remembered(db: Db): MailQuery {
  return db.selectFrom('mails').where(
    sql<boolean>`exists (select 1 from quotes
      where quotes.ref = mails.ref and quotes.copy = mails.id and quotes.part = 0 and quotes.forgotten_at is null)`,
  );
}

export async function listMails(query: MailQuery): Promise<KeptMail[]> {
  return (await query.selectAll('mails').execute()).map(({ details, ...row }) => ({ ...row, ...JSON.parse(details) }));
}

/** The caller checks who may read it. */
export async function mailById(db: Db, id: string): Promise<KeptMail | undefined> {
  return (await listMails(remembered(db).where('id', '=', id)))[0];
}

/** One that the person may not read does not exist. */
export async function readableMail(
  { core, mailboxes }: Office,
  person: Person,
  id: string,
): Promise<{ mail: KeptMail; box: Mailbox }> {
  const mail = await mailById(core.store.db, id.trim());
  const box = (await mailboxes.readBy(person)).find((one) => one.id === mail?.mailbox);
  if (!mail || !box) throw new Fault('There is no mail with that id among those that you can read.');
  return { mail, box };
}

/** What a mail adds to its thread, with the text of its attachments, as its quote has it. */
export async function keptText(db: Db, { ref, id }: KeptMail, parts = Number.MAX_SAFE_INTEGER): Promise<string> {
  const quote = db.selectFrom('quotes').select('text').where('ref', '=', ref).where('copy', '=', id);
  return withoutHeading(
    (await quote.where('part', '<', parts).orderBy('part').execute()).map(({ text }) => text).join(''),
  );
}

export function describeMail({ sender, subject }: KeptMail): string {
  return `the mail from ${sender || 'nobody'}, ${excerpt(subject, 60)}`;
}

export function mailUrl({ pageUrl }: Core, id: string): string {
  return `${pageUrl}/mail/${id}`;
}

/** The addresses in its From, To and Cc. */
export function partiesOn({ from, to, cc }: KeptMail): string[] {
  return [from, ...to, ...cc].map(({ address }) => address);
}

export function attachmentId({ id }: KeptMail, index: number): string {
  return `${id}.${index + 1}`;
}
