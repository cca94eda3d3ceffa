import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Clock } from '../../store/clock.js';
import type { Db } from '../../store/schema.js';
import { readableScopes, type Viewer } from '../../store/scopes.js';
import type { Store } from '../../store/store.js';
import { among } from '../../store/text-index.js';
import { takingTurns } from '../../store/turns.js';
import { indexed, NOT_INDEXED } from '../indexed.js';
import { type Memory, UNDO_TIME } from '../memory.js';
import { type Forgotten, isForgotten, otherCopy, quoteOf, quoteRows, type SourceRecord } from './quote.js';
import { addToCount, deleteRecord } from './quotes.js';

const SCAN = 2_000;
const DELETED_AT_ONCE = 50;
/** Lets another process, which waits for SQLite's one lock, get it. */
const BREATH_MS = 3;
const EMPTY = { ...NOT_INDEXED, text: '', author: '', account: '', digest: '', url: null } as const;

export type QuoteStub = Pick<SourceRecord, 'ref' | 'thread' | 'at' | 'author' | 'account'> & { readonly seq: number };

/** Every way in which a quote goes. */
export class QuoteRemoval {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** The caller checks that the person may read it. */
  async get(seq: number, state: 'live' | 'forgotten'): Promise<Memory | undefined> {
    const one = quoteRows(this.store.db)
      .where('quotes.seq', '=', seq)
      .where('excluded', '=', 0)
      .where('text', '!=', '');
    const row = await one.where('forgotten_at', state === 'live' ? 'is' : 'is not', null).executeTakeFirst();
    return row && quoteOf(row);
  }

  /**
   * Forgets every part of a quote's record, in each copy that the viewer may read, or brings them back. The text is kept a
   * day for that.
   */
  async setForgotten(seq: number, viewer: Viewer, isGone: boolean): Promise<void> {
    const rows = await this.store.db
      .selectFrom('quotes as one')
      .innerJoin('quotes', 'quotes.ref', 'one.ref')
      .innerJoin('sources', 'sources.seq', 'quotes.source')
      .select(['quotes.seq', 'quotes.source', 'quotes.part', 'quotes.text', 'quotes.author', 'quotes.at', 'scopes'])
      .where('one.seq', '=', seq)
      .where(sql<boolean>`quotes.at - quotes.part = one.at - one.part`)
      .execute();
    const readable = new Set(await readableScopes(rows, viewer));
    await this.store.transaction(async (tx) => {
      for (const { seq: copy, source, part, text, author, at } of rows.filter(
        (row) => row.text !== '' && readable.has(row.scopes),
      )) {
        const values = isGone
          ? { ...NOT_INDEXED, forgotten_at: this.clock() }
          : { ...indexed(text, author, at / 1_000), forgotten_at: null };
        const row = tx
          .updateTable('quotes')
          .where('seq', '=', copy)
          .where('forgotten_at', isGone ? 'is' : 'is not', null);
        const { numUpdatedRows } = await row.set(values).executeTakeFirst();
        if (part === 0 && numUpdatedRows > 0n) await addToCount(tx, source, isGone ? -1 : 1);
      }
    });
  }

  /** A record was deleted in its own system. The empty row keeps out a copy that is still on its way here. */
  erase(source: number, { ref, copy }: Pick<SourceRecord, 'ref' | 'copy'>): Promise<void> {
    return this.store.transaction(async (tx) => {
      await addToCount(tx, source, 0);
      const links = await deleteRecord(tx, ref, [copy, otherCopy(copy) ?? copy]);
      const stone = { ...EMPTY, source, ref, copy, part: 0, thread: '-', at: 0, version: 0, forgotten_at: 0 };
      await tx.insertInto('quotes').values(stone).execute();
      await dropPassages(tx, links);
    });
  }

  /** A record has left the part of its system that is read, and may come back. If it was forgotten, it stays so. */
  async withdraw(tx: Db, { ref, copy }: Pick<SourceRecord, 'ref' | 'copy'>): Promise<void> {
    const rows = tx.updateTable('quotes').where('ref', '=', ref).where('copy', '=', copy);
    const forgotten = rows.where('forgotten_at', 'is not', null).set({ ...EMPTY, forgotten_at: 0 });
    if ((await forgotten.executeTakeFirst()).numUpdatedRows === 0n)
      await dropPassages(tx, await deleteRecord(tx, ref, [copy]));
  }

