import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Clock } from '../store/clock.js';
import { readableScopes, type Viewer } from '../store/scopes.js';
import type { Store } from '../store/store.js';
import { memoryHolds } from '../store/text-index.js';
import { takingTurns } from '../store/turns.js';
import type { Comparison } from './conflicts/compare.js';
import { liveMemories, type Memory, memoryOf } from './memory.js';
import { termsOf } from './terms.js';

/** Those that share the most words with a text are compared with it. */
const MAX_COMPARED = 25;
const MAX_KEPT = 5_000;
const STANDINGS = { fact: ['trusted'], claim: ['unverified', 'held'] } as const;

export type Relation = Exclude<Comparison, { kind: 'apart' }> & { readonly memory: Memory };

/** Finds the facts or claims that a text repeats or contradicts. Only what the viewer may read is compared. */
export class Related {
  /** By a hash of both texts. The review queue asks the same hundreds of questions again after each click. */
  readonly #compared = new LRUCache<string, Comparison>({ max: MAX_KEPT });
  #rules: Promise<typeof import('./conflicts/compare.js')> | undefined;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** `text` is the newer of each pair, but for a fact that is held against the claims. */
  async to(
    { text, id }: { text: string; id?: string },
    among: 'fact' | 'claim',
    viewer: Viewer,
    isFact = false,
  ): Promise<Relation[]> {
    const terms = termsOf(text);
    // Adding nothing keeps the planner on the words and the ids, where the index on standing would read every memory.
    const live = liveMemories(this.store.db, this.clock()).where(sql<string>`standing || ''`, 'in', STANDINGS[among]);
    if (terms.length === 0 || !(await this.any(among))) return [];
    const rows = await live
      .select(['id', 'scopes', 'terms'])
      .where(memoryHolds(terms, this.store.dialect))
      .orderBy('seq', 'desc')
      .execute();
    const readable = new Set(await readableScopes(rows, viewer));
    const needles = terms.map((term) => ` ${term} `);
    const closest = rows
      .filter((row) => row.id !== id && readable.has(row.scopes))
      .map((row) => ({
        id: row.id,
        share: needles.filter((needle) => row.terms.includes(needle)).length / Math.sqrt(row.terms.length),
      }))
      .sort((a, b) => b.share - a.share)
      .slice(0, MAX_COMPARED)
      .map((row) => row.id);
    if (closest.length === 0) return [];
    const pause = takingTurns();
    const relations: Relation[] = [];
    for (const memory of (await live.selectAll().where('id', 'in', closest).execute()).map(memoryOf)) {
      const comparison = await (isFact && among === 'claim'
        ? this.#compare(text, memory.text)
        : this.#compare(memory.text, text));
      if (comparison.kind !== 'apart') relations.push({ ...comparison, memory });
      await pause();
    }
    return relations.sort((a, b) => closest.indexOf(a.memory.id) - closest.indexOf(b.memory.id));
  }

  async any(kind: 'fact' | 'claim'): Promise<boolean> {
    const live = liveMemories(this.store.db, this.clock()).where('standing', 'in', STANDINGS[kind]);
    return (await live.select('seq').limit(1).executeTakeFirst()) !== undefined;
  }

  async #compare(fact: string, claim: string): Promise<Comparison> {
    const key = hash('sha256', JSON.stringify([fact, claim]), 'base64');
    // The rules are large, and many a command never needs them.
    this.#rules ??= import('./conflicts/compare.js');
    const comparison = this.#compared.get(key) ?? (await this.#rules).compare(fact, claim);
    this.#compared.set(key, comparison);
    return comparison;
  }

  /** For a fact, the claims that dispute it. For anything else, the facts that it disagrees with. */
  async conflictsOf(memory: Memory, viewer: Viewer): Promise<Conflict[]> {
    const isFact = memory.standing === 'trusted';
    return conflictsIn(await this.to(memory, isFact ? 'claim' : 'fact', viewer, isFact));
  }
}

export type Conflict = Extract<Relation, { kind: 'conflict' }>;

export function conflictsIn(relations: readonly Relation[]): Conflict[] {
  return relations.filter((relation) => relation.kind === 'conflict');
}
