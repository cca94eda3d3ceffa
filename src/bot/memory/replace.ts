import { Fault } from '../../guard/fault.js';
import { reachesReadersOf } from '../../memory/memories.js';
import type { Core } from '../core.js';
import type { Offer } from '../message.js';
import type { Person } from '../people.js';
import { offer } from '../say.js';
import { forgetMemory, readableMemory, recordChange } from './clicks.js';
import { mayForget } from './may-forget.js';

/** `target` is the new fact's id and the old one's. */
export async function clickReplace(core: Core, person: Person, target: string): Promise<Offer> {
  const [newId = '', oldId = ''] = target.split(' ');
  const [fact, old] = [await readableMemory(core, person, newId), await readableMemory(core, person, oldId)];
  if (fact.standing !== 'trusted' || old.standing !== 'trusted' || newId === oldId)
    throw new Fault('Only a fact can take the place of another. Confirm it first.');
  if (!mayForget(person, old))
    throw new Fault('Only its author or an admin can replace that fact, so ask one of them.');
  if (!reachesReadersOf(old.scopes, fact.scopes))
    throw new Fault(
      'Some who read the old fact may not read the new one, and would be left with neither. Share the new one first.',
    );
  await core.revisions.replace(oldId, newId, person.id);
  await recordChange(core, person, old, 'replaced');
  return offer(core.scrubber, `${person.name} replaced ${oldId} with ${newId}.`, {
    label: 'Undo',
    verb: 'restore',
    target: oldId,
  });
}

/** Takes a new fact back, and with it the replacing of those before it. */
export async function clickRetract(core: Core, person: Person, id: string): Promise<Offer> {
  await forgetMemory(core, person, await readableMemory(core, person, id));
  for (const old of await core.revisions.earlierVersions(id, 1))
    if (mayForget(person, old)) await core.memories.restore(old.id, person.id);
  return offer(core.scrubber, `Taken back by ${person.name} (${id}). The fact before it holds again.`);
}
