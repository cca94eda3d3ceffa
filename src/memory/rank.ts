import type { Memory } from './memory.js';

export type Candidate = { readonly memory: Memory; readonly terms: readonly string[] };

export type Hit = {
  readonly memory: Memory;
  /** From 0 to 1. */
  readonly score: number;
  /** It is close enough to the query to be loaded unasked. */
  readonly relevant: boolean;
};

const UNVERIFIED_WEIGHT = 0.5;
const RELEVANT_SHARE = 0.25;
const USUAL_LENGTH = 12;

/**
 * Best first. A score is the share of the query that a memory covers, with rare terms counting for more and long texts
 * for a little less. Standing is applied last, so an unverified memory scores exactly half of what it would as a fact.
 */
export function rank(query: readonly string[], candidates: readonly Candidate[]): Hit[] {
  const sets = candidates.map(({ terms }) => new Set(terms));
  const weights = query.map((term) => {
    const holders = sets.reduce((sum, set) => sum + Number(set.has(term)), 0);
    return 1 / Math.sqrt(1 + Math.log(Math.max(1, holders)));
  });
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  const hits = candidates.map(({ memory, terms }, index) => {
    const set = sets[index] ?? new Set<string>();
    const matched = weights.filter((_, position) => set.has(query[position] ?? ''));
    const share = matched.reduce((sum, weight) => sum + weight, 0) / whole;
    const brevity = 0.8 + (0.2 * USUAL_LENGTH) / (USUAL_LENGTH + terms.length);
    const score = share * brevity * (memory.standing === 'trusted' ? 1 : UNVERIFIED_WEIGHT);
    // In a long request two shared words are chance, unless they are much of the memory.
    const relevant = share >= RELEVANT_SHARE || (matched.length >= 2 && matched.length / set.size >= RELEVANT_SHARE);
    return { memory, score, relevant, set };
  });
  hits.sort((a, b) => b.score - a.score || b.memory.createdAt - a.memory.createdAt);
  return factsFirst(hits).map(({ memory, score, relevant }) => ({ memory, score, relevant }));
}

type Scored = Hit & { readonly set: ReadonlySet<string> };

/** Only the best unverified hits are compared with every fact. The rest go last. */
const MAX_COMPARED = 100;

/** A claim can be stuffed with the query's words. However it scores, it stands behind the facts on the same matter. */
function factsFirst(hits: readonly Scored[]): Scored[] {
  const facts = hits.filter(({ memory }) => memory.standing === 'trusted');
  const ordered = new Map<Scored, boolean>();
  const rest: Scored[] = [];
  let compared = 0;
  for (const hit of hits) {
    if (hit.memory.standing !== 'trusted') {
      if (compared++ >= MAX_COMPARED) {
        rest.push(hit);
        continue;
      }
      for (const fact of facts)
        if (sameMatter(fact, hit)) ordered.set(fact, ordered.get(fact) || fact.relevant || hit.relevant);
    }
    if (!ordered.has(hit)) ordered.set(hit, hit.relevant);
  }
  return [...Array.from(ordered, ([hit, relevant]) => ({ ...hit, relevant })), ...rest];
}

function sameMatter(fact: Scored, claim: Scored): boolean {
  const subject = fact.memory.subject?.toLowerCase();
  if (subject && subject === claim.memory.subject?.toLowerCase()) return true;
  let shared = 0;
  for (const term of fact.set) if (claim.set.has(term)) shared++;
  return shared >= Math.min(fact.set.size, claim.set.size) / 2;
}
