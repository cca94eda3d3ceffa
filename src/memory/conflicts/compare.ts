import { disagreement } from './disagreement.js';
import { isSameFrame } from './frame.js';
import { pairOf } from './pair.js';
import { parsed } from './parsed.js';
import type { Statement } from './statement.js';

export type Comparison =
  /** Both cannot be true now. `sure` means the same sentence with one single-valued part changed or denied. */
  | { readonly kind: 'conflict'; readonly about: string; readonly sure: boolean }
  /** The claim says all that the fact says, and nothing else. */
  | { readonly kind: 'same' }
  | { readonly kind: 'apart' };

/** Each clause of a claim meets at most this many of the fact, which keeps the time linear. */
const MOST_CANDIDATES = 4;

const formOf = ({ tokens }: Statement): string => tokens.map(({ text }) => text).join(' ');
const keysOf = (statement: Statement | undefined): string[] =>
  statement?.tokens.flatMap((token) =>
    token.role === 'word' ? token.key : token.role === 'value' ? token.text : [],
  ) ?? [];

/** Finds the statements that have most of some words. */
function finderOf(statements: readonly Statement[]): (keys: Iterable<string>) => Statement[] {
  if (statements.length <= MOST_CANDIDATES) return () => [...statements];
  const index = new Map<string, Statement[]>();
  for (const statement of statements) {
    for (const key of new Set(keysOf(statement))) {
      const list = index.getOrInsert(key, []);
      if (list.length < MOST_CANDIDATES) list.push(statement);
    }
  }
  return (keys) => {
    const counts = new Map<Statement, number>();
    for (const key of keys) for (const found of index.get(key) ?? []) counts.set(found, (counts.get(found) ?? 0) + 1);
    return [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_CANDIDATES)
      .map(([statement]) => statement);
  };
}

/** How a new text stands to a known one, by rules alone. `about` is always one of a few fixed phrases. */
export function compare(fact: string, claim: string): Comparison {
  const [known, claimed] = [parsed(fact), parsed(claim)];
  if (fact === claim || (known.sense !== '' && known.sense === claimed.sense)) return { kind: 'same' };
  const [facts, claims] = [known.statements, claimed.statements];
  const repeated = new Set(facts.map(formOf));
  const candidates = finderOf(facts);
  for (const [at, statement] of claims.entries()) {
    // What the fact says itself cannot dispute it, even where its own clauses look at odds.
    if (repeated.has(formOf(statement))) continue;
    const nearby = [claims[at - 2], claims[at - 1], claims[at + 1]];
    const context = nearby.flatMap((other) => other?.tokens ?? []);
    for (const candidate of candidates(new Set([statement, ...nearby].flatMap(keysOf)))) {
      const about = disagreement(pairOf(candidate, statement, context));
      if (about) return { kind: 'conflict', about, sure: isSameFrame(known.sentences, claimed.sentences) };
    }
  }
  return { kind: 'apart' };
}
