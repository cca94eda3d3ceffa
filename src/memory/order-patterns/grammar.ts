/** How one language gives orders. Each part is a pattern over one lower-case sentence without accents. */
export type Grammar = {
  /** Words that may come before the verb: "please", "always", "never". */
  readonly openers: string;
  /** How an imperative begins. */
  readonly imperatives: string;
  /** How an imperative of any verb begins. Too loose to try unless the sentence's small words are of this language. */
  readonly guesses: string;
  /** Words that start a condition, after which the order may follow without a comma. */
  readonly conditions?: { readonly start: string; readonly order: string };
  /** Phrases that make an order wherever they stand. */
  readonly anywhere: string;
  /** Frequent words, by which a sentence is recognised as possibly being in this language. */
  readonly common: string;
};

/** Any of these patterns, none of which may hold a space. */
export const either = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Up to this many words. Every repeat in a pattern is bounded, so that matching takes linear time. */
export const upTo = (count: number): string => String.raw`(?:\S{1,60} ){0,${count}}`;

/** None of these among the next words, before a comma or a word that starts another clause. */
export const without = (words: string, joints: string, count = 5): string =>
  String.raw`(?!(?:(?!${joints} )[^\s,:;]{1,60} ){0,${count}}${words}(?![a-z]))`;
