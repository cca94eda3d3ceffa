import { RIVAL_GROUPS } from './meanings.js';
import { has, isName, isTopic } from './phrases.js';
import type { Statement, Topic } from './statement.js';
import type { Token } from './tokens.js';

/** How the topics of two statements meet. */
export type Overlap = {
  readonly shared: number;
  readonly onlyFact: readonly Topic[];
  readonly onlyClaim: readonly Topic[];
};

const ROOT_LENGTH = 5;
const keyOf = (token: Token): string => (token.role === 'word' ? token.key : token.text);
/** "Closes", "ends" and "is due" all give a last day. */
const isLast = (token: Token | undefined): boolean =>
  token?.role === 'word' && (token.key === 'end' || token.key === 'due' || (token.key === 'open' && token.isOpposite));

/** Forms that the stemmer misses: "processed" and "processor", or the parts of a German compound. */
function areKin(one: Token | undefined, other: Token): boolean {
  if (one?.role !== 'word' || other.role !== 'word' || one.text.includes('_')) return false;
  if (one.isName && other.isName) return other.text === `${one.text}er` || one.text === `${other.text}er`;
  if (isLast(one) && isLast(other)) return true;
  const [short, long] = one.text.length < other.text.length ? [one, other] : [other, one];
  const root = short.text.slice(0, Math.max(ROOT_LENGTH, short.text.length - 3));
  return root.length >= ROOT_LENGTH && !(short.isKnown && long.isKnown) && long.text.includes(root);
}

function unmatched({ topics, tokens }: Statement, others: readonly Token[]): Topic[] {
  const keys = new Set(others.map(keyOf));
  const isFound = (at: number): boolean => {
    const token = tokens[at];
    return token !== undefined && (keys.has(keyOf(token)) || others.some((other) => areKin(token, other)));
  };
  // "Acme" stands for "Acme Supplies", though "Supplies" does not.
  const isShortened = (at: number): boolean =>
    isName(tokens[at]) &&
    isName(tokens[at - 1]) &&
    isFound(at - 1) &&
    !others.some(
      (other, index) => isName(other) && keyOf(other) === keyOf(tokens[at - 1] ?? other) && isName(others[index + 1]),
    );
  return topics.filter(({ at }) => !isFound(at) && !isShortened(at));
}

/** `context` holds the claim's nearby clauses, which may name what this one only points at. */
export function overlapOf(fact: Statement, claim: Statement, context: readonly Token[]): Overlap {
  const onlyFact = unmatched(fact, [...claim.tokens, ...context]);
  return { shared: fact.topics.length - onlyFact.length, onlyFact, onlyClaim: unmatched(claim, fact.tokens) };
}

/** The words that a topic describes or belongs to: "review" for "design" in "design review" or "review of design". */
function neighbours({ tokens, verb }: Statement, { at, isLabel }: Topic): string[] {
  if (at === verb) return [];
  return [-1, 1].flatMap((step) => {
    let index = at + step;
    const isSkipped = (token?: Token): boolean =>
      ['of', 'the', 'owning'].includes(token?.role ?? '') ||
      (isLabel && (token?.role === 'at' || (isName(token) && !(token?.role === 'word' && token.isKnown))));
    while (isSkipped(tokens[index])) index += step;
    const token = tokens[index];
    if (token?.role === 'at' && step === -1 && !isLabel) return `${token.text} ${tokens[index - 1]?.text}`;
    if (token?.role === 'value' && step === -1 && index === at - 1) return '#';
    return isTopic(token) && index !== verb
      ? isLabel
        ? token.key
        : `${token.key}${index === at + 1 || tokens[at - 1]?.role === 'of' ? '' : '>'}`
      : [];
  });
}

/** Whether the subject goes on after the shared words, as "launch party" does after "launch". */
function extendsSubject({ tokens, verb }: Statement, only: readonly Topic[]): boolean {
  return only.some(({ at, isLabel }) => {
    const [previous, token] = [tokens[at - 1], tokens[at]];
    const isHead = at < verb && (at === verb - 1 || tokens[at + 1]?.role === 'of');
    const isShared = isTopic(previous) && !previous.isName && !only.some((topic) => topic.at === at - 1);
    const isOwner = tokens[at + 1]?.role === 'of' && !only.some((topic) => topic.at > at && topic.inSubject);
    const isOtherNoun =
      token?.role === 'word' && (!token.isKnown || token.key === 'due') && !isLabel && !has(token, 'attribute');
    return (
      isHead &&
      isOtherNoun &&
      ((isShared && token.key !== 'due') || (isOwner && only.some((topic) => topic.at === at - 1)))
    );
  });
}

/** The words after the subject, without values. Two statements with the same ones differ only in their subjects. */
const predicateOf = ({ tokens, verb }: Statement): string =>
  tokens
    .slice(Math.max(verb, 0))
    .filter(isTopic)
    .flatMap((token) => (token.isName ? [] : token.key))
    .join(' ');

/**
 * Whether each statement has a word of its own in the same place, so that they speak of different things. Where the
 * claim announces a change, it is worded freely, and only names and plain contrasts count.
 */
export function nameOtherThings(fact: Statement, claim: Statement, overlap: Overlap, isChange: boolean): boolean {
  const { onlyFact, onlyClaim } = overlap;
  const isExtended = (statement: Statement, only: readonly Topic[], rest: readonly Topic[]): boolean =>
    extendsSubject(statement, only) && (!isChange || (rest.length === 0 && statement === claim && only.length === 1));
  if (isExtended(fact, onlyFact, onlyClaim) || isExtended(claim, onlyClaim, onlyFact)) return true;
  const isParallel = predicateOf(fact) === predicateOf(claim);
  const isReplacement = claim.tokens.some((token) => has(token, 'replacing'));
  const besideClaim = onlyClaim.map((topic) => neighbours(claim, topic));
  return onlyFact.some((one) => {
    const beside = neighbours(fact, one);
    return onlyClaim.some((other, index) => {
      if (RIVAL_GROUPS.has(one.key) && RIVAL_GROUPS.get(one.key) === RIVAL_GROUPS.get(other.key)) return true;
      const areLabels = one.isLabel && other.isLabel;
      if (fact.tokens[one.at]?.role === 'value' && claim.tokens[other.at]?.role === 'value') return true;
      if (one.inSubject && other.inSubject && (areLabels || (isParallel && !isChange))) return !isReplacement;
      return (
        (areLabels ||
          !isChange ||
          (one.inSubject === other.inSubject && onlyFact.length + onlyClaim.length === 2) ||
          (one.inSubject && other.inSubject)) &&
        besideClaim[index]?.some((key) => beside.includes(key))
      );
    });
  });
}
