import { HOUR } from '../../store/clock.js';
import { speakerOf, TRAITS, wordCountOf } from '../indexed.js';
import type { Coverage } from './coverage.js';
import { AFTERMATH, type Question } from './question.js';
import { type Signals, scoreOf } from './weights.js';

/** A memory as the ranker sees it. A fact or a claim has source 0, and no neighbours. */
export type Said = {
  readonly seq: number;
  readonly source: number;
  readonly thread: string;
  /** In microseconds. */
  readonly at: number;
  readonly terms: string;
  readonly traits: number;
  readonly vector: Uint8Array | null;
  readonly embedded: number;
};

export type Ranked = {
  readonly said: Said;
  /** From 0 to 1, as if it were a fact. */
  readonly score: number;
  /** The share of the question that it holds, alone and with the messages beside it. */
  readonly share: number;
  readonly shareNearby: number;
  /** How many of the question's words it holds, and how many words it has. */
  readonly matched: number;
  readonly length: number;
  readonly signals: Signals;
};

const USUAL_LENGTH = 20;
/** Outside a thread, a pause this long ends a conversation. */
const PAUSE = 3 * HOUR * 1_000;
/** Chance alone makes two texts this close. */
const LEAST_CLOSENESS = 0.15;

type Row = { readonly said: Said; readonly mask: number; readonly speaker: string; readonly closeness: number };

/**
 * Scores each memory that has anything to do with the question. `said` is in the order of its conversations. `closeness`
 * is given when there is an embedding model.
 */
export function rank(
  question: Question,
  coverage: Coverage,
  said: readonly Said[],
  closeness?: (said: Said) => number,
): Ranked[] {
  const { names } = coverage;
  const rows = said.map((one) => ({
    said: one,
    mask: coverage.find('word', one.terms),
    speaker: speakerOf(one.terms),
    closeness: closeness?.(one) ?? 0,
  }));
  const ranked: Ranked[] = [];
  for (const talk of conversations(rows)) {
    const talkMask = talk.reduce((mask, row) => mask | row.mask, 0) & ~names;
    const talkCloseness = talk.reduce((most, row) => Math.max(most, row.closeness), 0);
    for (const [index, { said: one, mask, speaker, closeness: close }] of talk.entries()) {
      const at = (distance: number): number => (talk[index + distance]?.mask ?? 0) & ~names;
      const nearby = mask | at(-1) | at(1) | at(-2) | at(2);
      const named = coverage.find('speaker', speaker, names);
      const timing = timingOf(question, one.at / 1_000);
      // People answer in bursts, so the question may stand a few messages back.
      const back = [1, 2, 3].find((distance) => talk[index - distance]?.speaker !== speaker) ?? 0;
      const asked = back > 0 && (talk[index - back]?.said.traits ?? 0) & TRAITS.asks ? talk[index - back] : undefined;
      if (nearby === 0 && named === 0 && !timing && Math.max(close, asked?.closeness ?? 0) < LEAST_CLOSENESS) continue;
      const length = wordCountOf(one.terms);
      const own = coverage.ofKnown(mask & ~names) / Math.sqrt(0.7 + (0.3 * length) / USUAL_LENGTH);
      const has = (trait: number): number => Number((one.traits & trait) !== 0);
      const signals: Signals = {
        own,
        whole: own ** 2,
        phrase: coverage.ofKnown(coverage.find('phrase', one.terms, mask & (mask >> 1))),
        akin: coverage.ofKnown(coverage.find('akin', one.terms, ~mask & ~names)),
        mentioned: coverage.ofKnown(mask & names),
        before: coverage.ofKnown((at(-1) | at(-2)) & ~mask),
        after: coverage.ofKnown(at(1) & ~mask),
        twoAfter: coverage.ofKnown(at(2) & ~mask & ~at(1)),
        near: coverage.ofKnown((at(-3) | at(3) | at(-4) | at(4)) & ~nearby),
        conversation: coverage.ofKnown(talkMask & ~mask),
        answer: asked ? coverage.ofKnown(asked.mask & ~names) / Math.sqrt(back) : 0,
        spoke: Number(named !== 0),
        dated: Number(timing !== undefined),
        meaning: close,
        meaningOfQuestion: asked ? asked.closeness ** 2 / Math.sqrt(back) : 0,
        meaningAfter: (talk[index + 1]?.closeness ?? 0) ** 2,
        meaningOfConversation: talkCloseness ** 2,
        namedFirst: Number((named & names & -names) !== 0),
        inPeriod: Number(timing === 'in'),
        afterPeriod: Number(timing === 'after'),
        tellsWhen: question.asksWhen ? has(TRAITS.tellsTime) : 0,
        specific: has(TRAITS.specific),
        asks: has(TRAITS.asks),
        aboutSelf: named === 0 ? 0 : has(TRAITS.aboutSelf),
      };
      ranked.push({
        said: one,
        score: scoreOf(signals, coverage.known, closeness !== undefined),
        share: coverage.ofWhole(mask | named),
        shareNearby: coverage.ofWhole(nearby | named),
        matched: mask.toString(2).replaceAll('0', '').length,
        length,
        signals,
      });
    }
  }
  return ranked;
}

function conversations(rows: readonly Row[]): Row[][] {
  const talks: Row[][] = [];
  for (const row of rows) {
    const talk = talks.at(-1);
    const last = talk?.at(-1)?.said;
    const { source, thread, at } = row.said;
    const goesOn =
      source !== 0 && last?.source === source && last.thread === thread && (thread !== '' || at - last.at < PAUSE);
    if (goesOn) talk?.push(row);
    else talks.push([row]);
  }
  return talks;
}

function timingOf({ period }: Question, time: number): 'in' | 'after' | undefined {
  const span = period?.spans.find(({ from, to }) => time >= from && time < to + AFTERMATH);
  return span && (time < span.to ? 'in' : 'after');
}
