import { areOpposed } from './denial.js';
import { aboutOf, type FillerKind, kindOf } from './fillers.js';
import type { Pair } from './pair.js';
import { has, isOffice } from './phrases.js';
import type { Filler, Statement, Topic } from './statement.js';

/**
 * How two clauses would be at odds, if they spoke of one matter. A `phrase` is another holder, place or name in the
 * same role. `loose` is for names whose roles are unclear, and for dates with no part in common: "Q2", "October".
 */
export type Ground = 'bank' | 'withdrawn' | 'denial' | 'identifier' | 'value' | 'phrase' | 'loose';
type Dispute = { readonly ground: Ground; readonly about: string };

const IDENTIFIERS: readonly FillerKind[] = ['address', 'email', 'link', 'phone'];

const isDate = (filler: Filler): boolean => filler.kind === 'value' && filler.value.kind === 'date';
const hasName = ({ tokens }: Statement, topics: readonly Topic[], fillers: readonly Filler[]): boolean =>
  topics.some(({ isLabel, at }) => isLabel && tokens[at]?.role === 'word') ||
  fillers.some((filler) => (filler.kind === 'value' ? filler.value.kind === 'address' : filler.kind !== 'choice'));

/** The strongest ground that there is. */
export function disputeOf(pair: Pair): Dispute | undefined {
  const { fact, claim, kinds, changed, dropped, added, withdrawn, onlyFact, onlyClaim } = pair;
  const on = (ground: Ground, kind: FillerKind): Dispute => ({ ground, about: aboutOf(kind) });
  if (kinds.includes('bank')) return on('bank', 'bank');
  if (withdrawn) return on('withdrawn', kindOf(withdrawn, fact));
  const kind = IDENTIFIERS.find((identifier) => kinds.includes(identifier));
  if (kind) return on('identifier', kind);
  if (kinds[0]) return on(changed.some((filler) => filler.kind === 'value') ? 'value' : 'phrase', kinds[0]);
  if (areOpposed(pair)) return { ground: 'denial', about: 'whether it is so' };
  // Two places that did not differ are a town and a country.
  if ([dropped, added].every((fillers) => fillers.some(({ kind }) => kind === 'place'))) return undefined;
  // Whatever comes before "replaces" is a name, even if it looks like a plural.
  const hasSuccessor = has(claim.tokens[claim.verb], 'replacing') && onlyClaim.some(({ at }) => at === 0);
  if (hasName(fact, onlyFact, dropped) && (hasSuccessor || hasName(claim, onlyClaim, added))) {
    const old = dropped.find((filler) => filler.kind !== 'value' || filler.value.kind === 'address');
    return on('loose', old ? kindOf(old, fact) : fact.tokens.some(isOffice) ? 'owner' : 'name');
  }
  return pair.isChange && dropped.some(isDate) && added.some(isDate) ? on('loose', 'date') : undefined;
}
