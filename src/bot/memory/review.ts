import { admit } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { OURS } from '../../guard/label.js';
import type { Slice } from '../../memory/listings.js';
import type { Memory } from '../../memory/memory.js';
import { type Conflict, conflictsIn } from '../../memory/related.js';
import { DAY } from '../../store/clock.js';
import type { Core } from '../core.js';
import type { Offer, Verb } from '../message.js';
import { isMember, type Person } from '../people.js';
import { excerpt, offer } from '../say.js';
import { readableMemory, recordChange } from './clicks.js';
import { disagreement, tellAuthors } from './disputes.js';
import { mayForget } from './may-forget.js';
import { keep } from './save.js';

const MAX_REJECTED = 100;
const MAX_CONFLICTS = 3;

/** `conflicts` are the facts that it disagrees with, or for a fact the claims that dispute it. */
export type ReviewItem = {
  readonly conflicts: readonly Conflict[];
  readonly memory: Memory;
  readonly daysLeft: number;
  readonly readers: string;
};
export type ReviewQueue = { readonly total: number; readonly items: readonly ReviewItem[] };

/** The claims and held orders that this person may read. The page and App Home only render it. */
export async function reviewQueue(core: Core, person: Person, slice: Slice): Promise<ReviewQueue> {
  if (!isMember(person)) return { total: 0, items: [] };
  const { total, memories } = await core.listings.awaitingReview(core.directory.viewer(person), slice);
  return { total, items: await Promise.all(memories.map((memory) => reviewItem(core, person, memory))) };
}

export async function reviewItem(core: Core, person: Person, memory: Memory): Promise<ReviewItem> {
  const daysLeft = Math.ceil(((memory.expiresAt ?? 0) - core.clock()) / DAY);
  const conflicts = (await core.related.conflictsOf(memory, core.directory.viewer(person))).slice(0, MAX_CONFLICTS);
  return { memory, daysLeft, conflicts, readers: await core.directory.describeReaders(memory.scopes) };
}

/** Promotion. Call it only from a page that has shown this person the whole text: no tool, API call or command may. */
export async function confirm(core: Core, person: Person, id: string, edited?: string): Promise<Offer> {
  const memory = await readableMemory(core, person, id);
  // Its author could edit a quote between the showing and the click, so the page sends back the text that it showed.
  if (memory.kind === 'quote' && edited === undefined)
    throw new Fault('Open that quote on the Memory page to confirm it.');
  const { text, scrubbed } = admit({ text: (edited ?? memory.text).trim() }, OURS, core.scrubber);
  if (scrubbed.length > 0)
    throw new Fault(`That text holds a credential (${scrubbed.join(', ')}), and those are never kept. Take it out.`);
  const {
    memory: fact,
    conflicts,
    undo,
  } = await (memory.kind === 'quote' ? promoteQuote : promoteClaim)(core, person, memory, text);
  await recordChange(core, person, fact, 'confirmed');
  const what = fact.orderFor ? 'a standing order for your own requests' : 'a fact, on your word';
  const { line, buttons } = disagreement(person, fact, conflicts);
  const undoing = undo ? [{ label: 'Undo', verb: undo, target: fact.id }] : [];
  return offer(core.scrubber, `${excerpt(text)} is now ${what}.${line}`, ...undoing, ...buttons);
}

type Promoted = { readonly memory: Memory; readonly conflicts: readonly Conflict[]; readonly undo?: Verb };

async function promoteClaim(core: Core, person: Person, { id }: Memory, text: string): Promise<Promoted> {
  await core.revisions.confirm(id, person, text);
  const memory = await readableMemory(core, person, id);
  const conflicts = conflictsIn(await core.related.to(memory, 'fact', core.directory.viewer(person)));
  await tellAuthors(core, memory, conflicts);
  return { memory, conflicts, undo: 'unconfirm' };
}

/** The quote goes on following its record. The fact is a copy, which stays as it was confirmed. */
async function promoteQuote(core: Core, person: Person, quote: Memory, text: string): Promise<Promoted> {
  const draft = { text, scopes: quote.scopes, source: quote.source, author: person.name, personId: person.id };
  const kept = await keep(core, core.directory.viewer(person), { ...draft, by: 'promotion' });
  return { ...kept, undo: kept.isNew ? 'forget' : undefined };
}

export async function undoConfirm(core: Core, person: Person, id: string): Promise<Offer> {
  const memory = await readableMemory(core, person, id);
  if (!mayForget(person, memory)) throw new Fault('Only the person who confirmed it, or an admin, can undo that.');
  await core.revisions.undoConfirm(id, person.id);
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
      if (memory.kind === 'claim') found.push(memory);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
  }
  return found;
}
