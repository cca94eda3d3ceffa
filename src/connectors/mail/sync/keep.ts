import type { Insertable } from 'kysely';
import type { Core } from '../../../bot/core.js';
import type { SourceRecord } from '../../../memory/quotes/quote.js';
import type { MailPlacesTable, MailsTable } from '../../../store/mail-schema.js';
import type { Db } from '../../../store/schema.js';
import { takingTurns } from '../../../store/turns.js';
import { takeAsTalk } from '../assistant/intake.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { sourceOfBox } from '../boxes/mailboxes.js';
import { noteCorrespondents } from '../kept/correspondents.js';
import type { Details } from '../kept/mails.js';
import { mailUrl } from '../kept/mails.js';
import { isGmail } from '../link/imap.js';
import type { Office } from '../office.js';
import { partyLine } from '../read/header-lines.js';
import type { Mail, Party } from '../read/mail.js';
import { idOf, mailIdOf, recordOf } from '../record.js';
import { mailScope } from '../scopes.js';
import { noteQuestion, sortByHeaders } from '../triage/by-headers.js';
import { settleAnswered } from '../triage/settling.js';
import type { Fetched, InFolder } from './session.js';

const MAX_PARTIES = 100;
const MAX_REFERENCES = 20;
const MAX_SUBJECT = 300;

type Entry = Fetched & {
  readonly row: Insertable<MailsTable>;
  readonly record: SourceRecord;
  readonly details: Details;
};

/** Each step can be repeated, and the places come last, so a crash loses nothing and doubles nothing. */
export async function keep(office: Office, where: InFolder, fetched: readonly Fetched[]): Promise<void> {
  const { core } = office;
  const { box, folder, client } = where;
  const isSent = ({ mail }: Fetched): boolean => folder.role === 'sent' && !cameFromOutside(mail, isGmail(client));
  const entries: Entry[] = [];
  const pause = takingTurns();
  for (const one of fetched) {
    if (!(await takeAsTalk(office, box, folder, one, isSent(one)))) entries.push(entryOf(core, box, one));
    await pause();
  }
  await joinThreads(core.store.db, box, entries);
  if (entries.length > 0)
    await core.quotes.put(
      (await sourceOfBox(core, box)).seq,
      entries.map(({ record }) => record),
    );

  await core.store.transaction(async (tx) => {
    if (entries.length > 0)
      await tx
        .insertInto('mails')
        .values(entries.map(({ row }) => row))
        .onConflict((row) => row.column('id').doNothing())
        .execute();
    await noteSent(core, tx, box, entries.filter(isSent));
    if (folder.role === 'inbox') for (const entry of entries) await sortByHeaders(core, tx, box, entry.row.id, entry);
    await settleAnswered(
      core,
      tx,
      box,
      entries.map(({ row }) => row),
    );
    const ids = new Map(entries.map(({ uid, row }) => [uid, row.id]));
    await putPlaces(
      tx,
      fetched.map(({ uid }) => ({
        mailbox: box.id,
        folder: folder.path,
        uid,
        mail: ids.get(uid) ?? null,
        tries: 0,
        due_at: null,
        problem: null,
      })),
    );
  });
}

/** Gmail files a stranger's mail under Sent when it names the owner as its sender, and other servers when it goes to `owner+Sent@`. */
function cameFromOutside({ stamps, isDelivered }: Mail, isAtGmail: boolean): boolean {
  return isAtGmail
    ? stamps.length > 0
    : isDelivered || stamps.some((stamp) => /\b(?:spf|dmarc)\s*=(?!\s*none)/i.test(stamp));
}

export async function putPlaces(db: Db, places: readonly MailPlacesTable[]): Promise<void> {
  if (places.length === 0) return;
  await db
    .insertInto('mail_places')
    .values(places)
    .onConflict((row) =>
      row.columns(['mailbox', 'folder', 'uid']).doUpdateSet(({ ref }) => ({
        mail: ref('excluded.mail'),
        tries: ref('excluded.tries'),
        due_at: ref('excluded.due_at'),
        problem: ref('excluded.problem'),
      })),
    )
    .execute();
}

