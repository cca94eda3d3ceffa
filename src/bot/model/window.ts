import type { Content } from '../../guard/content.js';
import { isOwn } from '../../guard/reading.js';
import type { Run } from '../run/run.js';
import { contentsOf, type Entry, mapContents } from '../run/turn.js';

const FRAME_TOKENS = 45;
const SMALLEST_CUT = 100;
const CUT_NOTE = '\n[The rest was cut to fit the model.]';

/** Errs on the high side for prose, since tokenizers differ and a prompt that is too long fails or is cut in silence. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

/** `cut` says that something read in this very turn did not fit. */
export type Fitted = { readonly entries: readonly Entry[]; readonly cut: boolean };

/**
 * What the model is shown: this turn first, and then the latest turns that fit. Leaving something out changes no label,
 * since the run's mark and scopes come from all that it loaded. Undefined when not even the request fits.
 */
export function fitWindow(run: Run, budget: number): Fitted | undefined {
  const isOwnRequest = (content: Content): boolean => isOwn(content.label, run.asker) && run.request.includes(content);
  const current = shrink(run.entries, budget, isOwnRequest);
  if (!current) return undefined;
  let entries = current;
  let left = budget - sizeOf(current);
  for (const turn of run.history.toReversed()) {
    const earlier = shrink(withoutSpentMemories(turn.entries), left, () => false);
    if (!earlier) break;
    entries = [...earlier, ...entries];
    left -= sizeOf(earlier);
  }
  return { entries, cut: current !== run.entries };
}

/** A saved turn keeps only the labels of its memories. */
function withoutSpentMemories(entries: readonly Entry[]): Entry[] {
  return entries.map((entry) => ({ ...entry, contents: entry.contents.filter(({ memoryId }) => !memoryId) }));
}

/** Cuts the longest texts to one common length. If that is not enough, the longest list is thinned. */
function shrink(
  entries: readonly Entry[],
  budget: number,
  keepWhole: (content: Content) => boolean,
): readonly Entry[] | undefined {
  if (sizeOf(entries) <= budget) return entries;
  const cutTo = (tokens: number): Entry[] =>
    mapContents(entries, (content) => (keepWhole(content) ? content : cut(content, tokens)));
  if (sizeOf(cutTo(SMALLEST_CUT)) > budget) {
    const thinnable = entries.filter(({ role, contents }) => contents.length > 1 && role !== 'request');
    const longest = thinnable.sort((a, b) => b.contents.length - a.contents.length)[0];
    if (!longest) return undefined;
    const drop = Math.ceil(longest.contents.length / 5);
    // Memories come best first, and messages oldest first.
    const contents = longest.contents[0]?.memoryId ? longest.contents.slice(0, -drop) : longest.contents.slice(drop);
    return shrink(
      entries.map((entry) => (entry === longest ? { ...entry, contents } : entry)),
      budget,
      keepWhole,
    );
  }
  let [fits, tooLong] = [SMALLEST_CUT, budget];
  while (tooLong - fits > 16) {
    const middle = Math.floor((fits + tooLong) / 2);
    if (sizeOf(cutTo(middle)) <= budget) fits = middle;
    else tooLong = middle;
  }
  return cutTo(fits);
}

function cut(content: Content, tokens: number): Content {
  const size = estimateTokens(content.text);
  if (size <= tokens) return content;
  return {
    ...content,
    text: content.text.slice(0, Math.floor((content.text.length * tokens) / size)).toWellFormed() + CUT_NOTE,
  };
}

export function sizeOf(entries: readonly Entry[]): number {
  const calls = entries.flatMap((entry) => (entry.role === 'model' ? entry.calls : []));
  const texts = [
    ...contentsOf(entries).map(({ title, text }) => (title ?? '') + text),
    ...calls.map((call) => JSON.stringify(call)),
  ];
  return texts.reduce((sum, text) => sum + estimateTokens(text) + FRAME_TOKENS, 0);
}
