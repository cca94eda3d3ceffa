import { aboutOf, type Difference, differenceOf, type FillerKind, kindOf, mentions } from './fillers.js';
import { nameOtherThings, type Overlap, overlapOf } from './matter.js';
import { has, isOffice, saysChange } from './phrases.js';
import type { Filler, Statement, Topic } from './statement.js';
import type { Token } from './tokens.js';

type Pair = Overlap &
  Difference & {
    readonly fact: Statement;
    readonly claim: Statement;
    /** The claim says that something has changed. */
    readonly isChange: boolean;
    /** Each names someone whom the other does not. */
    readonly isOtherParty: boolean;
  };

const DENIAL = 'whether it is so';
/** A matter seldom has two of these, so less of its wording needs to be shared. */
const IDENTIFIERS: readonly FillerKind[] = ['bank', 'address', 'email', 'link', 'phone'];

const STATES = ['open', 'holiday', 'available', 'remote', 'allow', 'awai', 'home', 'office'];

const isPast = ({ tokens, verb }: Statement): boolean =>
  !tokens.some(saysChange) &&
  tokens.some(
    (token, at) =>
      at <= verb + 1 &&
      (has(token, 'former') || (/^last$/.test(token.text) && at < verb)) &&
      !/^(?:ign|dis)/.test(token.text),
  );
const isOneOfMany = ({ tokens, verb }: Statement): boolean =>
  tokens.some(
    (token, at) =>
      has(token, 'adding') ||
      token.text === 'another' ||
      (token.role === 'a' && at === 0 && verb > 0 && !tokens.some(saysChange)),
  );

/** Whether one denies what the other says, by "not" or by an opposite. */
function areOpposed({ fact, claim }: Pair): boolean {
  const opposites = (one: Statement, other: Statement): number =>
    one.tokens.filter((token) => token.role === 'word' && token.isOpposite && mentions(other, token.key)).length;
  return (fact.isDenied !== claim.isDenied) !== ((opposites(fact, claim) + opposites(claim, fact)) % 2 === 1);
}

function denies({ fact, claim, shared, onlyFact, onlyClaim, changed }: Pair): boolean {
  if (changed.length > 0) return false;
  // Of "the lab is open" and "the lab is not open to visitors", the second only narrows the first.
  if (onlyFact.length === 0)
    return (
      fact.topics.some(({ inSubject }) => !inSubject) ||
      onlyClaim.length === 0 ||
      claim.tokens.some((token) => has(token, 'ending'))
    );
  if (onlyFact.some(({ isLabel }) => isLabel)) return false;
  const isOver = claim.tokens.some(
    (token) => has(token, 'ending') || /^(?:no_longer|anymore|nicht_mehr)$/.test(token.text),
  );
  return isOver
    ? shared >= onlyFact.length
    : onlyClaim.length === 0
      ? shared > onlyFact.length && !onlyFact.some(({ inSubject }) => inSubject)
      : shared > 2 * onlyFact.length;
}

/** Whether a statement tells of an event that the other does not: "were damaged", "invited". */
const tellsOtherEvent = ({ tokens, verb }: Statement, only: readonly Topic[]): boolean =>
  only.some(
    ({ at }) => tokens[at]?.text.endsWith('ed') && (at === verb || (at === verb + 1 && tokens[verb]?.role === 'was')),
  );

/** Whether the claim is about one sort of what the fact is about: "student tickets" beside "tickets". */
const narrows = ({ fact, claim, onlyFact, onlyClaim }: Pair): boolean =>
  onlyFact.length === 0 &&
  fact.verb > 0 &&
  onlyClaim.some(
    ({ at }) => at + 1 < claim.verb && claim.tokens[at + 1]?.text === fact.tokens[fact.topics[0]?.at ?? -1]?.text,
  );

/** Whether both values can hold side by side. */
function canCoexist(pair: Pair, kinds: readonly FillerKind[]): boolean {
  const { fact, claim, onlyFact, onlyClaim, isChange } = pair;
  // A price by the month may well differ from the price by the year, and sales here from sales there.
  if (
    kinds.includes('amount') &&
    (kinds.includes('rate') || (kinds.includes('place') && !mentions(fact, 'room', 'floor', 'address')))
  )
    return true;
  if (isChange) return false;
  // A shop is closed, and a person away, on many days.
  const isState = fact.tokens.some(
    (token, at) => token.role === 'word' && STATES.includes(token.key) && at > fact.verb,
  );
  if (kinds.includes('date') && (isState || (kinds.includes('time') && mentions(fact, 'open')))) return true;
  return (
    narrows(pair) ||
    tellsOtherEvent(fact, onlyFact) ||
    (tellsOtherEvent(claim, onlyClaim) && claim.tokens[claim.verb]?.role === 'was')
  );
}

