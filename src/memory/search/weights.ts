// Fitted to the questions of five LoCoMo conversations, and rounded. Each signal is one that any chat has.

/** These add up to how well a memory matches. All but the last few are shares of the question's words. */
const SHARES = {
  /** In its own text, counting for less in a long one. */
  own: 1,
  /** The same, squared: all of the words are worth more than twice half of them. */
  whole: 0.3,
  /** Side by side, as in the question. */
  phrase: 0.3,
  /** In a form that begins alike. */
  akin: 0.55,
  /** A speaker's name, in its text. */
  mentioned: 1,
  // Missing from it, and found in the messages around it.
  before: 0.55,
  after: 0.5,
  twoAfter: 0.4,
  near: 0.2,
  conversation: 0.15,
  /** In the question that it answers. */
  answer: 0.5,
  /** Said by somebody whom the question names. */
  spoke: 0.25,
  /** Said when the question says. */
  dated: 0.2,
};

/** These add to it when there is an embedding model. */
const MEANINGS = { meaning: 1, meaningOfQuestion: 1, meaningAfter: 0.45, meaningOfConversation: 0.95 };

/** These multiply it. */
const FACTORS = {
  /** Said by the first whom the question names. */
  namedFirst: 1.25,
  inPeriod: 1.9,
  /** Said in the week after, when people tell of things. */
  afterPeriod: 1.2,
  /** It has a time in it, and the question asks for one. */
  tellsWhen: 1.5,
  specific: 1.15,
  asks: 0.9,
  /** The named speaker speaks of themselves. */
  aboutSelf: 1.1,
};

export type Signals = Readonly<Record<keyof typeof SHARES | keyof typeof MEANINGS | keyof typeof FACTORS, number>>;

const listOf = (weights: Partial<Signals>) => Object.entries(weights) as [keyof Signals, number][];
const [SHARE_LIST, MEANING_LIST, FACTOR_LIST] = [listOf(SHARES), listOf(MEANINGS), listOf(FACTORS)];

/** From 0 to 1, and nearly in proportion to the match, so that half a score means half as good a match. */
export function scoreOf(signals: Signals, known: number, hasMeaning: boolean): number {
  let [words, meaning, factor] = [0, 0, 1];
  for (const [name, weight] of SHARE_LIST) words += weight * signals[name];
  for (const [name, weight] of MEANING_LIST) meaning += weight * signals[name];
  for (const [name, weight] of FACTOR_LIST) if (signals[name] !== 0) factor *= weight;
  // A question whose words are mostly unknown lowers the words' part of every score alike.
  return Math.tanh(((words * known + meaning) * factor) / (hasMeaning ? 3.5 : 2));
}
