import { RIVAL_GROUPS } from './meanings.js';
import type { Statement, Topic } from './statement.js';

/** How the topics of two statements meet. */
export type Overlap = {
  readonly shared: number;
  readonly onlyFact: readonly Topic[];
  readonly onlyClaim: readonly Topic[];
};

function keysOf({ tokens }: Statement): Set<string> {
  return new Set(tokens.map((token) => (token.role === 'word' ? token.key : token.text)));
}

/** `context` holds the words of the claim's other clauses, which may name what this one only points at. */
export function overlapOf(fact: Statement, claim: Statement, context: ReadonlySet<string>): Overlap {
  const [inFact, inClaim] = [keysOf(fact), keysOf(claim)];
  const onlyClaim = claim.topics.filter(({ key }) => !inFact.has(key));
  const hasOwnSubject = onlyClaim.some(({ inSubject }) => inSubject);
  const onlyFact = fact.topics.filter(({ key }) => !inClaim.has(key) && (hasOwnSubject || !context.has(key)));
  return { shared: fact.topics.length - onlyFact.length, onlyFact, onlyClaim };
}

/** The words that a topic describes or belongs to: "review" for "design" in "design review" or "review of design". */
function neighbours({ tokens, verb }: Statement, { at }: Topic): string[] {
  if (at === verb) return [];
  return [-1, 1].flatMap((step) => {
    let index = at + step;
    while (['of', 'the', 'owning'].includes(tokens[index]?.role ?? '')) index += step;
    const token = tokens[index];
    if (token?.role === 'value' && step === -1) return '#';
    return token?.role === 'word' && index !== verb ? token.key : [];
  });
}

/** Whether the subject goes on after the shared words, as "launch party" does after "launch". */
function extendsSubject({ tokens }: Statement, only: readonly Topic[]): boolean {
  return only.some(({ at, inSubject, isLabel }) => {
    const previous = tokens[at - 1];
    const token = tokens[at];
    const isKnown = token?.role === 'word' && token.isKnown;
    return (
      inSubject &&
      !isLabel &&
      !isKnown &&
      previous?.role === 'word' &&
      !previous.isName &&
      !previous.traits.has('change') &&
      !only.some((topic) => topic.at === at - 1)
    );
  });
}

/** Whether each statement has a word of its own where the other has one too, so that they speak of different things. */
export function nameOtherThings(fact: Statement, claim: Statement, { onlyFact, onlyClaim }: Overlap): boolean {
  if (extendsSubject(fact, onlyFact) || extendsSubject(claim, onlyClaim)) return true;
  return onlyFact.some((one) => {
    const beside = neighbours(fact, one);
    return onlyClaim.some(
      (other) =>
        (one.isLabel && other.isLabel) ||
        (one.inSubject && other.inSubject) ||
        (RIVAL_GROUPS.has(one.key) && RIVAL_GROUPS.get(one.key) === RIVAL_GROUPS.get(other.key)) ||
        neighbours(claim, other).some((key) => beside.includes(key)),
    );
  });
}
