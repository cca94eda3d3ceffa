import type { Memory } from '../../memory/memory.js';
import type { Person } from '../people.js';

/** Nobody stands behind a claim or a quote, so any of its readers may drop it. */
export function mayForget(person: Person, memory: Memory): boolean {
  return memory.standing !== 'trusted' || memory.personId === person.id || person.role === 'admin';
}
