import { Kysely, sql } from 'kysely';
import type { Log } from './log.js';
import { BEAT_MS, LOCKS } from './peers/locks.js';
import type { Db, Dialect, Schema } from './schema.js';

export type Location = { readonly file: string } | { readonly url: string };

export class Store {
  readonly #afterCommit = new WeakMap<Db, (() => void)[]>();

  private constructor(
    readonly db: Db,
    readonly dialect: Dialect,
  ) {}

  /** Looks at nothing, and changes nothing. Only the driver in use is loaded. */
  static async connect(location: Location, log: Log): Promise<Store> {
    const [name, dialect] =
      'url' in location
        ? (['postgres', (await import('./postgres.js')).postgresDialect(location.url, log)] as const)
        : (['sqlite', (await import('./sqlite.js')).sqliteDialect(location.file)] as const);
    return new Store(new Kysely<Schema>({ dialect }), name);
  }

  /** Does its work while no other process that is starting does. On SQLite each transaction has that already. */
  async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.dialect === 'sqlite') return work();
    return this.db.transaction().execute(async (tx) => {
      await sql`select pg_advisory_xact_lock(${sql.lit(LOCKS.starting)}, 0)`.execute(tx);
      const beat = setInterval(() => sql`select 1`.execute(tx).catch(() => undefined), BEAT_MS);
      return work().finally(() => clearInterval(beat));
    });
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

  /** SQLite's latest commits survive a crash. After this they also survive a power cut. */
  async flush(): Promise<void> {
    if (this.dialect === 'sqlite') await sql`pragma wal_checkpoint(passive)`.execute(this.db);
  }

  close(): Promise<void> {
    return this.db.destroy();
  }
}
