import { toPerson } from '../../../bot/directory.js';
import type { Address, Door } from '../../../bot/door.js';
import { UNKNOWN_OUTCOME } from '../../../bot/gate/calls.js';
import { isMember } from '../../../bot/people.js';
import { privateAddress } from '../../../bot/tell.js';
import type { Incoming } from '../../../guard/content.js';
import { Fault } from '../../../guard/fault.js';
import { joinChecked } from '../../../guard/outgoing/check.js';
import { NeedsOwner } from '../boxes/mailbox.js';
import { Rejection } from '../link/smtp.js';
import type { Office } from '../office.js';
import { talkScope } from '../scopes.js';
import { asReplyTo, compose } from '../write/compose.js';
import { post } from '../write/post.js';
import { MailedRequest } from './intake.js';

const DOOR = 'mail';

/** Sayso's own address as a door. Nobody is present there: its runs start marked, and its cards go to another door. */
export function mailDoor(office: Office): Door {
  const { core, mailboxes } = office;
  return {
    name: DOOR,

    async open(payload) {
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
      const request: Incoming[] = [
        {
          text: `Subject: ${subject}\n\n${ownWords}`,
          label: { ...where, origin: 'typed', author: { name: person.name, personId } },
          signs: shown ? [] : signs,
        },
      ];
      if (shown)
        request.push({
          text: shown,
          title: 'quoted, forwarded or attached',
          label: { ...where, origin: 'outside', author: { name: 'an unknown author' } },
          signs,
        });
      const privately = (await privateAddress(core, person.id)) ?? replyTo;
      return {
        kind: 'request',
        person,
        seat: { present: false, place, replyTo, privately, aside: replyTo },
        request,
        above: [],
        notes,
      };
    },

    async deliver(to, message, { key }) {
      const { mailbox = '', personId = '', subject = '', references = '' } = to;
      const [box, person] = [await mailboxes.get(mailbox), await core.people.get(personId)];
      if (message.kind === 'card') throw new Fault('Mail approves nothing, so a card cannot go there.');
      if (!box || !person?.address || !isMember(person)) throw new Fault('That mailbox, or that member, is gone.');
      const ids = references.split(' ').filter(Boolean);
      const letter = await compose(box, {
        key,
        // Never From or Reply-To of the mail that asked.
        to: [person.address],
        ...asReplyTo({ subject, messageId: ids.at(-1), references: ids.slice(0, -1) }),
        text: joinChecked(
          message.text,
          ...message.offers.map(({ text }) => text),
          ...(message.footer ? [message.footer] : []),
        ),
        date: core.clock(),
        isAutomatic: true,
      });
      await post(office, box, letter).catch((error: unknown) => {
        // The outbox tries again after anything but a `Fault`, and a mail that may have gone must not go twice.
        if (error instanceof Fault && !(error instanceof NeedsOwner || error instanceof Rejection))
          throw new Error(error.message, { cause: error });
        throw error instanceof Fault ? error : new Fault(UNKNOWN_OUTCOME, { cause: error });
      });
      return to;
    },
  };
}
