import type { Content } from '../../guard/content.js';
import { statedUrls } from '../../guard/find-links.js';
import { accountedLinks, marks } from '../../guard/reading.js';
import { type Draft, haveSameReaders, type Saved } from '../../memory/memories.js';
import type { Memory } from '../../memory/memory.js';
import { type Conflict, conflictsIn } from '../../memory/related.js';
import { indexTermsOf, termsOf } from '../../memory/terms.js';
import type { Viewer } from '../../store/scopes.js';
import type { Core } from '../core.js';
import type { Seat } from '../door.js';
import type { Person } from '../people.js';
import type { Run } from '../run/run.js';
import { tellAuthors } from './disputes.js';

const MAX_PASSAGE = 1_200;

/** What came of saving. Both lists hold only facts that everybody in the conversation may read. */
export type Kept = Saved & { readonly replaced: readonly Memory[]; readonly conflicts: readonly Conflict[] };

/** A person's own words, as a fact for whoever can read the place where they said them. */
export function saveOwnWords(core: Core, person: Person, seat: Seat, text: string): Promise<Kept> {
  const draft = { text, scopes: [seat.place.scope], author: person.name, personId: person.id, source: sourceOf(seat) };
  return keep(core, core.directory.viewer(person, seat.place), { ...draft, by: 'person' });
}

export async function keep(core: Core, viewer: Viewer, draft: Draft): Promise<Kept> {
  const facts = await core.related.to(draft, 'fact', viewer);
  const claims = await core.related.to(draft, 'claim', viewer);
  // A person's words are stored as typed, even where a fact already says the same in others.
  const isByModel = draft.by === 'marked run' || draft.by === 'unmarked run';
  const restated = [...(isByModel ? facts : []), ...claims].filter(({ kind }) => kind === 'same');
  const saved = await core.memories.save(
    draft,
    restated.map(({ memory }) => memory),
  );
  if (!saved.isNew) return { ...saved, replaced: [], conflicts: [] };
  const all = conflictsIn(facts);
  const replaced =
    draft.by === 'person'
      ? all.filter((conflict) => isOutdated(conflict, saved.memory)).map(({ memory }) => memory)
      : [];
  for (const old of replaced) await core.revisions.replace(old.id, saved.memory.id, draft.personId);
  const conflicts = all.filter(({ memory }) => !replaced.includes(memory));
  await tellAuthors(core, saved.memory, conflicts);
  return { ...saved, replaced, conflicts };
}

/** Only a person's own fact goes without a click, only when the rules are sure, and not if some of its readers would be left with neither. */
function isOutdated({ memory: old, sure }: Conflict, fact: Memory): boolean {
  return (
    sure && old.personId === fact.personId && old.orderFor === fact.orderFor && haveSameReaders(old.scopes, fact.scopes)
  );
}

/** Text that the run came up with. It takes the run's mark and scopes, and names the content that it most resembles. */
export function saveFromRun(core: Core, run: Run, text: string, subject?: string): Promise<Kept> {
  const viewer = core.directory.viewer(run.person, run.seat.place);
  const { marked, scopes } = run.reading;
  const draft = { text, subject, scopes, personId: run.person.id, author: run.person.name, source: sourceOf(run.seat) };
  // A link in a fact is live, so the model may not make one by saving it.
  const accounted = new Set(accountedLinks(run.reading));
  const isVouchedFor = !marked && statedUrls(text).every((url) => accounted.has(url));
  if (isVouchedFor)
    return keep(core, viewer, { ...draft, by: 'unmarked run', author: `${draft.author} (as the model noted it)` });
  const origin = likeliestOrigin(run, text);
  const link = origin?.links?.find(({ from }) => from === 'record');
  return keep(core, viewer, {
    ...draft,
    by: 'marked run',
    // With nothing to show for it, it stands on nobody's word, least of all the asker's.
    author: origin?.label.author.name ?? (run.seat.isDirect ? `a program of ${run.person.name}'s` : 'the model'),
    source: link && origin ? { system: origin.label.system, ref: null, url: link.url } : draft.source,
    passage: origin && passageAbout(origin.text, text),
  });
}

/** The share of a text's terms that another text holds. */
export function overlap(text: string, other: string): number {
  const terms = new Set(termsOf(text));
  const held = indexTermsOf(other);
  return [...terms].filter((term) => held.has(term)).length / Math.max(1, terms.size);
}

function sourceOf({ replyTo, ref, url }: Seat) {
  return { system: replyTo.door, ref: ref ?? null, url: url ?? null };
}

function likeliestOrigin(run: Run, text: string): Content | undefined {
  const ranked = run.contents
    .filter(({ label }) => label.origin !== 'model' && label.origin !== 'ours')
    .map((content) => ({
      content,
      share: overlap(text, content.text),
      outside: Number(marks(content.label, run.asker)),
    }))
    // A claim is put down to the asker or to a fact only when nearly all of it stands there.
    .filter(({ share, outside }) => share >= (outside ? 0.3 : 0.9));
  return ranked.sort((a, b) => b.share - a.share || b.outside - a.outside)[0]?.content;
}

function passageAbout(source: string, text: string): string {
  const step = MAX_PASSAGE / 2;
  const windows = Array.from({ length: Math.max(1, Math.ceil(source.length / step) - 1) }, (_, index) =>
    source.slice(index * step, index * step + MAX_PASSAGE),
  );
  const best = windows.map((window) => ({ window, share: overlap(text, window) })).sort((a, b) => b.share - a.share)[0];
  return (best?.window ?? '').toWellFormed();
}
