import type { SelectQueryBuilder } from 'kysely';
import type { Clock } from '../store/clock.js';
import type { Schema } from '../store/schema.js';
import { readableScopes, type Viewer } from '../store/scopes.js';
import type { Store } from '../store/store.js';
import { holdingAny } from '../store/text-index.js';
import { liveMemories, type Memory, memoryOf, TEAM } from './memory.js';
import { type Hit, rank } from './rank.js';
import { termsOf } from './terms.js';

type Query = SelectQueryBuilder<Schema, 'memories', object>;

export const FILTERS = ['all', 'facts', 'unverified', 'orders', 'mine'] as const;

/** What a person looks through. Unlike recall, it takes in held memories and other people's standing orders. */
export type Browsing = { readonly filter: (typeof FILTERS)[number]; readonly words?: string };
export type Slice = { readonly offset: number; readonly limit: number };
export type Listing = { readonly total: number; readonly memories: readonly Memory[] };

const MAX_QUERY_TERMS = 64;
const MAX_ORDERS = 20;

/** Every way to look memories up. What the viewer may not read is left out first, so it cannot sway a score or a count. */
export class MemorySearch {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** What a run may recall. Any text is a safe query. */
  async find(text: string, viewer: Viewer, limit: number): Promise<Hit[]> {
    const recallable = this.#live()
      .where('standing', '!=', 'held')
      .where((where) => where.or([where('order_for', 'is', null), where('order_for', 'in', [viewer.personId, TEAM])]));
    return (await this.#ranked(recallable, text, viewer)).slice(0, limit);
  }

  /** The confirmed standing orders that apply to this person's runs, oldest first. */
  async orders(viewer: Viewer): Promise<Memory[]> {
    const orders = await this.#visible(this.#live().where('order_for', 'in', [viewer.personId, TEAM]), viewer);
    const rows = (await orders?.selectAll().orderBy('seq', 'desc').limit(MAX_ORDERS).execute()) ?? [];
    return rows.reverse().map(memoryOf);
  }

  /** What waits for a person's word: the most used first, and then the soonest to lapse. */
  awaitingReview(viewer: Viewer, slice: Slice): Promise<Listing> {
    const waiting = this.#live().where('standing', 'in', ['unverified', 'held']);
    return this.#list(waiting, viewer, slice, (query) =>
      query.orderBy('uses', 'desc').orderBy('expires_at').orderBy('seq'),
    );
  }

  /** The best matches first or, without words, the newest. */
  async browse({ filter, words }: Browsing, viewer: Viewer, slice: Slice): Promise<Listing> {
    const all = this.#live();
    const query = {
      all,
      facts: all.where('standing', '=', 'trusted').where('order_for', 'is', null),
      unverified: all.where('standing', '!=', 'trusted'),
      orders: all.where('order_for', 'is not', null),
      mine: all.where('person_id', '=', viewer.personId),
    }[filter];
    if (!words) return this.#list(query, viewer, slice, (rows) => rows.orderBy('seq', 'desc'));
    const hits = await this.#ranked(query, words, viewer);
    return {
      total: hits.length,
      memories: hits.slice(slice.offset, slice.offset + slice.limit).map(({ memory }) => memory),
    };
  }

  #live(): Query {
    return liveMemories(this.store.db, this.clock());
  }

  async #ranked(query: Query, text: string, viewer: Viewer): Promise<Hit[]> {
    const terms = [...new Set(termsOf(text))].slice(0, MAX_QUERY_TERMS);
    if (terms.length === 0) return [];
    const visible = await this.#visible(holdingAny(query, terms, this.store.dialect), viewer);
    const rows = (await visible?.selectAll().execute()) ?? [];
    return rank(
      terms,
      rows.map((row) => ({ memory: memoryOf(row), terms: row.terms.split(' ') })),
    );
  }

  async #list(
    query: Query,
    viewer: Viewer,
    { offset, limit }: Slice,
    order: (query: Query) => Query,
  ): Promise<Listing> {
    const visible = await this.#visible(query, viewer);
    if (!visible) return { total: 0, memories: [] };
    const { total } = await visible.select(({ fn }) => fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const rows = limit > 0 ? await order(visible).selectAll().offset(offset).limit(limit).execute() : [];
    return { total, memories: rows.map(memoryOf) };
  }

  async #visible(query: Query, viewer: Viewer): Promise<Query | undefined> {
    const occurring = await query.select('scopes').distinct().execute();
    return occurring.length > 0 ? query.where('scopes', 'in', await readableScopes(occurring, viewer)) : undefined;
  }
}
