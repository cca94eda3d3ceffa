import { admit } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { OURS } from '../../guard/label.js';
import type { Memory } from '../../memory/memory.js';
import type { Slice } from '../../memory/search.js';
import { DAY } from '../../store/clock.js';
import type { Core } from '../core.js';
import type { Offer } from '../message.js';
import { isMember, type Person } from '../people.js';
import { excerpt, offer } from '../say.js';
import { mayForget, readableMemory, recordChange } from './clicks.js';

export const MAX_REJECTED = 100;

export type ReviewItem = { readonly memory: Memory; readonly daysLeft: number; readonly readers: string };
export type ReviewQueue = { readonly total: number; readonly items: readonly ReviewItem[] };

/** The claims and held orders that this person may read. The page and App Home only render it. */
export async function reviewQueue(core: Core, person: Person, slice: Slice): Promise<ReviewQueue> {
  if (!isMember(person)) return { total: 0, items: [] };
  const { total, memories } = await core.search.awaitingReview(core.directory.viewer(person), slice);
  return { total, items: await Promise.all(memories.map((memory) => reviewItem(core, memory))) };
}

export async function reviewItem(core: Core, memory: Memory): Promise<ReviewItem> {
  const daysLeft = Math.ceil(((memory.expiresAt ?? 0) - core.clock()) / DAY);
  return { memory, daysLeft, readers: await core.directory.describeReaders(memory.scopes) };
}

/** Promotion. Call it only from a page that has shown this person the whole text: no tool, API call or command may. */
export async function confirm(core: Core, person: Person, id: string, edited?: string): Promise<Offer> {
  const memory = await readableMemory(core, person, id);
  const { text, scrubbed } = admit({ text: (edited ?? memory.text).trim() }, OURS, core.scrubber);
  if (scrubbed.length > 0)
    throw new Fault(`That text holds a credential (${scrubbed.join(', ')}), and those are never kept. Take it out.`);
  await core.memories.confirm(id, person, text);
  await recordChange(core, person, memory, 'confirmed');
  const what = (await core.memories.get(id))?.orderFor
    ? 'a standing order for your own requests'
    : 'a fact, on your word';
  return offer(core.scrubber, `${excerpt(text)} is now ${what}.`, { label: 'Undo', verb: 'unconfirm', target: id });
}

export async function undoConfirm(core: Core, person: Person, id: string): Promise<Offer> {
  const memory = await readableMemory(core, person, id);
  if (!mayForget(person, memory)) throw new Fault('Only the person who confirmed it, or an admin, can undo that.');
  await core.memories.undoConfirm(id, person.id);
  await recordChange(core, person, memory, 'unconfirmed');
  return offer(core.scrubber, 'It is waiting for review again.');
}

/** Passes over what somebody else has settled meanwhile, so that a stale list cannot drop a new fact. */
export async function reject(core: Core, person: Person, ids: readonly string[]): Promise<Offer> {
  if (ids.length === 0) throw new Fault('Tick the ones to reject first.');
  const rejected = await unverifiedAmong(core, person, ids);
  if (rejected.length === 0) throw new Fault('Somebody has settled that already.');
  for (const memory of rejected) {
    await core.memories.forget(memory.id, person.id);
    await recordChange(core, person, memory, 'rejected');
  }
  const line = `Rejected ${rejected.length === 1 ? 'one' : rejected.length}.${rejected.length < ids.length ? ' The rest had been settled already.' : ''}`;
  return offer(core.scrubber, line, {
    label: 'Undo',
    verb: 'unreject',
    target: rejected.map(({ id }) => id).join(' '),
  });
}

export async function undoReject(core: Core, person: Person, ids: readonly string[]): Promise<Offer> {
  const restored = await unverifiedAmong(core, person, ids, 'forgotten');
  if (restored.length === 0) throw new Fault('That can no longer be brought back.');
  for (const memory of restored) {
    await core.memories.restore(memory.id, person.id);
    await recordChange(core, person, memory, 'restored');
  }
  return offer(
    core.scrubber,
    `${restored.length === 1 ? 'It is' : `${restored.length} are`} waiting for review again.`,
  );
}

async function unverifiedAmong(
  core: Core,
  person: Person,
  ids: readonly string[],
  state?: 'forgotten',
): Promise<Memory[]> {
  if (ids.length > MAX_REJECTED) throw new Fault(`Take at most ${MAX_REJECTED} at a time.`);
  const found: Memory[] = [];
  for (const id of new Set(ids)) {
    try {
      const memory = await readableMemory(core, person, id, state);
      if (memory.standing !== 'trusted') found.push(memory);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
  }
  return found;
}
