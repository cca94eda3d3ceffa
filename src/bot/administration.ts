import { z } from 'zod';
import { Fault } from '../guard/fault.js';
import { stripInvisible } from '../guard/invisible.js';
import type { Core } from './core.js';
import { isMember, type Person } from './people.js';
import { endSignIns, signInLink } from './sign-ins.js';

export const CHANGES = [
  'make admin',
  'make member',
  'let in',
  'shut out',
  'deactivate',
  'reactivate',
  'sign out',
] as const;

export type PersonChange = (typeof CHANGES)[number];

const MAX_NAME = 80;

/** What an admin may do to a person. Nobody can lock out themselves or the first admin, so one admin always remains. */
export function changesFor(admin: Person, person: Person, firstAdminId: string): PersonChange[] {
  if (admin.role !== 'admin' || person.id === admin.id || person.id === firstAdminId) return [];
  if (!person.active) return ['reactivate'];
  if (person.role === 'guest') return [person.letIn ? 'shut out' : 'let in', 'deactivate'];
  const role: PersonChange[] = person.isAdminThere ? [] : [person.role === 'admin' ? 'make member' : 'make admin'];
  return [...role, ...(person.signedInAt ? ['sign out' as const] : []), 'deactivate'];
}

export async function changePerson(core: Core, admin: Person, id: string, change: PersonChange): Promise<Person> {
  const { people } = core;
  const person = await people.get(id);
  if (!person || !changesFor(admin, person, (await people.firstAdmin()).id).includes(change)) {
    throw new Fault('That change is not open for this person. The list may have been out of date.');
  }
  if (change === 'deactivate') await people.deactivate(id);
  else if (change === 'sign out') await endSignIns(core, id);
  else if (change === 'reactivate') await people.set(id, 'active', true);
  else if (change === 'let in' || change === 'shut out') await people.set(id, 'let_in', change === 'let in');
  else await people.set(id, 'appointed', change === 'make admin');
  await record(core, admin, change, person);
  return person;
}

/**
 * Gives the link to hand on. The admin sees it, so there is none for anybody who may already have something private:
 * that would let the admin sign in as them.
 */
export async function invite(
  core: Core,
  admin: Person,
  typedName: string,
  typedAddress: string,
): Promise<{ person: Person; link: string }> {
  if (admin.role !== 'admin') throw new Fault('Only an admin can invite people.');
  const name = stripInvisible(typedName).replace(/\s+/g, ' ').trim();
  const address = typedAddress.trim().toLowerCase();
  if (name === '' || name.length > MAX_NAME) throw new Fault(`Give their name, in at most ${MAX_NAME} characters.`);
  if (!z.email().max(254).safeParse(address).success)
    throw new Fault('Give one mail address, such as dana@example.com.');
  const known = await core.directory.personAt(address);
  if (known && !isMember(known))
    throw new Fault('That address belongs to a guest, or to somebody who has been deactivated.');
  if (known && (known.signedInAt || (await core.people.accountsOf(known.id)).length > 0)) {
    throw new Fault(
      'That person is here already. They can get a sign-in link by sending Sayso "login" in Slack, or from `sayso login ADDRESS`.',
    );
  }
  if (known) await endSignIns(core, known.id);
  const person = known ?? (await core.people.invite(name, address));
  await record(core, admin, 'invite', person);
  return { person, link: await signInLink(core, person, 'invitation') };
}

function record(core: Core, admin: Person, verdict: string, { name }: Person): Promise<void> {
  const entry = { personId: admin.id, subject: 'person', verdict, reason: 'An admin said so.', detail: { name } };
  return core.audit.record(core.store.db, { ...entry, scopes: ['workspace'] });
}