  /** Forgets all that an account, or everybody (`*`), has said in a source so far. */
  async forgetUpToNow(source: number, accounts: readonly string[]): Promise<{ records: number; until: number }> {
    // A record's time comes from another machine's clock, and may lie ahead of ours.
    let until = this.clock() * 1_000;
    for await (const { account, at } of this.scan(source))
      if (accounts.includes('*') || accounts.includes(account)) until = Math.max(until, at);
    const rules = await this.store.transaction(async (tx) => {
      const before: Forgotten = JSON.parse((await addToCount(tx, source, 0)).forgotten);
      const after = { ...before, ...Object.fromEntries(accounts.map((account) => [account, until])) };
      await tx
        .updateTable('sources')
        .set({ forgotten: JSON.stringify(after) })
        .where('seq', '=', source)
        .execute();
      return after;
    });
    // What was forgotten singly could otherwise be brought back.
    const undoable = this.store.db
      .updateTable('quotes')
      .where('forgotten_at', 'is not', null)
      .where('source', '=', source);
    await (accounts.includes('*') ? undoable : undoable.where('account', 'in', accounts))
      .set({ ...EMPTY, forgotten_at: 0 })
      .execute();
    return { records: await this.drop(source, this.scan(source), (quote) => isForgotten(rules, quote)), until };
  }

  /** Deletes a source's quotes. A later sync or import may bring them in again, but for those forgotten one by one. */
  async empty(source: number): Promise<number> {
    await this.store.db
      .updateTable('sources')
      .set({ cursor: null, synced_at: null, problem: null })
      .where('seq', '=', source)
      .execute();
    return this.drop(source, this.scan(source), () => true);
  }

  /** A few at a time, so that answers go on meanwhile. */
  async drop(
    source: number,
    quotes: AsyncIterable<QuoteStub> | Iterable<QuoteStub>,
    isGone: (quote: QuoteStub) => boolean,
  ): Promise<number> {
    const seqs: number[] = [];
    for await (const quote of quotes) if (isGone(quote)) seqs.push(quote.seq);
    let records = 0;
    for (let start = 0; start < seqs.length; start += DELETED_AT_ONCE) {
      records += await this.store.transaction(async (tx) => {
        const some = among(sql`seq`, seqs.slice(start, start + DELETED_AT_ONCE), this.store.dialect);
        const gone = await tx
          .deleteFrom('quotes')
          .where(some)
          .where('forgotten_at', 'is', null)
          .returning('part')
          .execute();
        const count = gone.filter(({ part }) => part === 0).length;
        await addToCount(tx, source, -count);
        return count;
      });
      await sleep(BREATH_MS);
    }
    return records;
  }

  /** Whatever is stored from now on has a higher `seq`. */
  async lastSeq(): Promise<number> {
    const { seq } = await this.store.db
      .selectFrom('quotes')
      .select(({ fn }) => fn.max('seq').as('seq'))
      .executeTakeFirstOrThrow();
    return seq ?? 0;
  }

  /** The live quotes of a source. */
  async *scan(source: number): AsyncGenerator<QuoteStub> {
    const pause = takingTurns();
    for (let last: QuoteStub | undefined; ; await pause()) {
      const after = sql<boolean>`(thread, at, seq) > (${last?.thread ?? ''}, ${last?.at ?? -1}, ${last?.seq ?? 0})`;
      const rows = await this.#stubs(source)
        .where(after)
        .orderBy('thread')
        .orderBy('at')
        .orderBy('seq')
        .limit(SCAN)
        .execute();
      yield* rows;
      if (rows.length < SCAN) return;
      last = rows.at(-1);
    }
  }

  /** What was said between two times outside any thread, and all of the threads that are named by a time between them. */
  async between(source: number, from: number, to: number): Promise<QuoteStub[]> {
    const [first, last] = [threadAt(from), threadAt(to)];
    return [
      ...(await this.#stubs(source).where('thread', '=', '').where('at', '>=', from).where('at', '<', to).execute()),
      ...(await this.#stubs(source).where('thread', '>=', first).where('thread', '<', last).execute()),
    ];
  }

  /** Erases the text of what can no longer be brought back, and finishes an exclusion that was cut off. */
  async sweep(): Promise<void> {
    const { db } = this.store;
    const spent = db.updateTable('quotes').where('forgotten_at', 'is not', null).where('forgotten_at', '>', 0);
    await spent
      .where('forgotten_at', '<=', this.clock() - UNDO_TIME)
      .set({ ...EMPTY, forgotten_at: 0 })
      .execute();
    const unfinished = db.selectFrom('sources').select('seq').where('excluded', '=', 1).where('count', '>', 0);
    for (const { seq } of await unfinished.execute()) await this.empty(seq);
  }

  #stubs(source: number) {
    return this.store.db
      .selectFrom('quotes')
      .select(['seq', 'ref', 'thread', 'at', 'author', 'account'])
      .where('source', '=', source)
      .where('forgotten_at', 'is', null);
  }
}

/** The name of a thread that began at this time. Such names sort as their times do. */
export function threadAt(microseconds: number): string {
  return String(microseconds).padStart(16, '0');
}

/** A claim keeps the passage that it was drawn from. */
async function dropPassages(tx: Db, links: readonly string[]): Promise<void> {
  if (links.length > 0) await tx.updateTable('memories').set({ passage: null }).where('url', 'in', links).execute();
}
