import type { Question, Wanted } from './question.js';

/** How many of the readable memories hold a wanted word, and how many were said by somebody of that name. */
export type Counts = { readonly inText: number; readonly asSpeaker: number };

/** Among few memories no word is known to be common, so they count as part of this many more. */
const UNSEEN = 30;
const STEEPNESS = 1.4;
const FRAMING_WEIGHT = 0.4;
/** Words that begin alike for this long are mostly akin, where the stemmer has kept them apart. */
const AKIN = { least: 4, most: 5 };

/** A rare word tells more than a common one. */
export function weightOfWord(wanted: Wanted | undefined, counts: Counts | undefined, size: number): number {
  const holders = Math.max(1, (counts?.inText ?? 0) + (counts?.asSpeaker ?? 0));
  const rarity = Math.log(1 + (Math.max(size, holders) + UNSEEN) / holders) ** STEEPNESS;
  return wanted?.isFraming || wanted?.isDate ? rarity * FRAMING_WEIGHT : rarity;
}

/** How much of a question some of its words make up. A set of them is a mask, with a bit for each. */
export class Coverage {
  /** The words that are somebody's name. */
  readonly names: number;
  /** The share of the question whose words are in any memory. */
  readonly known: number;
  readonly #weights: number[];
  readonly #knownWeight: number;
  readonly #wholeWeight: number;
  readonly #needles: Record<'word' | 'phrase' | 'akin' | 'speaker', (string | undefined)[]>;

  constructor({ wanted }: Question, counts: readonly Counts[], size: number) {
    const maskOf = (test: (one: Wanted, counted?: Counts) => unknown): number =>
      wanted.reduce((mask, one, index) => (test(one, counts[index]) ? mask | (1 << index) : mask), 0);
    this.#weights = wanted.map((one, index) => weightOfWord(one, counts[index], size));
    this.names = maskOf((_, counted) => counted?.asSpeaker);
    this.#wholeWeight = this.#weightOf(maskOf(({ isDate }) => !isDate) || maskOf(() => true));
    this.#knownWeight = this.#weightOf(maskOf((_, counted) => counted?.inText) | this.names) || this.#wholeWeight;
    this.known = Math.min(1, this.#knownWeight / this.#wholeWeight);
    this.#needles = {
      word: wanted.map(({ term }) => ` ${term} `),
      phrase: wanted.map(({ term }, index) => wanted[index + 1] && ` ${term} ${wanted[index + 1]?.term} `),
      akin: wanted.map(({ term }) =>
        term.length >= AKIN.least && !/\d/.test(term) ? ` ${term.slice(0, AKIN.most)}` : undefined,
      ),
      speaker: wanted.map(({ speaker }) => `${speaker} `),
    };
  }

  /** Those of the words in `among` that stand in the terms: as they are, before the next word, in a form akin, or as the speaker. */
  find(how: 'word' | 'phrase' | 'akin' | 'speaker', terms: string, among = -1): number {
    const needles = this.#needles[how];
    let mask = 0;
    for (let index = 0; index < needles.length; index++) {
      const needle = needles[index];
      if (among & (1 << index) && needle !== undefined && terms.includes(needle)) mask |= 1 << index;
    }
    return mask;
  }

  /** Of the words that some memory holds. The others are missing from each alike, and so say nothing of their order. */
  ofKnown(mask: number): number {
    return this.#weightOf(mask) / this.#knownWeight;
  }

  ofWhole(mask: number): number {
    return Math.min(1, this.#weightOf(mask) / this.#wholeWeight);
  }

  #weightOf(mask: number): number {
    let sum = 0;
    for (let bits = mask; bits !== 0; bits &= bits - 1) sum += this.#weights[31 - Math.clz32(bits & -bits)] ?? 0;
    return sum;
  }
}
