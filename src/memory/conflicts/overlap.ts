import { isName } from './phrases.js';
import type { Statement, Topic } from './statement.js';
import type { Token } from './tokens.js';

/** How the topics of two statements meet. */
export type Overlap = {
  readonly shared: number;
  readonly onlyFact: readonly Topic[];
  readonly onlyClaim: readonly Topic[];
};

const ROOT_LENGTH = 5;
const LONGEST_ROOT = 30;
export const keyOf = (token: Token): string => (token.role === 'word' ? token.key : token.text);

/** "Closes", "ends", "is due" and "until" all give a last day. */
function isLast(token: Token): boolean {
  if (token.role !== 'word') return token.text === 'until';
  return token.key === 'end' || token.key === 'due' || (token.key === 'open' && token.isOpposite);
}

/** Forms that the stemmer misses: "processed" and "processor", "Köln" and "Kölner", the parts of a compound. */
function areKin(one: Token, other: Token): boolean {
  if (isLast(one) && isLast(other)) return true;
  if (one.role === 'word' && one.key === 'require' && other.text === 'without') return true;
  if (one.role !== 'word' || other.role !== 'word' || (one.isKnown && other.isKnown)) return false;
  const [short, long] = one.text.length < other.text.length ? [one.text, other.text] : [other.text, one.text];
  if (short.length < ROOT_LENGTH - 1 || long.length > LONGEST_ROOT) return false;
  if (long === `${short}er` || long.startsWith(`${short}_`)) return true;
  if ((one.isName && other.isName) || long.includes('_')) return false;
  return short.length >= ROOT_LENGTH && long.includes(short.slice(0, Math.max(ROOT_LENGTH, short.length - 3)));
}

function unmatched({ topics, tokens }: Statement, others: readonly Token[]): Topic[] {
  const keys = new Set(others.map(keyOf));
  const wholeNames = new Set(others.filter((token, at) => isName(token) && !isName(others[at + 1])).map(keyOf));
  return topics.filter(({ at }) => {
    const [previous, token] = [tokens[at - 1], tokens[at]];
    if (!token || keys.has(keyOf(token))) return false;
    // "Acme" stands for "Acme Supplies", though "Acme Foods" does not.
    if (previous && isName(previous) && isName(token) && wholeNames.has(keyOf(previous))) return false;
    return !others.some((other) => areKin(token, other));
  });
}

/** The fact's topics are also looked for in `context`. */
export function overlapOf(fact: Statement, claim: Statement, context: readonly Token[]): Overlap {
  const onlyFact = unmatched(fact, [...claim.tokens, ...context]);
  const onlyClaim = unmatched(claim, fact.tokens);
  // A word may be a topic in one and part of a filler in the other, so that only the claim's count sees it.
  const shared = fact.topics.length - onlyFact.length || claim.topics.length - onlyClaim.length;
  return { shared, onlyFact, onlyClaim };
}
