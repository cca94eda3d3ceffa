import type { Content } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { isOwn } from '../../guard/reading.js';
import type { Run } from '../run/run.js';
import { contentsOf, type Entry, mapContents } from '../run/turn.js';

export const TOO_LONG =
  "That is more than the model's window holds, so ask about less at a time, or ask an admin to raise the model server's context size (`OLLAMA_CONTEXT_LENGTH` for Ollama) and `SAYSO_MODEL_WINDOW`.";

const FRAME_TOKENS = 45;
const SMALLEST_CUT = 100;
const CUT_NOTE = '\n[The rest was cut to fit the model.]';
const CUT_NOTE_TOKENS = estimateTokens(CUT_NOTE);

/** Errs on the high side, since tokenizers differ and a prompt that is too long fails or is cut in silence. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    // Small models spend a token on each digit and each mark, so a table costs three times what prose does.
    tokens += isLetter || code === 32 ? 0.28 : code >= 0x80 && code < 0x800 ? 0.6 : 1;
  }
  return Math.ceil(tokens);
}

/** `cut` says that something read in this very turn did not fit. */
type Fitted = { readonly entries: readonly Entry[]; readonly cut: boolean };

/**
 * What the model is shown: this turn first, and then the latest turns that fit. Leaving something out changes no label,
 * since the run's mark and scopes come from all that it loaded. Undefined when not even the request fits.
 */
function fitWindow(run: Run, budget: number): Fitted | undefined {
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

/** What fits the first of the budgets that holds the request. The asker is told if that is not all. */
export function fitted(run: Run, ...budgets: number[]): readonly Entry[] {
  for (const budget of budgets) {
    const fit = fitWindow(run, budget);
    if (fit?.cut) run.notes.add("Not all that I read fitted the model's window, so it saw only a part.");
    if (fit) return fit.entries;
  }
  throw new Fault(TOO_LONG);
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
  const whole = sizeOf(entries);
  if (whole <= budget) return entries;
  const sizes = contentsOf(entries)
    .filter((content) => !keepWhole(content))
    .map(tokensIn);
  const sizeWhenCut = (tokens: number): number => sizes.reduce((sum, size) => sum - Math.max(0, size - tokens), whole);
  if (sizeWhenCut(SMALLEST_CUT) > budget) {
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
    if (sizeWhenCut(middle) <= budget) fits = middle;
    else tooLong = middle;
  }
  return mapContents(entries, (content) => (keepWhole(content) ? content : cut(content, fits)));
}

function cut(content: Content, tokens: number): Content {
  if (tokensIn(content) <= tokens) return content;
  let { text } = content;
  // The start of a text can be denser than its whole, so one proportional cut is not always enough.
  for (let size = tokensIn(content); size > tokens - CUT_NOTE_TOKENS; size = estimateTokens(text)) {
    text = text.slice(0, Math.floor((text.length * (tokens - CUT_NOTE_TOKENS)) / size));
  }
  return { ...content, text: text.toWellFormed() + CUT_NOTE };
}

const estimates = new WeakMap<Content, number>();

function tokensIn(content: Content): number {
  const tokens = estimates.get(content) ?? estimateTokens(content.text);
  estimates.set(content, tokens);
  return tokens;
}

export function sizeOf(entries: readonly Entry[]): number {
  const calls = entries.flatMap((entry) => (entry.role === 'model' ? entry.calls : []));
  const sizes = [
    ...contentsOf(entries).map(
      (content) => tokensIn(content) + estimateTokens(`${content.title} ${content.label.author.name}`),
    ),
    ...calls.map((call) => estimateTokens(JSON.stringify(call))),
  ];
  return sizes.reduce((sum, size) => sum + size + FRAME_TOKENS, 0);
}