function entryOf(core: Core, box: Mailbox, fetched: Fetched): Entry {
  const { mail, at } = fetched;
  const id = mailIdOf(box, mail);
  const clean = (text: string, length: number): string =>
    core.scrubber
      .scrub(text.slice(0, length * 4))
      .slice(0, length)
      .toWellFormed();
  const party = ({ name, address }: Party): Party => ({
    name: name && clean(name, 100),
    address: address.slice(0, 254).toWellFormed(),
  });
  const parties = (list: readonly Party[]): Party[] => list.slice(0, MAX_PARTIES).map(party);
  const references = [...mail.references, ...(mail.references.length > 0 ? [] : [mail.inReplyTo])].flatMap(
    (one) => idOf(one) ?? [],
  );
  const details: Details = {
    from: party(mail.from),
    to: parties(mail.to),
    cc: parties(mail.cc),
    replyTo: parties(mail.replyTo),
    messageId: idOf(mail.messageId),
    references: references.toSpliced(1, Math.max(0, references.length - MAX_REFERENCES)),
    attachments: mail.attachments.map((file) => ({ ...file, name: clean(file.name, 200) })),
    signs: mail.signs,
    isViaList: mail.isViaList,
  };
  // A sender can put any date on a mail. The server's is the one to go by.
  const record = {
    ...recordOf(mail, at),
    copy: id,
    at: at * 1_000,
    url: mailUrl(core, id),
    scope: mailScope({ mailbox: box.id, id }),
  };
  const subject = clean(mail.subject, MAX_SUBJECT);
  const row = {
    id,
    mailbox: box.id,
    ref: record.ref,
    thread: record.thread,
    at,
    depth: references.length,
    sender: details.from.address,
    from_line: partyLine([details.from]).toLowerCase(),
    to_line: partyLine([...details.to, ...details.cc]).toLowerCase(),
    subject_line: subject.toLowerCase(),
    subject,
    details: JSON.stringify(details),
    sent: 0,
    automated: mail.automated ? 1 : 0,
    done: 0,
  } as const;
  return { ...fetched, row, record, details };
}

/** Some programs name only the mail that they answer, and not the first of its thread. */
async function joinThreads(db: Db, box: Mailbox, entries: Entry[]): Promise<void> {
  const roots = entries.flatMap(({ row }) => (row.thread === row.ref ? [] : row.thread));
  if (roots.length === 0) return;
  const known = await db
    .selectFrom('mails')
    .select(['ref', 'thread'])
    .where('mailbox', '=', box.id)
    .where('ref', 'in', roots)
    .execute();
  const threads = new Map(known.map(({ ref, thread }) => [ref, thread]));
  for (const [index, entry] of entries.entries()) {
    const thread = threads.get(entry.row.thread) ?? entry.row.thread;
    threads.set(entry.row.ref, threads.get(entry.row.ref) ?? thread);
    entries[index] = { ...entry, row: { ...entry.row, thread }, record: { ...entry.record, thread } };
  }
}

/** Only the Sent folder shows whom a mailbox has written to, since anybody can put its address into From. */
async function noteSent(core: Core, tx: Db, box: Mailbox, entries: readonly Entry[]): Promise<void> {
  if (entries.length === 0) return;
  await tx
    .updateTable('mails')
    .set({ sent: 1 })
    .where(
      'id',
      'in',
      entries.map(({ row }) => row.id),
    )
    .execute();
  for (const entry of entries) {
    await noteQuestion(core, tx, box, entry.row.id, entry);
    // An absence notice goes to whoever writes.
    if (!entry.mail.automated) await noteCorrespondents(tx, box.id, [...entry.details.to, ...entry.details.cc]);
  }
}
