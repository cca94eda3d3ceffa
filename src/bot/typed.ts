import type { Incoming } from '../guard/content.js';
import type { Label } from '../guard/label.js';
import { splitPassages } from '../guard/own-words.js';
import { toPerson } from './directory.js';
import type { Address, Arrival } from './door.js';
import type { Person } from './people.js';

/** What a present person typed where only they can see it. What they only quoted or pasted is outside content. */
export function typedRequest(message: string, person: Person, at: Address): Arrival {
  const place = toPerson(person);
  const request = labelPassages(message, person, { system: at.door, scopes: [place.scope] });
  return {
    kind: 'request',
    person,
    seat: { present: true, place, replyTo: at, privately: at },
    request,
    above: [],
    notes: [],
  };
}

export function labelPassages(message: string, person: Person, where: Pick<Label, 'system' | 'scopes'>): Incoming[] {
  return splitPassages(message).map(({ kind, text }) => {
    if (kind === 'typed')
      return { text, label: { ...where, origin: 'typed', author: { name: person.name, personId: person.id } } };
    return {
      text,
      title: kind === 'code' ? 'code block' : 'quotation',
      label: { ...where, origin: 'outside', author: { name: 'an unknown author' } },
    };
  });
}
