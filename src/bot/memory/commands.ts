import { Fault } from '../../guard/fault.js';
import { isOwn } from '../../guard/reading.js';
import type { Memory } from '../../memory/memory.js';
import type { Core } from '../core.js';
import type { Seat } from '../door.js';
import type { Person } from '../people.js';
import type { Run } from '../run/run.js';
import { excerpt, offer } from '../say.js';
import { forgetMemory, readableMemory } from './clicks.js';
import { mayForget } from './may-forget.js';
import { overlap, saveFromRun, saveOwnWords } from './save.js';
import { savedOffer } from './saved.js';

const MAX_CHOICES = 5;

export async function remember(core: Core, run: Run, words: string): Promise<string> {
  const saved = await saveOwnWords(core, run.person, run.seat, words.trim());
  run.offers.push(await savedOffer(core, run.person, saved));
  return saved.isNew ? 'I will remember that.' : 'I know that already.';
}

/** `remember` with a quote, a forward or a file, and no model to pick from it: each is kept whole, as a claim. */
export async function rememberShown(core: Core, run: Run, lead: string): Promise<string> {
  const shown = run.request.filter(({ label }) => !isOwn(label, run.asker));
  if (shown.length === 0) return 'Say what to keep, for example: `remember the offsite is on 12 May`.';
  if (shown.length > MAX_CHOICES)
    throw new Fault(`I can keep ${MAX_CHOICES} quotes or files at a time, so send them in parts.`);
  for (const { text } of shown)
    run.offers.push(await savedOffer(core, run.person, await saveFromRun(core, run, `${lead} ${text}`.trim())));
  return 'I kept what you showed me as unverified, since those are not your own words. To make a fact, type it after `remember` in a message of its own.';
}

/** `exact` are the facts and claims that hold every one of the words. `close` hold some, and may be quotes. */
export type Candidates = { readonly exact: readonly Memory[]; readonly close: readonly Memory[] };

export async function candidatesFor(core: Core, person: Person, seat: Seat, words: string): Promise<Candidates> {
  const hits = await core.search.find(words, core.directory.viewer(person, seat.place), 50);
  const holdsAll = ({ text }: Memory): boolean => overlap(words, text) === 1;
  const close = hits.filter(({ relevant, memory }) => relevant || holdsAll(memory)).map(({ memory }) => memory);
  return { close, exact: close.filter((memory) => memory.kind !== 'quote' && holdsAll(memory)) };
}

/** Forgets at once only what the words single out. Otherwise the person picks. */
export async function forget(core: Core, run: Run, words: string, { exact, close }: Candidates): Promise<string> {
  if (words === '')
    return 'Nothing was forgotten. To drop a memory, give its words or its id, for example: `forget the offsite date`.';
  const id = /^[`(]?([mq]_\w+)[`).]*$/.exec(words.trim())?.[1];
  if (id) {
    await forgetMemory(core, run.person, await readableMemory(core, run.person, id));
    run.offers.push(offer(core.scrubber, `That was ${id}.`, { label: 'Undo', verb: 'restore', target: id }));
    return 'Forgotten.';
  }
  const [only, ...others] = exact;
  if (only && others.length === 0) {
    await forgetMemory(core, run.person, only);
    run.offers.push(offer(core.scrubber, describe(only), { label: 'Undo', verb: 'restore', target: only.id }));
    const quoted = close.filter(({ kind, text }) => kind === 'quote' && overlap(words, text) === 1);
    offerToForget(core, run, quoted);
    return quoted.length > 0 ? 'Forgotten. I also know it from the quotes below.' : 'Forgotten.';
  }
  if (close.length === 0)
    return 'I found no such memory among those that everyone here may read, so nothing was forgotten.';
  offerToForget(core, run, close);
  return 'Nothing is forgotten yet. Which of these do you mean?';
}

function offerToForget(core: Core, run: Run, memories: readonly Memory[]): void {
  for (const memory of memories.slice(0, MAX_CHOICES)) {
    const buttons = mayForget(run.person, memory)
      ? [{ label: 'Forget', verb: 'forget', target: memory.id } as const]
      : [];
    run.offers.push(offer(core.scrubber, describe(memory), ...buttons));
  }
}

function describe({ text, standing, kind, author, id }: Memory): string {
  return `${excerpt(text, 200)} (${standing === 'trusted' ? 'fact' : `unverified ${kind}`} from ${author}, ${id})`;
}
