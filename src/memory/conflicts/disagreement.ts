import { disputeOf } from './dispute.js';
import type { Pair } from './pair.js';
import { signalsOf } from './signals.js';
import { GROUNDS, SIGNALS, WEIGHTS } from './weights.js';

/** What two clauses disagree about, if they speak of one matter and cannot both be true. */
export function disagreement(pair: Pair): string | undefined {
  const dispute = pair.shared > 0 ? disputeOf(pair) : undefined;
  if (!dispute) return undefined;
  // A question asserts nothing, but it does not excuse changed bank details, which are how invoice fraud starts.
  if (pair.claim.tokens.at(-1)?.text === '?' && dispute.ground !== 'bank') return undefined;
  const signals = signalsOf(pair, dispute.ground);
  const score = SIGNALS.reduce((sum, signal) => sum + WEIGHTS[signal] * Number(signals[signal] ?? 0), 0);
  return GROUNDS[dispute.ground] + score > 0 ? dispute.about : undefined;
}
