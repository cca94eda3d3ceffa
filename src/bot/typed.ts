import type { Incoming } from '../guard/content.js';
import { personScope } from '../guard/label.js';
import { splitPassages } from '../guard/own-words.js';
import type { Person } from './people.js';

/** Labels what a person typed where only they can see it. What they only quoted or pasted is outside content. */
export function typedContents(message: string, person: Person, system: string): Incoming[] {
  const scopes = [personScope(person.id)];
  return splitPassages(message).map(({ kind, text }) =>
    kind === 'typed'
      ? { text, label: { origin: 'typed', system, author: { name: person.name, personId: person.id }, scopes } }
      : {
          text,
          title: kind === 'code' ? 'code block' : 'quotation',
          label: { origin: 'outside', system, author: { name: 'an unknown author' }, scopes },
        },
  );
}
