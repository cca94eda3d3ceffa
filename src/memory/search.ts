import type { SelectQueryBuilder } from 'kysely';
import { joinScopes, type Scope } from '../guard/label.js';
import type { Clock } from '../store/clock.js';
import type { Schema } from '../store/schema.js';
import type { Store } from '../store/store.js';
import { holdingAny } from '../store/text-index.js';
import { type Memory, memoryOf, TEAM, unpackScopes } from './memory.js';
import { type Hit, rank } from './rank.js';
import { termsOf } from './terms.js';

/** Whom memories are looked up for. `unreadable` gives those of the scopes that they may not read. */
export type Viewer = { readonly personId: string; unreadable(scopes: readonly Scope[]): Promise<readonly Scope[]> };

type Query = SelectQueryBuilder<Schema, 'memories', object>;

const MAX_QUERY_TERMS = 64;
const MAX_ORDERS = 20;

export class MemorySearch {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Any text is a safe query. What the viewer may not read is left out before ranking, so it cannot sway a score. */
  async find(text: string, viewer: Viewer, limit: number): Promise<Hit[]> {
    const terms = [...new Set(termsOf(text))].slice(0, MAX_QUERY_TERMS);
    if (terms.length === 0) return [];
    const matching = holdingAny(this.#recallable(), terms, this.store.dialect).where((where) =>
      where.or([where('order_for', 'is', null), where('order_for', 'in', [viewer.personId, TEAM])]),
    );
    const rows = (await (await this.#visible(matching, viewer))?.selectAll().execute()) ?? [];
    const candidates = rows.map((row) => ({ memory: memoryOf(row), terms: row.terms.split(' ') }));
    return rank(terms, candidates).slice(0, limit);
  }

  /** The confirmed standing orders that apply to this person's runs, oldest first. */
  async orders(viewer: Viewer): Promise<Memory[]> {
    const orders = this.#recallable().where('order_for', 'in', [viewer.personId, TEAM]);
    const visible = await this.#visible(orders, viewer);
    const rows = (await visible?.selectAll().orderBy('seq', 'desc').limit(MAX_ORDERS).execute()) ?? [];
    return rows.reverse().map(memoryOf);
  }

  #recallable(): Query {
    return this.store.db
      .selectFrom('memories')
      .where('standing', '!=', 'held')
      .where('forgotten_at', 'is', null)
      .where((where) => where.or([where('expires_at', 'is', null), where('expires_at', '>', this.clock())]));
  }

  /** Asks only about the scopes that occur, since each can cost a call to Slack. */
  async #visible(query: Query, viewer: Viewer): Promise<Query | undefined> {
    const packed = (await query.select('scopes').distinct().execute()).map(({ scopes }) => scopes);
    if (packed.length === 0) return undefined;
    const closed = new Set(await viewer.unreadable(joinScopes(...packed.map(unpackScopes))));
    const open = packed.filter((scopes) => !unpackScopes(scopes).some((scope) => closed.has(scope)));
    return open.length > 0 ? query.where('scopes', 'in', open) : undefined;
  }
}
