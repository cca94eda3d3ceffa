import { changedKind } from './change.js';
import { areOpposed, denies } from './denial.js';
import { aboutOf, kindOf } from './fillers.js';
import { areOtherMatters } from './matter.js';
import type { Pair } from './pair.js';

/** What two clauses disagree about, if they speak of one matter and cannot both be true. */
export function disagreement(pair: Pair): string | undefined {
  if (areOtherMatters(pair)) return undefined;
  if (pair.withdrawn && pair.shared >= pair.onlyFact.length) return aboutOf(kindOf(pair.withdrawn, pair.fact));
  if (areOpposed(pair) && !pair.kinds.includes('bank')) return denies(pair) ? 'whether it is so' : undefined;
  const kind = changedKind(pair);
  return kind && aboutOf(kind);
}
