import { Fault } from '../../guard/fault.js';
import { isWorkspace } from '../../guard/label.js';
import type { Memory } from '../../memory/memory.js';
import { seqOfQuote } from '../../memory/quotes/quote.js';
import type { Core } from '../core.js';
import { toPerson } from '../directory.js';
import type { Seat } from '../door.js';
import type { Offer } from '../message.js';
import { isMember, type Person } from '../people.js';
import { ownWordsIn } from '../run/run.js';
import { unpackEntries } from '../run/turn.js';
import { excerpt, offer } from '../say.js';
import { mayForget } from './may-forget.js';
import { saveOwnWords } from './save.js';
import { savedOffer, wideningButtons } from './saved.js';

/** A memory that somebody may not read gets the same answer as one that does not exist. That goes for admins too. */
export async function readableMemory(core: Core, person: Person, id: string, state?: 'forgotten'): Promise<Memory> {
  const quote = seqOfQuote(id);
  const memory = await (quote === undefined ? core.memories.get(id, state) : core.removal.get(quote, state ?? 'live'));
  if (memory && isMember(person) && (await core.directory.unreadableAt(toPerson(person), memory.scopes)).length === 0)
    return memory;
  throw new Fault(
    state ? 'That memory can no longer be brought back.' : 'There is no such memory, or it has been forgotten.',
  );
}

export async function forgetMemory(core: Core, person: Person, memory: Memory): Promise<void> {
  if (!mayForget(person, memory))
    throw new Fault('Only its author or an admin can forget that fact, so ask one of them.');
  await setForgotten(core, person, memory, true);
}

async function setForgotten(core: Core, person: Person, memory: Memory, isGone: boolean): Promise<void> {
  const quote = seqOfQuote(memory.id);
  if (quote !== undefined) await core.removal.setForgotten(quote, core.directory.viewer(person), isGone);
  else await core.memories[isGone ? 'forget' : 'restore'](memory.id, person.id);
  await recordChange(core, person, memory, isGone ? 'forgotten' : 'restored');
}

/** The entry outlasts the memory, so it holds the id and none of the text. */
export function recordChange(core: Core, person: Person, { id, scopes }: Memory, verdict: string): Promise<void> {
  const entry = { personId: person.id, subject: 'memory', verdict, reason: 'One of its readers said so.' };
  return core.audit.record(core.store.db, { ...entry, detail: { id }, scopes });
}

export async function clickForget(core: Core, person: Person, id: string): Promise<Offer> {
  await forgetMemory(core, person, await readableMemory(core, person, id));
  return offer(core.scrubber, `Forgotten by ${person.name} (${id}).`, {
    label: 'Restore',
    verb: 'restore',
    target: id,
  });
}

export async function clickRestore(core: Core, person: Person, id: string): Promise<Offer> {
  const memory = await readableMemory(core, person, id, 'forgotten');
  if (!mayForget(person, memory)) throw new Fault('Only its author or an admin can bring that fact back.');
  await setForgotten(core, person, memory, false);
  return offer(core.scrubber, `Restored by ${person.name} (${id}).`, { label: 'Forget', verb: 'forget', target: id });
}

export async function shareMemory(
  core: Core,
  person: Person,
  id: string,
  scope: 'workspace' | 'anyone',
): Promise<Offer> {
  const memory = await readableMemory(core, person, id);
  if (memory.standing !== 'trusted' || memory.personId !== person.id)
    throw new Fault('Only its author can share a fact more widely.');
  if (!memory.scopes.includes('anyone')) await core.memories.share(id, person.id, scope);
  const shared = await readableMemory(core, person, id);
  return offer(
    core.scrubber,
    `${excerpt(shared.text)} is now readable by ${await core.directory.describeReaders(shared.scopes)}.`,
    ...wideningButtons(person, shared),
  );
}

export async function makeTeamOrder(core: Core, person: Person, id: string): Promise<Offer> {
  const memory = await readableMemory(core, person, id);
  if (person.role !== 'admin' || memory.orderFor === null)
    throw new Fault("Only an admin can make a standing order the team's.");
  if (memory.scopes.some((scope) => scope !== 'anyone' && !isWorkspace(scope))) {
    throw new Fault('The team cannot read this order yet. Share it with the workspace first.');
  }
  await core.memories.makeTeamOrder(id, person.id);
  return offer(core.scrubber, `${excerpt(memory.text)} is now a standing order for the whole team.`);
}

/** Stores the asker's own message in place of the claim that the model drew from it. The model's words are not promoted. */
export async function keepAsFact(core: Core, person: Person, target: string): Promise<Offer> {
  const [runId = '', claimId = ''] = target.split(' ');
  const own = core.store.db
    .selectFrom('runs')
    .select(['seat', 'entries'])
    .where('id', '=', runId)
    .where('person_id', '=', person.id);
  const run = await own.executeTakeFirst();
  if (!run?.seat || !isMember(person)) throw new Fault('Only the person who said it can keep it as a fact.');
  const seat: Seat = JSON.parse(run.seat);
  const words = ownWordsIn(unpackEntries(run.entries), { id: person.id, present: seat.present });
  if (words === '') throw new Fault('That message has no words of your own to keep.');
  const saved = await saveOwnWords(core, person, seat, words);
  const claim = await core.memories.get(claimId);
  if (claim && claim.standing !== 'trusted' && claim.personId === person.id)
    await core.memories.forget(claimId, person.id);
  return savedOffer(core, person, saved);
}
