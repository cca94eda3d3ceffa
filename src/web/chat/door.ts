import { z } from 'zod';
import type { Core } from '../../bot/core.js';
import type { Address, Door } from '../../bot/door.js';
import type { Person } from '../../bot/people.js';
import { receive } from '../../bot/run/inbox.js';
import { typedRequest } from '../../bot/typed.js';
import { stripInvisible } from '../../guard/invisible.js';
import { writeLine } from './transcript.js';

const DOOR = 'web';
const Payload = z.object({ personId: z.string(), thread: z.string(), text: z.string() });

/** A chat's thread holds its person's id, so no id that somebody else makes up leads into it. */
export function threadOf(person: Pick<Person, 'id'>, chatId: string): string {
  return `${DOOR}:${person.id}:${chatId}`;
}

function addressOf(personId: string, thread: string): Address {
  return { door: DOOR, personId, thread };
}

/** `nonce` comes from the form, so that sending it twice is one message. */
export async function sendChat(core: Core, person: Person, thread: string, nonce: string, text: string): Promise<void> {
  const key = `${thread}:${nonce}`;
  await writeLine(core, person.id, thread, key, { kind: 'said', text: core.scrubber.scrub(stripInvisible(text)) });
  await receive(core, {
    key,
    thread,
    sender: person.id,
    replyTo: addressOf(person.id, thread),
    payload: { personId: person.id, thread, text },
  });
}

/** The chat page as a door. */
export function chatDoor(core: Core): Door {
  return {
    name: DOOR,
    async open(payload) {
      const { personId, thread, text } = Payload.parse(payload);
      const person = await core.people.get(personId);
      return person ? typedRequest(text, person, addressOf(personId, thread)) : { kind: 'not for us' };
    },
    reach: async (personId) => addressOf(personId, threadOf({ id: personId }, 'notices')),
    threadsUnder: ({ thread }) => (thread ? [thread] : []),
    outlet: async (typed, { id }) =>
      /^(?:the )?(?:web ?)?page$|^chat$/i.test(typed)
        ? { typed: 'page', name: 'a chat on the page', address: addressOf(id, '') }
        : undefined,
    async deliver({ personId = '', thread: asked = '' }, message, { key, replaces }) {
      // Each report begins a chat of its own, so that a reply is about that one.
      const thread = message.kind === 'message' && message.title ? threadOf({ id: personId }, key) : asked;
      const line = replaces?.line ?? key;
      await writeLine(core, personId, thread, line, message);
      return { ...addressOf(personId, thread), line };
    },
  };
}
