import { HOUR } from '../../store/clock.js';
import { speakerOf, TRAITS } from '../indexed.js';
import { AFTERMATH, type Question } from './question.js';
import { FACTORS, SHARES } from './weights.js';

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

/** How many of the readable memories hold a wanted word, and how many were said by somebody of that name. */
export type Counts = { readonly inText: number; readonly asSpeaker: number };

export type Signals = Record<keyof typeof SHARES | keyof typeof FACTORS, number>;

export type Ranked = {
  readonly said: Said;
  /** From 0 to 1, as if it were a fact. */
  readonly score: number;
  /** The share of the question that it holds, alone and with the messages beside it. */
  readonly share: number;
  readonly shareNearby: number;
  /** How many of the question's words it holds, as a share of its own. */
  readonly matched: number;
  readonly length: number;
  readonly signals: Signals;
};

export type Corpus = {
  readonly counts: readonly Counts[];
  readonly size: number;
  /** From 0 to 1: how close a vector is to the question's meaning. */
  readonly closeness?: (said: Said) => number;
};

/** Among few memories no word is known to be common, so they count as part of this many more. */
const UNSEEN = 30;
const USUAL_LENGTH = 20;
/** Outside a thread, a pause this long ends a conversation. */
const PAUSE = 3 * HOUR * 1_000;
const FULL_SCORE = 8;

export function rarity(counts: Counts | undefined, size: number): number {
  const holders = Math.max(1, (counts?.inText ?? 0) + (counts?.asSpeaker ?? 0));
  return Math.log(1 + (Math.max(size, holders) + UNSEEN) / holders);
}

type Row = { said: Said; mask: number; speaker: string; length: number; closeness: number };

/** Scores each memory that has anything to do with the question. `said` is in the order of its conversations. */
export function rank(question: Question, said: readonly Said[], { counts, size, closeness }: Corpus): Ranked[] {
  const { wanted } = question;
  const weights = wanted.map((_, index) => rarity(counts[index], size));
  const weightOf = (mask: number): number => {
    let sum = 0;
    for (let bits = mask; bits !== 0; bits &= bits - 1) sum += weights[31 - Math.clz32(bits & -bits)] ?? 0;
    return sum;
  };
  const maskOf = (test: (index: number) => unknown): number =>
    wanted.reduce((mask, _, index) => (test(index) ? mask | (1 << index) : mask), 0);
  const dates = maskOf((index) => wanted[index]?.isDate);
  const names = maskOf((index) => counts[index]?.asSpeaker);
  const known = weightOf(maskOf((index) => counts[index]?.inText) | names);
  const whole = weightOf(maskOf(() => true) & ~dates) || weightOf(dates);
  const needles = wanted.map(({ term }) => ` ${term} `);
  const speakers = wanted.map(({ speaker }) => `${speaker} `);
  const firstName = names & -names;

  const rows = said.map(
    (one): Row => ({
      said: one,
      mask: maskOf((index) => one.terms.includes(needles[index] ?? '')),
      speaker: speakerOf(one.terms),
      length: lengthOf(one.terms),
      closeness: closeness?.(one) ?? 0,
    }),
  );
  const ranked: Ranked[] = [];
  for (const talk of conversations(rows)) {
    const talkMask = talk.reduce((mask, row) => mask | row.mask, 0) & ~names;
    const talkBest = Math.max(...talk.map(({ mask }) => weightOf(mask & ~names)));
    const talkCloseness = Math.max(...talk.map((row) => row.closeness));
    for (const [index, { said: one, mask, speaker, length, closeness: close }] of talk.entries()) {
      const at = (distance: number): number => (talk[index + distance]?.mask ?? 0) & ~names;
      const cover = (bits: number): number => weightOf(bits) / Math.max(known, 1);
      const named = maskOf((word) => names & (1 << word) && speaker.includes(speakers[word] ?? ''));
      const timing = timingOf(question, one.at / 1_000);
      const nearby = mask | at(-1) | at(1) | at(-2) | at(2);
      if (nearby === 0 && named === 0 && timing === undefined && close === 0) continue;
      const before = talk[index - 1];
      const answers = before !== undefined && before.speaker !== speaker && (before.said.traits & TRAITS.asks) !== 0;
      const signals: Signals = {
        own: cover(mask & ~names) / (0.7 + (0.3 * length) / USUAL_LENGTH) ** 0.5,
        mentioned: cover(mask & names),
        before: cover(at(-1) & ~mask),
        after: cover(at(1) & ~mask),
        twoBefore: cover(at(-2) & ~mask & ~at(-1)),
        twoAfter: cover(at(2) & ~mask & ~at(1)),
        answer: answers ? cover(at(-1)) : 0,
        conversation: cover(talkMask & ~mask),
        bestOfConversation: (talkBest - weightOf(mask & ~names)) / Math.max(known, 1),
        spoke: cover(named),
        dated: Number(timing !== undefined),
        meaning: close ** 2,
        meaningBefore: (before?.closeness ?? 0) ** 2,
        meaningAfter: (talk[index + 1]?.closeness ?? 0) ** 2,
        meaningOfConversation: talkCloseness ** 2,
        namedFirst: Number((named & firstName) !== 0),
        namedLater: Number(named !== 0 && (named & firstName) === 0),
        inPeriod: Number(timing === 'in'),
        afterPeriod: Number(timing === 'after'),
        tellsWhen: Number(question.asksWhen && (one.traits & TRAITS.tellsTime) !== 0),
        tellsTime: Number((one.traits & TRAITS.tellsTime) !== 0),
        asks: Number((one.traits & TRAITS.asks) !== 0),
        aboutSelf: Number(named !== 0 && (one.traits & TRAITS.aboutSelf) !== 0),
        length: Math.log(Math.min(length + 2, 2 * USUAL_LENGTH) / USUAL_LENGTH),
      };
      ranked.push({
        said: one,
        score: scoreOf(signals, Math.min(1, Math.max(known, 1) / whole)),
        share: Math.min(1, weightOf(mask | named) / whole),
        shareNearby: Math.min(1, weightOf(nearby | named) / whole),
        matched: mask.toString(2).replaceAll('0', '').length,
        length,
        signals,
      });
    }
  }
  return ranked;
}

const SHARE_LIST = Object.entries(SHARES) as [keyof Signals, number][];
const FACTOR_LIST = Object.entries(FACTORS) as [keyof Signals, number][];

/** `known` is the share of the question whose words are in any memory. The rest is missing from each alike. */
function scoreOf(signals: Signals, known: number): number {
  let [match, factor] = [0, 1];
  for (const [name, weight] of SHARE_LIST) match += weight * signals[name];
  for (const [name, weight] of FACTOR_LIST) if (signals[name] !== 0) factor *= weight ** signals[name];
  return Math.tanh((match * factor * Math.max(known, signals.meaning)) / FULL_SCORE);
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

/** How many terms of a row are words of its text. */
function lengthOf(terms: string): number {
  const end = terms.search(/[§¶]/);
  let count = -1;
  for (let at = 0; at >= 0 && at < end; at = terms.indexOf(' ', at + 1)) count++;
  return Math.max(0, count);
}
