import { sql } from 'kysely';
import type { Clock } from '../store/clock.js';
import { readableScopes, type Viewer } from '../store/scopes.js';
import type { Store } from '../store/store.js';
import { among } from '../store/text-index.js';
import { takingTurns } from '../store/turns.js';
import { liveMemories, type Memory, memoryOf, TEAM } from './memory.js';
import { quoteOf, quoteRows } from './quotes/quote.js';
import type { Shelf } from './search/candidates.js';
import { joinShelves, type MemoryQuery, type MemorySearch, shelvesOf } from './search/search.js';

export const FILTERS = ['all', 'facts', 'unverified', 'orders', 'quotes', 'mine'] as const;

/** What a person looks through. Unlike recall, it takes in held memories and other people's standing orders. */
export type Browsing = { readonly filter: (typeof FILTERS)[number]; readonly words?: string };
export type Slice = { readonly offset: number; readonly limit: number };
export type Listing = { readonly total: number; readonly memories: readonly Memory[] };

const MAX_ORDERS = 20;
export const MAX_LISTED_HITS = 150;
const EXPORTED_AT_ONCE = 500;

/** Lists of memories. What the viewer may not read is left out first, so it cannot sway a count. */
export class Listings {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly search: MemorySearch,
  ) {}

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

  /** The best matches first or, without words, the newest. Quotes are so many that they come up only when asked for. */
  async browse({ filter, words }: Browsing, viewer: Viewer, slice: Slice): Promise<Listing> {
    const all = this.#live();
    const memories = {
      all,
      facts: all.where('standing', '=', 'trusted').where('order_for', 'is', null),
      unverified: all.where('standing', '!=', 'trusted'),
      orders: all.where('order_for', 'is not', null),
      quotes: undefined,
      mine: all.where('person_id', '=', viewer.personId),
    }[filter];
    if (!words)
      return memories
        ? this.#list(memories, viewer, slice, (rows) => rows.orderBy('seq', 'desc'))
        : this.#quotes(viewer, slice);
    const hits = await this.search.within(
      { memories, quotes: filter === 'all' || filter === 'quotes' },
      words,
      viewer,
      MAX_LISTED_HITS,
    );
    return {
      total: hits.length,
      memories: hits.slice(slice.offset, slice.offset + slice.limit).map(({ memory }) => memory),
    };
  }

  async shelfOf(viewer: Viewer): Promise<Shelf> {
    const shelves = await shelvesOf(this.store);
    const readable = new Set(await readableScopes(shelves, viewer));
    return joinShelves(shelves.filter(({ scopes }) => readable.has(scopes)));
  }

  /** Every fact and claim, oldest first. `withEnded` adds those that are only kept for Undo, or as earlier versions. */
  async stated(viewer: Viewer, withEnded = false): Promise<Memory[]> {
    const visible = await this.#visible(withEnded ? this.store.db.selectFrom('memories') : this.#live(), viewer);
    return ((await visible?.selectAll().orderBy('seq').execute()) ?? []).map(memoryOf);
  }

  /** Every memory, a batch at a time. */
  async *everything(viewer: Viewer): AsyncGenerator<Memory[]> {
    yield await this.stated(viewer);
    const pause = takingTurns();
    const quotes = this.#liveQuotes(await this.shelfOf(viewer))
      .orderBy('quotes.seq')
      .limit(EXPORTED_AT_ONCE);
    for (let rows = await quotes.execute(); rows.length > 0; await pause()) {
      yield rows.map(quoteOf);
      rows = await quotes.where('quotes.seq', '>', rows.at(-1)?.seq ?? 0).execute();
    }
  }

  async #quotes(viewer: Viewer, { offset, limit }: Slice): Promise<Listing> {
    const shelf = await this.shelfOf(viewer);
    const latest = this.#liveQuotes(shelf).where('part', '=', 0).orderBy('quotes.seq', 'desc');
    const rows =
      shelf.size > offset && offset < MAX_LISTED_HITS ? await latest.offset(offset).limit(limit).execute() : [];
    return { total: Math.min(shelf.size, MAX_LISTED_HITS), memories: rows.map(quoteOf) };
  }

  /** Adding 0 keeps the database on the order of `seq`, where the index on sources would make it sort every row. */
  #liveQuotes({ sources }: Shelf) {
    return quoteRows(this.store.db)
      .where(among(sql`source + 0`, sources, this.store.dialect))
      .where('forgotten_at', 'is', null);
  }

  #live(): MemoryQuery {
    return liveMemories(this.store.db, this.clock());
  }

  async #list(
    query: MemoryQuery,
    viewer: Viewer,
    { offset, limit }: Slice,
    order: (query: MemoryQuery) => MemoryQuery,
  ): Promise<Listing> {
    const visible = await this.#visible(query, viewer);
    if (!visible) return { total: 0, memories: [] };
    const { total } = await visible.select(({ fn }) => fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    const rows = limit > 0 ? await order(visible).selectAll().offset(offset).limit(limit).execute() : [];
    return { total, memories: rows.map(memoryOf) };
  }

  async #visible(query: MemoryQuery, viewer: Viewer): Promise<MemoryQuery | undefined> {
    const occurring = await query.select('scopes').distinct().execute();
    return occurring.length > 0 ? query.where('scopes', 'in', await readableScopes(occurring, viewer)) : undefined;
  }
}
