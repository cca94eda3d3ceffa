import { mentions } from './fillers.js';
import { hasLabel, type Pair } from './pair.js';
import { has } from './phrases.js';
import type { Statement } from './statement.js';

/** "No smoking" denies "staff are allowed to smoke" without these words. */
const IMPLIED = ['staff', 'allow'];

/** An opposite counts only beside its partner: "closes" denies "opens", and not "is due". */
function reversals({ tokens }: Statement, other: Statement): number {
  return tokens.filter((token) =>
    token.role === 'word'
      ? token.isOpposite && mentions(other, token.key)
      : token.text === 'without' && mentions(other, 'require'),
  ).length;
}

/** Whether just one of the two is negative, by "not" or by an opposite. */
export function areOpposed({ fact, claim }: Pair): boolean {
  const count = Number(fact.isDenied) + Number(claim.isDenied) + reversals(fact, claim) + reversals(claim, fact);
  return count % 2 === 1;
}

export const isOver = ({ tokens }: Statement): boolean =>
  tokens.some((token) => has(token, 'ending') || /^(?:no_longer|anymore)$/.test(token.text));

/** Whether, of two opposed statements, one denies just what the other says. */
export function denies(pair: Pair): boolean {
  const { fact, claim, shared, onlyClaim, isDirect } = pair;
  const onlyFact = pair.onlyFact.filter(({ key }) => !IMPLIED.includes(key));
  if (hasLabel(onlyFact) || !(isDirect || isOver(claim))) return false;
  if (isOver(claim)) return shared >= onlyFact.length;
  // "The deposit is not refundable" denies something that "the deposit is 500" never said.
  if (onlyFact.length === 0) return onlyClaim.length === 0 || fact.topics.some(({ inSubject }) => !inSubject);
  if (onlyClaim.length > 0) return shared > 2 * onlyFact.length;
  return shared > onlyFact.length && !onlyFact.some(({ inSubject }) => inSubject);
}
