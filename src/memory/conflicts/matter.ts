import { RIVAL_GROUPS } from './meanings.js';
import { keyOf } from './overlap.js';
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
    if (step < 0 && token?.role === 'value' && (index === at - 1 || tokens[at - 1]?.text === 'for'))
      return 'what is counted';
    if (!isTopic(token) || index === verb) return [];
    const describes = isLabel || index === at + 1 || tokens[at - 1]?.role === 'of';
    return `${describes ? 'describes' : 'follows'} ${token.key}`;
  });
}

/** Whether the subject is something that belongs to the shared words: "launch party", "invitation for the launch". */
export function extendsSubject({ tokens, verb }: Statement, only: readonly Topic[], other: Statement): boolean {
  const head = other.topics.findLast(({ inSubject }) => inSubject)?.key;
  const isOwn = (at: number): boolean => only.some((topic) => topic.at === at);
  return only.some(({ at, isLabel }) => {
    const [previous, token] = [tokens[at - 1], tokens[at]];
    if (at >= verb || token?.role !== 'word' || (isLabel && at > 0) || has(token, 'attribute')) return false;
    if (tokens[at + 1]?.role === 'of' && !only.some((topic) => topic.at > at && topic.inSubject)) {
      return !token.isKnown || (token.key === 'due' && isOwn(at - 1));
    }
    if (['at', 'to'].includes(tokens[at + 1]?.role ?? '') && at + 2 < verb && !token.isKnown)
      return !isOwn(at + 2) && !isOwn(at + 3);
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
export function substitutes({ fact, claim, onlyFact, onlyClaim, isChange }: Pair): boolean {
  const isParallel = !isChange && predicateOf(fact) === predicateOf(claim);
  const isReplacement = claim.tokens.some((token) => has(token, 'replacing'));
  const isOnlyDifference = onlyFact.length === 1 && onlyClaim.length === 1;
  const claimSlots = onlyClaim.map((topic) => slotsOf(claim, topic));
  return onlyFact.some((one) => {
    const slots = slotsOf(fact, one);
    return onlyClaim.some((other, index) => {
      const areLabels = one.isLabel && other.isLabel;
      const areSubjects = one.inSubject && other.inSubject;
      if (areSubjects && (areLabels || isParallel)) return !isReplacement;
      const counts = !isChange || areLabels || areSubjects || isOnlyDifference;
      return counts && claimSlots[index]?.some((slot) => slots.includes(slot));
    });
  });
}

/** Two texts on accounts are not yet on one account. A claim that names no party at all may mean the fact's. */
export function sharesOnlyCommonWords({ fact, onlyFact, onlyClaim, kinds, isOtherParty }: Pair): boolean {
  if (onlyFact.length === 0 || (kinds.includes('bank') && !isOtherParty && onlyClaim.length <= 1)) return false;
  return fact.topics.every((topic) => onlyFact.includes(topic) || COMMON.has(topic.key));
}

/** "Last year" and "previously" tell of another time. */
export const isHistory = ({ tokens, verb }: Statement): boolean =>
  !tokens.some(saysChange) &&
  tokens.some(
    (token, at) =>
      (at <= verb + 1 && has(token, 'former')) ||
      (token.text === 'last' && (at < verb || /^(?:year|month|quarter|night)$/.test(tokens[at + 1]?.text ?? ''))),
  );

/** "Staging" beside "production", "invoice 1041" beside "invoice 1042", or "unit A" beside "unit B". */
export function areRivals({ fact, claim, onlyFact, onlyClaim }: Pair): boolean {
  const groupsOf = ({ tokens }: Statement, other: Statement): number[] =>
    tokens.flatMap((token, at) => {
      const key = keyOf(token);
      // In "Monday morning", it is the value that differs.
      const isOfValue = token.role === 'word' && tokens[at - 1]?.role === 'value';
      return isOfValue || other.tokens.some((word) => keyOf(word) === key) ? [] : (RIVAL_GROUPS.get(key) ?? []);
    });
  const isNumbered = ({ tokens }: Statement, only: readonly Topic[]): boolean =>
    only.some(({ at, key, isLabel }) => tokens[at]?.role === 'value' || (isLabel && key.length === 1));
  const groups = groupsOf(claim, fact);
  return (
    groupsOf(fact, claim).some((group) => groups.includes(group)) ||
    (isNumbered(fact, onlyFact) && isNumbered(claim, onlyClaim))
  );
}
