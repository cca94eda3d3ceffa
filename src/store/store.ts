import { Kysely, sql } from 'kysely';
import type { Log } from './log.js';
import { migrate } from './migrate.js';
import type { Db, Dialect, Schema } from './schema.js';

export type Location = { readonly file: string } | { readonly url: string };

export class Store {
  readonly #afterCommit = new WeakMap<Db, (() => void)[]>();

  private constructor(
    readonly db: Db,
    readonly dialect: Dialect,
  ) {}

  /** Opens the database and brings its schema up to date. Only the driver in use is loaded. */
  static async open(location: Location, log: Log): Promise<Store> {
    const [name, dialect] =
      'url' in location
        ? (['postgres', (await import('./postgres.js')).postgresDialect(location.url, log)] as const)
        : (['sqlite', (await import('./sqlite.js')).sqliteDialect(location.file)] as const);
    const store = new Store(new Kysely<Schema>({ dialect }), name);
    try {
      await migrate(store.db, name);
    } catch (error) {
      await store.close();
      throw error;
    }
    return store;
  }

  /** SQLite has one connection, so `work` must use the `tx` that it is given, and must not wait on the network. */
  async transaction<Result>(work: (tx: Db) => Promise<Result>): Promise<Result> {
    const callbacks: (() => void)[] = [];
    const result = await this.db.transaction().execute((tx) => {
      this.#afterCommit.set(tx, callbacks);
      return work(tx);
    });
    for (const callback of callbacks) callback();
    return result;
  }

  /** Calls back once what was written through `db` can be read by others. */
  afterCommit(db: Db, callback: () => void): void {
    const callbacks = this.#afterCommit.get(db);
    if (callbacks) callbacks.push(callback);
    else callback();
  }

  /** SQLite's journal keeps old copies of what was deleted, until it is written over or emptied. */
  async emptyJournal(): Promise<void> {
    if (this.dialect === 'sqlite') await sql`pragma wal_checkpoint(truncate)`.execute(this.db);
  }

  close(): Promise<void> {
    return this.db.destroy();
  }
}
