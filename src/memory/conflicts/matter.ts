import { RIVAL_GROUPS } from './meanings.js';
import type { Pair } from './pair.js';
import { has, isTopic, saysChange } from './phrases.js';
import type { Statement, Topic } from './statement.js';
import type { Token } from './tokens.js';

/** Keys of words that say what is told of a matter, and not which matter it is. */
const COMMON = new Set('bank pay own start end due price open staff require allow use send limit last'.split(' '));
const JOINERS = new Set(['of', 'the', 'owning']);

/** The place that a topic fills: before "review", for "design" in both "design review" and "review of design". */
function slotsOf({ tokens, verb }: Statement, { at, isLabel }: Topic): string[] {
  if (at === verb) return [];
  const isSkipped = (token: Token | undefined): boolean =>
    JOINERS.has(token?.role ?? '') ||
    (isLabel && (token?.role === 'at' || (token?.role === 'word' && token.isName && !token.isKnown)));
  return [-1, 1].flatMap((step) => {
    let index = at + step;
    while (isSkipped(tokens[index])) index += step;
    const token = tokens[index];
    if (step < 0 && token?.role === 'at') return `${tokens[index - 1]?.text} ${token.text}`;
    if (index === at - 1 && token?.role === 'value') return 'what is counted';
    if (!isTopic(token) || index === verb) return [];
    const describes = isLabel || index === at + 1 || tokens[at - 1]?.role === 'of';
    return `${describes ? 'describes' : 'follows'} ${token.key}`;
  });
}

/** Whether the subject is something that belongs to the shared words: "launch party", "invitation for the launch". */
function extendsSubject({ tokens, verb }: Statement, only: readonly Topic[], other: Statement): boolean {
  const head = other.topics.findLast(({ inSubject }) => inSubject)?.key;
  const isOwn = (at: number): boolean => only.some((topic) => topic.at === at);
  return only.some(({ at, isLabel }) => {
    const [previous, token] = [tokens[at - 1], tokens[at]];
    if (at >= verb || token?.role !== 'word' || (isLabel && at > 0) || has(token, 'attribute')) return false;
    if (tokens[at + 1]?.role === 'of' && !only.some((topic) => topic.at > at && topic.inSubject)) {
      return !token.isKnown || (token.key === 'due' && isOwn(at - 1));
    }
    if (at === 0 && token.text.endsWith('ing') && tokens[1]?.role === 'the') return true;
    const isHead = at === verb - 1 || tokens[at + 1]?.role === 'of';
    return isHead && !token.isKnown && isTopic(previous) && !previous.isName && previous.key === head;
  });
}

/** Two statements with the same predicate, but for its names and values, differ only in their subjects. */
const predicateOf = ({ tokens, verb }: Statement): string =>
  tokens
    .slice(Math.max(verb, 0))
    .filter(isTopic)
    .flatMap((token) => (token.isName ? [] : token.key))
    .join(' ');

/** Whether each has a word of its own in the same place. News of a change is worded freely, so there less counts. */
function substitutes({ fact, claim, onlyFact, onlyClaim, isChange }: Pair): boolean {
  const isParallel = !isChange && predicateOf(fact) === predicateOf(claim);
  const isReplacement = claim.tokens.some((token) => has(token, 'replacing'));
  const isOnlyDifference = onlyFact.length === 1 && onlyClaim.length === 1;
  const claimSlots = onlyClaim.map((topic) => slotsOf(claim, topic));
  return onlyFact.some((one) => {
    const slots = slotsOf(fact, one);
    const rivals = RIVAL_GROUPS.get(one.key);
    return onlyClaim.some((other, index) => {
      if (rivals !== undefined && rivals === RIVAL_GROUPS.get(other.key)) return true;
      if (fact.tokens[one.at]?.role === 'value' && claim.tokens[other.at]?.role === 'value') return true;
      const areLabels = one.isLabel && other.isLabel;
      const areSubjects = one.inSubject && other.inSubject;
      if (areSubjects && (areLabels || isParallel)) return !isReplacement;
      const counts = !isChange || areLabels || areSubjects || isOnlyDifference;
      return counts && claimSlots[index]?.some((slot) => slots.includes(slot));
    });
  });
}

/** Two texts on accounts are not yet on one account. A claim that names no party at all may mean the fact's. */
function sharesOnlyCommonWords({ fact, onlyFact, onlyClaim, kinds, isOtherParty }: Pair): boolean {
  if (onlyFact.length === 0 || (kinds.includes('bank') && !isOtherParty && onlyClaim.length <= 1)) return false;
  return fact.topics.every((topic) => onlyFact.includes(topic) || COMMON.has(topic.key));
}

const isHistory = ({ tokens, verb }: Statement): boolean =>
  !tokens.some(saysChange) &&
  tokens.some((token, at) => (at <= verb + 1 && has(token, 'former')) || (at < verb && token.text === 'last'));

/** Whether the two speak of different things or of different times, whatever they say of them. */
export function areOtherMatters(pair: Pair): boolean {
  const { fact, claim, shared, onlyFact, onlyClaim, isChange, kinds } = pair;
  if (shared === 0 || sharesOnlyCommonWords(pair) || substitutes(pair)) return true;
  // Changed bank details are how invoice fraud starts, so no turn of phrase excuses them.
  if (kinds.includes('bank')) return false;
  if (claim.tokens.at(-1)?.text === '?' || isHistory(fact) !== isHistory(claim)) return true;
  if (isChange) return onlyFact.length === 0 && onlyClaim.length === 1 && extendsSubject(claim, onlyClaim, fact);
  return extendsSubject(fact, onlyFact, claim) || extendsSubject(claim, onlyClaim, fact);
}
