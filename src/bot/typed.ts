import type { Incoming } from '../guard/content.js';
import { type Passage, splitPassages } from '../guard/own-words.js';
import { toPerson } from './directory.js';
import type { Address, Arrival } from './door.js';
import type { Person } from './people.js';

/** What a present person typed where only they can see it. What they only quoted or pasted is outside content. */
export function typedRequest(message: string, person: Person, at: Address): Arrival {
  const place = toPerson(person);
  const where = { system: at.door, scopes: [place.scope] };
  const labelled = ({ kind, text }: Passage): Incoming => {
    if (kind === 'typed')
      return { text, label: { ...where, origin: 'typed', author: { name: person.name, personId: person.id } } };
    return {
      text,
      title: kind === 'code' ? 'code block' : 'quotation',
      label: { ...where, origin: 'outside', author: { name: 'an unknown author' } },
    };
  };
  const seat = { present: true, place, replyTo: at, privately: at };
  return { kind: 'request', person, seat, request: splitPassages(message).map(labelled), above: [], notes: [] };
}