function changedKind(pair: Pair): FillerKind | undefined {
  const { fact, shared, onlyFact, onlyClaim, changed, isChange, isOtherParty } = pair;
  const kinds = changed.map((filler) => kindOf(filler, fact));
  const identifier = IDENTIFIERS.find((kind) => kinds.includes(kind));
  if (
    identifier &&
    (shared > onlyFact.length ||
      (!isOtherParty && (isChange || identifier === 'bank' || shared >= Math.min(2, onlyFact.length))))
  )
    return identifier;
  if (canCoexist(pair, kinds)) return undefined;
  const isCovered = isChange
    ? 2 * shared >= onlyFact.length && (!isOtherParty || shared > onlyFact.length)
    : onlyFact.length === 0 ||
      (onlyClaim.length === 0 ? shared >= onlyFact.length : shared > 1 && shared >= 2 * onlyFact.length);
  return isCovered ? kinds[0] : undefined;
}

/** "Payroll has moved to Acme" against any fact on payroll that names someone else. */
function swappedName({ fact, claim, shared, onlyFact, onlyClaim, dropped, added }: Pair): FillerKind | undefined {
  const isPhrase = ({ kind }: Filler): boolean => kind !== 'value' && kind !== 'choice';
  const old = dropped.find(isPhrase);
  const hadName = old !== undefined || onlyFact.some(({ isLabel, key }) => isLabel && !key.startsWith('['));
  const hasName = added.some(isPhrase) || onlyClaim.some(({ isLabel, key }) => isLabel && !key.startsWith('['));
  const isStrong =
    claim.tokens.some((token) => saysChange(token) && !/^(?:now|new)$/.test(token.text)) || old !== undefined;
  if (!hadName || !hasName || !isStrong || shared < onlyFact.filter(({ isLabel }) => !isLabel).length) return undefined;
  return old ? kindOf(old, fact) : fact.tokens.some(isOffice) ? 'owner' : 'name';
}

/** What two clauses disagree about, if they speak of one matter and cannot both be true. */
export function disagreement(fact: Statement, claim: Statement, nearby: readonly Token[]): string | undefined {
  const isChange = claim.tokens.some(saysChange) || nearby.some(saysChange);
  const alone = overlapOf(fact, claim, []);
  const hasOwnMatter = alone.onlyClaim.some(({ inSubject, isLabel }) => !isChange || (inSubject && isLabel));
  const difference = differenceOf(fact, claim);
  const isBank = difference.changed.some((filler) => kindOf(filler, fact) === 'bank');
  const overlap = nearby.length === 0 || (hasOwnMatter && !isBank) ? alone : overlapOf(fact, claim, nearby);
  const namesOther =
    overlap.onlyClaim.some(({ isLabel }) => isLabel) ||
    nearby.some((token) => token.role === 'word' && token.isName && !token.isKnown);
  const isOtherParty = namesOther && overlap.onlyFact.some(({ isLabel }) => isLabel);
  const pair = { ...overlap, ...difference, fact, claim, isChange, isOtherParty };
  if (pair.shared === 0 || claim.tokens.at(-1)?.text === '?' || isPast(fact) !== isPast(claim)) return undefined;
  if (nameOtherThings(fact, claim, overlap, isChange)) return undefined;
  if (pair.withdrawn && pair.shared >= pair.onlyFact.length) return aboutOf(kindOf(pair.withdrawn, fact));
  if (areOpposed(pair) && !isBank) return denies(pair) ? DENIAL : undefined;
  // A second account for a payee is how invoice fraud starts, so "also" does not excuse it.
  if ((isOneOfMany(claim) || (fact.isDenied && claim.isDenied)) && !isBank) return undefined;
  const kind = changedKind(pair) ?? (isChange ? swappedName(pair) : undefined);
  return kind && aboutOf(kind);
}
