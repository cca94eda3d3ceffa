import type { Content } from '../../guard/content.js';
import { statedUrls } from '../../guard/find-links.js';
import { accountedLinks, marks } from '../../guard/reading.js';
import type { Saved } from '../../memory/memories.js';
import { termsOf } from '../../memory/terms.js';
import type { Core } from '../core.js';
import type { Seat } from '../door.js';
import type { Person } from '../people.js';
import type { Run } from '../run/run.js';

const MAX_PASSAGE = 1_200;

/** A person's own words, as a fact for whoever can read the place where they said them. */
export function saveOwnWords(core: Core, person: Person, seat: Seat, text: string): Promise<Saved> {
  return core.memories.save({
    by: 'person',
    text,
    scopes: [seat.place.scope],
    author: person.name,
    personId: person.id,
    source: sourceOf(seat),
  });
}

/** Text that the run came up with. It takes the run's mark and scopes, and names the content that it most resembles. */
export function saveFromRun(core: Core, run: Run, text: string, subject?: string): Promise<Saved> {
  const { marked, scopes } = run.reading;
  const draft = { text, subject, scopes, personId: run.person.id, author: run.person.name, source: sourceOf(run.seat) };
  // A link in a fact is live, so the model may not make one by saving it.
  const accounted = new Set(accountedLinks(run.reading));
  const isVouchedFor = !marked && statedUrls(text).every((url) => accounted.has(url));
  if (isVouchedFor)
    return core.memories.save({ ...draft, by: 'unmarked run', author: `${draft.author} (as the model noted it)` });
  const origin = likeliestOrigin(run, text);
  const link = origin?.links?.find(({ from }) => from === 'record');
  return core.memories.save({
    ...draft,
    by: 'marked run',
    // With nothing to show for it, it stands on nobody's word, least of all the asker's.
    author: origin?.label.author.name ?? 'the model',
    source: link && origin ? { system: origin.label.system, ref: null, url: link.url } : draft.source,
    passage: origin && passageAbout(origin.text, text),
  });
}

/** The share of a text's terms that another text holds. */
export function overlap(text: string, other: string): number {
  const terms = new Set(termsOf(text));
  const held = new Set(termsOf(other));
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
