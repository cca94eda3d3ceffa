import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Core } from '../../../bot/core.js';
import type { Person } from '../../../bot/people.js';
import { isMember } from '../../../bot/people.js';
import { restoredAt } from '../../../bot/restored.js';
import { knowsThread, receive } from '../../../bot/run/inbox.js';
import { notice } from '../../../bot/say.js';
import { tellOnceADay } from '../../../bot/tell.js';
import type { Sign } from '../../../guard/signs.js';
import { DAY } from '../../../store/clock.js';
import { plainAddress } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { Office } from '../office.js';
import type { Mail } from '../read/mail.js';
import { idOf, mailIdOf, recordOf } from '../record.js';
import type { Folder } from '../sync/folders.js';
import type { Fetched } from '../sync/session.js';
import { AUTOMATIC_ID, OWN_ID } from '../write/compose.js';
import { isAuthenticated } from './authentication.js';

/** In a day. A program that answers our answers is stopped by the first, or by the second if it starts new threads. */
const REPLIES = { thread: 10, person: 60 };
const MAX_TEXT = 200_000;

export const MailedRequest = z.object({
  mailbox: z.string(),
  personId: z.string(),
  subject: z.string(),
  /** The ids of its thread, ending in its own, with spaces between them. */
  references: z.string(),
  ownWords: z.string(),
  /** What it quotes, forwards and attaches. */
  shown: z.string(),
  signs: z.array(z.custom<Sign>()),
  notes: z.array(z.string()),
});

/** Hands a member's mail to Sayso's address over as a request. Says whether it is talk with Sayso, and so not to be kept. */
export async function takeAsTalk(
  office: Office,
  box: Mailbox,
  folder: Folder,
  { mail, at, isNew, isLate }: Fetched,
  isSent: boolean,
): Promise<boolean> {
  // Sayso's answers repeat what it has recalled, which is not learned again.
  if (mail.automated && mail.messageId?.startsWith(AUTOMATIC_ID)) return true;
  const { assistant, stampedBy } = box.preferences;
  const recipients = [...mail.to, ...mail.cc];
  const isOwnBox = box.kind === 'assistant';
  if (mail.automated || mail.messageId?.startsWith(OWN_ID)) return isOwnBox;
  if (!assistant || !recipients.some(({ address }) => address === assistant)) return isOwnBox;
  const { core } = office;
  const person = await servedAt(core, box, mail.from.address);
  if (!person) return isOwnBox;
  // Mail to oneself is often not stamped, but only the owner can put one into Sent.
  const isProven = isSent ? box.kind === 'personal' && person.id === box.ownerId : isAuthenticated(mail, stampedBy);
  const isDue = (isNew || isLate) && (isSent || folder.role === 'inbox');
  if (isDue && isProven) await submit(core, box, person, mail, await whyTooLate(core, at, isLate));
  else if (isDue && !isSent && mail.from.address !== box.address) {
    const why = stampedBy
      ? 'the mail server did not confirm that it came from your domain'
      : "that mailbox's settings name no server whose word on a sender I may believe";
    await turnAway(core, box, person, why);
  }
  return isOwnBox || (recipients.length === 1 && (isProven || mail.from.address === box.address));
}

export function talkThread(mailboxId: string, personId: string, firstMessageId: string): string {
  return `mail:${mailboxId}:${personId}:${hash('sha256', firstMessageId).slice(0, 16)}`;
}

/** Whoever runs a mail server can forge its stamps, so only an admin's mailbox speaks for other people. */
async function servedAt(core: Core, box: Mailbox, address: string): Promise<Person | undefined> {
  const person = plainAddress(address) ? await core.directory.personAt(address) : undefined;
  if (!person || !isMember(person)) return undefined;
  return person.id === box.ownerId || (await core.people.get(box.ownerId))?.role === 'admin' ? person : undefined;
}

async function whyTooLate({ store }: Core, at: number, isLate: boolean): Promise<string | undefined> {
  if (isLate) return 'it was over three days old when I saw it';
  return at < (await restoredAt(store.db))
    ? 'it came before I was restored from a backup, and I may have answered it then'
    : undefined;
}

async function submit(core: Core, box: Mailbox, person: Person, mail: Mail, tooLate?: string): Promise<void> {
  const { ref, thread: root } = recordOf(mail, 0);
  const key = `mail:${person.id}:${mailIdOf(box, mail)}`;
  const thread = talkThread(box.id, person.id, root);
  if (await core.store.db.selectFrom('runs').select('id').where('key', '=', key).executeTakeFirst()) return;
  if (tooLate) return turnAway(core, box, person, tooLate);
  const today = core.store.db.selectFrom('runs').where('created_at', '>', core.clock() - DAY);
  const earlier = await today
    .select('thread')
    .where('key', 'like', `mail:${person.id}:%`)

    .execute();
  if (earlier.length >= REPLIES.person)
    return turnAway(core, box, person, `I answer ${REPLIES.person} mails a day for each person`);
  if (earlier.filter((run) => run.thread === thread).length >= REPLIES.thread)
    return turnAway(core, box, person, `I answer ${REPLIES.thread} mails a day in one thread`);
  // The earlier turns come from Sayso's own record. A first mail may quote a thread that Sayso has not seen.
  const isFirst = !(await knowsThread(core, thread));
  const shown = without(isFirst ? mail.text : mail.fresh, mail.ownWords);
  const subject = core.scrubber.scrub(mail.subject).slice(0, 300);
  const references = [...new Set([root, ...mail.references.slice(-10).flatMap((one) => idOf(one) ?? []), ref])]
    .filter((id) => id.startsWith('<'))
    .join(' ');
  const payload: z.infer<typeof MailedRequest> = {
    mailbox: box.id,
    personId: person.id,
    subject,
    references,
    ownWords: mail.ownWords.slice(0, MAX_TEXT),
    shown: shown.slice(0, 2 * MAX_TEXT),
    signs: [...mail.signs],
    notes: [...mail.notes],
  };
  const replyTo = { door: 'mail', mailbox: box.id, personId: person.id, subject, references };
  await receive(core, { key, thread, sender: person.id, replyTo, payload });
}

/** The member hears of it at another door, and once a day: the mail may not be theirs, and an answer could feed a loop. */
async function turnAway(core: Core, box: Mailbox, person: Person, why: string): Promise<void> {
  const entry = { personId: person.id, subject: 'mail', verdict: 'not answered', reason: `It was left, since ${why}.` };
  await tellOnceADay(
    core,
    entry,
    notice(core.scrubber, `I did not answer a mail in your name to ${box.preferences.assistant}, since ${why}.`),
  );
}

/** A text without those of its lines that make up a part of it. */
function without(whole: string, part: string): string {
  const taken = part
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  let next = 0;
  const rest: string[] = [];
  for (const line of whole.split('\n')) {
    if (line.trim() === taken[next]) next++;
    else rest.push(line);
  }
  return rest.join('\n').trim();
}
