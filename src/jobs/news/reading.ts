import type { Bot } from '../../bot/bot.js';
import { toolboxFor } from '../../bot/gate/gate.js';
import { estimateTokens } from '../../bot/model/window.js';
import { NO_TOOLS } from '../../bot/run/engine.js';
import { ours, type Run, unattendedRun } from '../../bot/run/run.js';
import type { Incoming } from '../../guard/content.js';
import { inherit } from '../../guard/reading.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import type { Job } from '../job.js';
import { instructionsScope } from '../job.js';
import { scopesOf } from '../places.js';
import type { Item } from './item.js';
import { bySource, gistOf } from './item.js';

/** A busy day is read in at most so many parts, of at most so many tokens. */
const MAX_PARTS = 8;
const MAX_PART_TOKENS = 24_000;
/** The rest of the window is for the instructions, the tools and what they return. */
const SHARE_OF_ROOM = 0.5;
const EXCERPT = { least: 240, most: 2_000 };

const CITE =
  'End each point with the numbers of the records that it comes from, such as [3] or [4][7]. Say who said it. Add nothing of your own.';

const PROMPTS = {
  digest: `The numbered records above are what is new. Write the body of a digest of them: group them by topic, each topic under a short bold heading with a few bullet points, the most important first. Leave out small talk. ${CITE} Write no title and no greeting. Code delivers it, so do not send it yourself.`,
  watch: `The numbered records above are what is new. If none is what the job looks for, answer with the one word NOTHING. Otherwise start with the word MATCH, and say in a sentence or two what has come. ${CITE} Code delivers your answer, so do not send it yourself.`,
  task: 'Do what the job says. Your answer is its report, and code delivers it, so do not send it yourself.',
  part: `The numbered records above are a part of what is new. List what matters for the job in at most twelve short bullet points, or answer with the one word NOTHING. ${CITE}`,
};

/** In doubt it is something, since a report too many costs less than one that is lost. */
export function saysNothing(answer: string): boolean {
  return (
    /^\W*NOTHING\b(?! [A-Z]{2})/.test(answer) ||
    /^\W*(?:nothing|none|no match\w*)(?:\b[^:[]{0,40}\b(?:match\w*|report|relevant|new))?\W*$/i.test(answer)
  );
}

export type Parts = { readonly parts: Incoming[][]; readonly read: readonly Item[]; readonly unread: readonly Item[] };

/** Packs items, in the order given, into as many parts as the model may read. The more there are, the less it reads of each, unless it must be thorough. */
export function packParts(items: readonly Item[], room: number, isThorough = false): Parts {
  const budget = Math.min(MAX_PART_TOKENS, room * SHARE_OF_ROOM);
  const share = Math.min(EXCERPT.most, Math.max(EXCERPT.least, (budget * 3) / items.length));
  const length = Math.floor(isThorough ? budget * 2 : Math.min(share, budget));
  const lineOf = (item: Item): string =>
    `[${item.number}] ${item.author}: ${gistOf(item).slice(0, length).toWellFormed()}`;
  const groups: Item[][] = [];
  let left = 0;
  let count = 0;
  for (const item of items) {
    const size = estimateTokens(lineOf(item)) + (item.signs.length > 0 ? 60 : 1);
    if (size > left) {
      if (groups.length === MAX_PARTS) break;
      groups.push([]);
      left = budget;
    }
    groups.at(-1)?.push(item);
    left -= size;
    count++;
  }
  const contentOf = (source: QuoteSource, some: readonly Item[], author: string): Incoming => ({
    text: some
      .toSorted((a, b) => a.at - b.at)
      .map(lineOf)
      .join('\n'),
    title: `new in ${source.name}`,
    label: { origin: 'outside', system: source.system, author: { name: author }, scopes: scopesOf(source) },
    signs: some.flatMap(({ signs }) => signs),
    // As with any memory, a saved run then keeps its label and not its text.
    memoryId: `q_${some[0]?.seq}`,
  });
  const contentsOf = (group: readonly Item[]): Incoming[] =>
    bySource(group).flatMap(([source, own]) => {
      const plain = own.filter(({ signs }) => signs.length === 0);
      const flagged = own.filter(({ signs }) => signs.length > 0).map((item) => contentOf(source, [item], item.author));
      return [...(plain.length > 0 ? [contentOf(source, plain, 'several people')] : []), ...flagged];
    });
  return { parts: groups.map(contentsOf), read: items.slice(0, count), unread: items.slice(count) };
}

/** Has the model read the parts and answer. Several are each summed up first, in a run of its own with no tools. */
export async function readParts(
  { core, engine, working }: Bot,
  run: Run,
  job: Job,
  parts: readonly Incoming[][],
  mayAct: boolean,
  stopped: AbortSignal,
): Promise<string> {
  const label = {
    origin: 'job',
    system: 'sayso',
    author: { name: run.person.name, personId: run.person.id },
    scopes: [instructionsScope(job)],
  } as const;
  const instructions: Incoming[] = job.instructions ? [{ text: job.instructions, label }] : [];
  const advance = (one: Run, withTools: boolean): Promise<string> =>
    working.on(one, async (limit) => {
      const signal = AbortSignal.any([limit, stopped]);
      return engine.advance(one, withTools ? await toolboxFor(core, one, signal) : NO_TOOLS, signal);
    });

  const summaries: Incoming[] = [];
  for (const part of parts.length > 1 ? parts : []) {
    const reader = unattendedRun(run.person, core.scrubber);
    reader.hear([...instructions, ours(PROMPTS.part)]);
    reader.load(part);
    try {
      const summary = await advance(reader, false);
      if (!saysNothing(summary)) summaries.push({ text: summary, label: inherit(reader.reading) });
    } finally {
      run.tokens += reader.tokens;
      for (const note of reader.notes) run.notes.add(note);
      for (const [digest, { content }] of reader.raised) run.raised.set(digest, { content, runId: run.id });
    }
  }
  if (parts.length > 1 && summaries.length === 0) return 'NOTHING';
  run.hear([...instructions, ours(job.kind === 'watch' || job.kind === 'digest' ? PROMPTS[job.kind] : PROMPTS.task)]);
  run.load(parts.length > 1 ? summaries : (parts[0] ?? []));
  return advance(run, mayAct);
}
