import { toPerson } from '../../../bot/directory.js';
import type { Address, Delivery, Door } from '../../../bot/door.js';
import { Unsure } from '../../../bot/door.js';
import { isMember } from '../../../bot/people.js';
import { privateAddress } from '../../../bot/tell.js';
import type { Incoming } from '../../../guard/content.js';
import { Fault } from '../../../guard/fault.js';
import { joinChecked } from '../../../guard/outgoing/check.js';
import { printHtml } from '../../../guard/outgoing/print-html.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { NeedsOwner } from '../boxes/mailbox.js';
import { readableMail } from '../kept/mails.js';
import { fetchMail } from '../kept/on-server.js';
import { isFiled } from '../link/folder-work.js';
import { Rejection } from '../link/smtp.js';
import type { Office } from '../office.js';
import { FORWARD_SUBJECT, REPLY_SUBJECT } from '../read/client-words.js';
import { talkScope } from '../scopes.js';
import type { Composed } from '../write/compose.js';
import { asReplyTo, compose } from '../write/compose.js';
import { keepCopy } from '../write/post.js';
import { MailedRequest, talkThread } from './intake.js';
import { mailOutlet } from './outlet.js';

const DOOR = 'mail';
const CONFINED =
  'Whoever holds this mailbox can read my answers, so here I use nothing that is private to you. For that, ask me in Slack or on the page.';

/** Sayso's own address as a door. Nobody is present there: its runs start marked, and its cards go to another door. */
export function mailDoor(office: Office): Door {
  const { core, mailboxes } = office;
  return {
    name: DOOR,

    async open(payload, visits) {
      const { mailbox, personId, subject, references, ownWords, shown, signs, notes } = MailedRequest.parse(payload);
      const [box, person] = [await mailboxes.get(mailbox), await core.directory.current(personId)];
      if (!box || !person || !isMember(person)) return { kind: 'not for us' };
      const replyTo: Address = { door: DOOR, mailbox, personId, subject, references };
      const isAlone = (await mailboxes.readersOf(box.id)).every(({ id }) => id === person.id);
      const scope = talkScope(box.id, person.id);
      // Whoever holds the mailbox finds every answer in its Sent folder.
      const place = isAlone
        ? toPerson(person)
        : ({ kind: 'channel', system: 'mail', id: scope, name: `the mailbox ${box.address}`, scope } as const);
      const where = { system: 'mail', scopes: [place.scope] };
      // The subject of a reply or a forward is somebody else's.
      const isOwnSubject = !REPLY_SUBJECT.test(subject) && !FORWARD_SUBJECT.test(subject);
      const [own, others] = isOwnSubject
        ? [`Subject: ${subject}\n\n${ownWords}`, shown]
        : [ownWords, `Subject: ${subject}\n\n${shown}`];
      const typed = { ...where, origin: 'typed', author: { name: person.name, personId } } as const;
      const outside = { ...where, origin: 'outside', author: { name: 'an unknown author' } } as const;
      const request: Incoming[] = [
        { text: own.trim(), label: typed, signs: others ? [] : signs },
        ...(others ? [{ text: others.trim(), title: 'quoted, forwarded or attached', label: outside, signs }] : []),
      ];
      const privately = (await privateAddress(core, person.id)) ?? replyTo;
      const seat = { present: false, place, isConfined: !isAlone, replyTo, privately, aside: replyTo };
      return {
        kind: 'request',
        person,
        seat,
        request,
        above: [],
        notes: isAlone || visits.length > 0 ? notes : [...notes, CONFINED],
      };
    },

    threadsUnder: ({ mailbox = '', personId = '', messageId = '' }) => [talkThread(mailbox, personId, messageId)],
    async fetchFile({ mail: id = '', index }, person) {
      const { mail, box } = await readableMail(office, person, id);
      const file = (await fetchMail(office, box, mail, true)).files[Number(index)];
      if (!file) throw new Fault('its mail no longer has it');
      return file.bytes;
    },
    outlet: (typed, person) => mailOutlet(office, typed, person),

    async deliver(to, message, { key, since, hasArrived, begin, cancel, confirm }) {
      const { mailbox = '', personId = '', subject = '', references = '' } = to;
      const [box, person] = [await mailboxes.get(mailbox), await core.people.get(personId)];
      if (message.kind === 'card') throw new Fault('Mail approves nothing, so a card cannot go there.');
      // Never From or Reply-To of the mail that asked.
      const recipient = to.recipient ?? person?.address;
      if (!box || !person || !recipient || !isMember(person)) throw new Fault('That mailbox, or that member, is gone.');
      const ids = references.split(' ').filter(Boolean);
      const body = joinChecked(message.text, ...message.offers.map(({ text }) => text));
      const footer = message.footer ?? joinChecked();
      const letter = await compose(box, {
        key,
        to: [recipient],
        ...(message.title
          ? { subject: message.title, html: printHtml(body.blocks, footer.blocks) }
          : asReplyTo({ subject, messageId: ids.at(-1), references: ids.slice(0, -1) })),
        text: joinChecked(body, footer),
        date: core.clock(),
        isAutomatic: true,
      });
      const { messageId } = letter.own;
      if (since === undefined) await sendOnce(office, box, letter, { begin, cancel });
      else if (!hasArrived && !(await wasFiled(office, box, messageId)))
        throw new Unsure('The mail was cut off on its way, and there is no copy in Sent.');
      const arrival = { ...to, messageId };
      // The copy in Sent is the other proof, so it is made even while the database takes no write.
      await confirm?.(arrival).catch((error: unknown) => core.log.warn({ err: error }, 'A sent mail was not recorded'));
      await keepCopy(office, box, letter);
      return arrival;
    },
  };
}

/** The outbox tries again after anything but a `Fault`. Once the send has begun, that try only looks for the mail. */
async function sendOnce(
  office: Office,
  box: Mailbox,
  letter: Composed,
  { begin, cancel }: Pick<Delivery, 'begin' | 'cancel'>,
): Promise<void> {
  try {
    await office.links.send(box, letter.envelope, letter.raw, begin);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    await cancel?.();
    throw error instanceof NeedsOwner || error instanceof Rejection
      ? error
      : new Error(error.message, { cause: error });
  }
}

function wasFiled({ links }: Office, box: Mailbox, messageId: string): Promise<boolean> {
  return links
    .use(box, (client) => isFiled(client, 'sent', messageId))
    .catch((error: unknown) => {
      throw new Error('Sent could not be looked into', { cause: error });
    });
}
