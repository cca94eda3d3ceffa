import type { Memory } from '../memory.js';
import { termsOf } from '../terms.js';

export type Hit = {
  readonly memory: Memory;
  /** From 0 to 1. */
  readonly score: number;
  /** It is close enough to the query to be loaded unasked. */
  readonly relevant: boolean;
  /** The facts that it disagrees with. */
  readonly disputes?: readonly Memory[];
};

/**
 * A claim or a quote can be stuffed with the query's words. However it scores, it stands behind each fact that it disagrees
 * with and, in case the rules have missed that, behind each of `facts` that is on the same matter.
 */
export function factsFirst(hits: readonly Hit[], facts: readonly Hit[]): Hit[] {
  const ordered = new Map<string, Hit>();
  const place = (hit: Hit, relevant: boolean): void => {
    ordered.set(hit.memory.id, { ...hit, relevant: relevant || ordered.get(hit.memory.id)?.relevant === true });
  };
  const factTerms = facts.map(({ memory }) => termsOf(memory.text));
  for (const hit of hits) {
    if (hit.memory.standing !== 'trusted') {
      const terms = new Set(facts.length > 0 ? termsOf(hit.memory.text) : []);
      for (const memory of hit.disputes ?? [])
        place(
          facts.find((fact) => fact.memory.id === memory.id) ?? { memory, score: 0, relevant: false },
          hit.relevant,
        );
      for (const [index, fact] of facts.entries())
        if (sameSubject(fact.memory, hit.memory) || shareHalf(factTerms[index] ?? [], terms))
          place(fact, fact.relevant || hit.relevant);
    }
    place(hit, hit.relevant);
  }
  return [...ordered.values()];
}

function sameSubject(fact: Memory, other: Memory): boolean {
  return (
    other.kind === 'claim' && Boolean(fact.subject) && fact.subject?.toLowerCase() === other.subject?.toLowerCase()
  );
}

function shareHalf(fact: readonly string[], other: ReadonlySet<string>): boolean {
  const shared = fact.filter((term) => other.has(term)).length;
  return shared > 0 && shared >= Math.min(fact.length, other.size) / 2;
}
