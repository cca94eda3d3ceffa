import type { Ground } from './dispute.js';

// Two clauses conflict when their ground's weight and their signals' weights add up to more than 0. The weights are
// log odds from a logistic regression with the sign of each fixed beforehand. It was fitted to model-labelled pairs:
// `conflicts.tune.jsonl` and `conflicts.more.jsonl` in `bench/sets`, and some that are not kept: harder pairs, small
// talk, and facts beside the claims of other pairs. So only the held half says how well they do on unseen text.

/**
 * Each is 0.4 below its fit, which trades a few catches for fewer false alarms. But `bank` is 0.7 above, because a
 * missed change of bank details costs far more than a look at a harmless one.
 */
export const GROUNDS: Readonly<Record<Ground, number>> = {
  bank: -4,
  identifier: -1.6,
  withdrawn: -2,
  value: -3.6,
  phrase: -4.1,
  denial: -4.7,
  loose: -4.9,
};

export const WEIGHTS = {
  // Is it one matter?
  sharedWords: 3, // Topic words in both, up to four
  sharedThree: 1,
  factCovered: 1.4, // The share of the fact's topics that the claim has
  claimCovered: 1.7,
  sameWords: 1, // Neither has a topic of its own
  recast: 0.9, // The fact's subject is in the claim's predicate
  onlyCommonWords: -2.7, // All they share is "pay", "start" or the like
  substituted: -3.1, // "The design review", "the budget review"
  rivals: -3.1, // "Staging", "production"
  otherParty: -0.9, // Each names someone whom the other does not
  extendedSubject: -1.4, // "The launch", "the launch party"
  aboutSpeaker: -2.7, // "I" or "someone", as in small talk
  otherTime: -2.1, // "Last year"

  // Is it news?
  change: 1.6,
  plainChange: 0.6, // By more than "now" or "new"
  replacement: 0.9, // "Took over"

  // Is there room for both answers?
  onlyOne: 2.5, // "The only", "all"
  sameUnit: 0.6,
  oneMore: -4.2, // "Also", "another"
  event: -2.3, // Either tells of something that happened
  twoEvents: -1.9,
  recurring: -3.3, // "Closed on Monday", and on Tuesday
  possible: -1.2, // Both say "can"
  otherScope: -4.2, // By the month, by the year
  otherUnit: -3.1, // Only one of the amounts has a unit
  moreValues: -0.8, // The claim has other values besides
  deniedToo: -2.7, // "Not on Monday" leaves Tuesday open
  otherEnd: -2.9, // "Opens at 9", "closes at 5"

  // For a denial
  deniesJustThat: 1.5,
  over: 0.7, // "No longer", "cancelled"
  deniesDetail: -1.3, // It brings in a value that the fact lacks

  // For bank details
  sameParty: 1.6,
  otherBankField: -4.3, // A sort code, an account number
} as const;

export type Signal = keyof typeof WEIGHTS;
export const SIGNALS = Object.keys(WEIGHTS) as Signal[];
