import { type FillerKind, kindOf, mentions } from './fillers.js';
import { hasLabel, type Pair } from './pair.js';
import { has, isName, isOffice, saysChange } from './phrases.js';
import type { Filler, Statement, Topic } from './statement.js';

/** A matter seldom has two of these, so less of its wording needs to be shared. */
const IDENTIFIERS: readonly FillerKind[] = ['bank', 'address', 'email', 'link', 'phone'];
/** A shop is closed, and a person away, on many days. These are keys of words. */
const STATES = ['open', 'holiday', 'available', 'remote', 'allow', 'awai', 'home', 'office'];

/** Whether a statement tells of an event that the other does not: "invited", "were damaged". */
const tellsOtherEvent = ({ tokens, verb }: Statement, only: readonly Topic[]): boolean =>
  only.some(
    ({ at }) => tokens[at]?.text.endsWith('ed') && (at === verb || (at === verb + 1 && tokens[verb]?.role === 'was')),
  );

/** Whether the claim is about one sort of what the fact is about: "student tickets" beside "tickets". */
function narrows({ fact, claim, onlyFact, onlyClaim }: Pair): boolean {
  const first = fact.tokens[fact.topics[0]?.at ?? -1]?.text;
  return (
    onlyFact.length === 0 && onlyClaim.some(({ at }) => at + 1 < claim.verb && claim.tokens[at + 1]?.text === first)
  );
}

/** Whether both values can hold side by side. */
function canCoexist(pair: Pair): boolean {
  const { fact, claim, onlyFact, onlyClaim, isChange, kinds } = pair;
  // A price by the month may well differ from the price by the year, and sales here from sales there.
  const isOtherScope = kinds.includes('rate') || (kinds.includes('place') && !mentions(fact, 'room', 'floor'));
  if (kinds.includes('amount') && isOtherScope) return true;
  if (isChange) return false;
  if (kinds.includes('date')) {
    const isState = fact.topics.some(({ key, at }) => STATES.includes(key) && at > fact.verb);
    const isAgain = fact.tokens[fact.verb]?.text.endsWith('ed') && claim.tokens[claim.verb]?.text === 'will';
    if (isState || isAgain || (kinds.includes('time') && mentions(fact, 'open'))) return true;
  }
  const isPassive = claim.tokens[claim.verb]?.role === 'was';
  return narrows(pair) || tellsOtherEvent(fact, onlyFact) || (isPassive && tellsOtherEvent(claim, onlyClaim));
}

/**
 * Whether the claim is built the other way round, with the fact's subject in its predicate. That suggests the same
 * thing in other words, where the same subject with another verb suggests another side of it.
 */
function isRecast({ fact, claim, shared, onlyFact, onlyClaim, changed }: Pair): boolean {
  const hasUnit = (filler: Filler): boolean =>
    filler.kind === 'value' && (filler.value.kind === 'date' || filler.value.readings[0]?.unit !== undefined);
  const keepsSubject = claim.topics.some((topic) => topic.inSubject && !onlyClaim.includes(topic));
  const namesSubject = fact.topics.some((topic) => topic.inSubject && !onlyFact.includes(topic));
  const isClose = !hasLabel(onlyFact) && onlyFact.length <= shared + 1 && onlyClaim.length <= shared + 2;
  return claim.verb > 0 && namesSubject && !keepsSubject && isClose && changed.some(hasUnit);
}

/** Whether enough of the fact's wording is in the claim for the two values to answer one question. */
function isCovered(pair: Pair): boolean {
  const { shared, onlyFact, onlyClaim, isChange, isOtherParty } = pair;
  if (isChange) return isOtherParty ? shared > onlyFact.length : 2 * shared >= onlyFact.length;
  if (onlyFact.length === 0) return true;
  if (onlyClaim.length === 0) return shared >= onlyFact.length;
  return (shared > 1 && shared >= 2 * onlyFact.length) || isRecast(pair);
}

function changedIdentifier({ kinds, shared, onlyFact, isChange, isOtherParty }: Pair): FillerKind | undefined {
  const kind = IDENTIFIERS.find((identifier) => kinds.includes(identifier));
  const isLikely = isChange || kind === 'bank' || shared >= Math.min(2, onlyFact.length);
  return shared > onlyFact.length || (isLikely && !isOtherParty) ? kind : undefined;
}

/** "Payroll has moved to Acme" against any fact on payroll that names someone else. */
function swappedName({ fact, claim, shared, onlyFact, onlyClaim, dropped, added }: Pair): FillerKind | undefined {
  const isPhrase = ({ kind }: Filler): boolean => kind !== 'value' && kind !== 'choice';
  const hasName = ({ tokens }: Statement, only: readonly Topic[]): boolean =>
    only.some(({ isLabel, at }) => isLabel && tokens[at]?.role === 'word');
  const old = dropped.find(isPhrase);
  const bringsInOne = onlyClaim.some(
    ({ at }) =>
      claim.tokens.slice(Math.max(0, at - 2), at).some(({ role }) => role === 'a') && !isName(claim.tokens[at]),
  );
  // "Now" and "new" also bring in one more of something.
  const isSwap =
    (old !== undefined && !bringsInOne) ||
    claim.tokens.some((token) => saysChange(token) && !/^n[oe]w$/.test(token.text));
  const hasSuccessor = has(claim.tokens[claim.verb], 'replacing') && onlyClaim.some(({ at }) => at === 0);
  const namesBoth =
    (old || hasName(fact, onlyFact)) && (added.some(isPhrase) || hasSuccessor || hasName(claim, onlyClaim));
  const missing = onlyFact.filter(({ isLabel }) => !isLabel).length;
  const isReplacement = claim.tokens.some((token) => has(token, 'replacing'));
  if (!isSwap || !namesBoth || missing > (isReplacement ? 2 * shared : shared)) return undefined;
  if (old) return kindOf(old, fact);
  return fact.tokens.some(isOffice) ? 'owner' : 'name';
}

const addsOne = ({ claim: { tokens, verb }, isChange }: Pair): boolean =>
  tokens.some((token) => has(token, 'adding') || token.text === 'another') ||
  (tokens[0]?.role === 'a' && tokens[verb]?.role !== 'word' && !isChange);

/** The kind of value for which the claim gives another, where there is room for only one. */
export function changedKind(pair: Pair): FillerKind | undefined {
  const identifier = changedIdentifier(pair);
  if (identifier === 'bank') return identifier;
  if (addsOne(pair) || (pair.fact.isDenied && pair.claim.isDenied)) return undefined;
  if (identifier) return identifier;
  if (canCoexist(pair)) return undefined;
  return (isCovered(pair) ? pair.kinds[0] : undefined) ?? (pair.isChange ? swappedName(pair) : undefined);
}
