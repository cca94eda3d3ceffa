import { sql } from 'kysely';
import type { Db, Dialect } from './schema.js';
import type { Store } from './store.js';

const ROWS_AT_ONCE = 200;
/** The migrations' own tables, and SQLite's index of words, which its triggers fill. */
const NOT_DATA = /^sayso_migration|_terms(?:_|$)/;

type Row = Record<string, unknown>;

/** Sayso's tables, as far as this database has them. */
export async function tablesOf({ db, dialect }: Store): Promise<string[]> {
  const listing =
    dialect === 'sqlite'
      ? sql<{ name: string }>`select name from sqlite_master where type = 'table' and name not like 'sqlite_%'`
      : sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`;
  return (await listing.execute(db)).rows
    .map(({ name }) => name)
    .filter((name) => !NOT_DATA.test(name))
    .sort();
}

export async function isEmpty(store: Store, tables: readonly string[]): Promise<boolean> {
  for (const table of tables)
    if ((await sql`select 1 from ${sql.table(table)} limit 1`.execute(store.db)).rows.length > 0) return false;
  return true;
}

/**
 * Replaces all that `to` holds with what `from` held at one moment, in one transaction. Both have had the same
 * migrations, and either may be SQLite or Postgres. Gives the number of rows.
 */
export async function copyAll(from: Store, to: Store): Promise<number> {
  // Postgres may hold other programs' tables too.
  const theirs = await tablesOf(to);
  const tables = (await tablesOf(from)).filter((table) => theirs.includes(table));
  const snapshot =
    from.dialect === 'postgres' ? from.db.transaction().setIsolationLevel('repeatable read') : from.db.transaction();
  return snapshot.execute((source) =>
    to.transaction(async (target) => {
      let count = 0;
      for (const table of tables) {
        await sql`delete from ${sql.table(table)}`.execute(target);
        for await (const rows of rowsOf(source, from.dialect, table)) {
          const columns = Object.keys(rows[0] ?? {});
          const values = rows.map((row) => sql`(${sql.join(columns.map((column) => storable(row[column])))})`);
          await sql`insert into ${sql.table(table)} (${sql.join(columns.map((column) => sql.id(column)))}) values ${sql.join(values)}`.execute(
            target,
          );
          count += rows.length;
        }
      }
      // A job's cursor is such a number, so one that a deleted row has had must not be given out again.
      for (const { name, seq } of await countersOf(source, from.dialect))
        if (tables.includes(name)) await setCounter(target, to.dialect, name, seq);
      return count;
    }),
  );
}

async function* rowsOf(db: Db, dialect: Dialect, table: string): AsyncGenerator<Row[]> {
  if (dialect === 'postgres') await sql`declare copied cursor for select * from ${sql.table(table)}`.execute(db);
  for (let last: unknown = 0; ;) {
    const next =
      dialect === 'postgres'
        ? sql<Row>`fetch ${sql.lit(ROWS_AT_ONCE)} from copied`
        : sql<Row>`select *, rowid as "#" from ${sql.table(table)} where rowid > ${last} order by rowid limit ${ROWS_AT_ONCE}`;
    const { rows } = await next.execute(db);
    if (rows.length === 0) break;
    last = rows.at(-1)?.['#'];
    yield rows.map(({ '#': _, ...row }) => row);
  }
  if (dialect === 'postgres') await sql`close copied`.execute(db);
}

/** Postgres holds no NUL in a text. */
function storable(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

async function countersOf(db: Db, dialect: Dialect): Promise<readonly { name: string; seq: number }[]> {
  const counters =
    dialect === 'sqlite'
      ? sql<{ name: string; seq: number }>`select name, seq from sqlite_sequence where seq > 0`
      : sql<{
          name: string;
          seq: number;
        }>`select regexp_replace(sequencename, '_seq_seq$', '') as name, last_value as seq
        from pg_sequences where schemaname = current_schema() and last_value is not null`;
  return (await counters.execute(db)).rows;
}

async function setCounter(db: Db, dialect: Dialect, table: string, seq: number): Promise<void> {
  if (dialect === 'postgres')
    return void (await sql`select setval(pg_get_serial_sequence(${table}, 'seq'), ${seq})`.execute(db));
  await sql`delete from sqlite_sequence where name = ${table}`.execute(db);
  await sql`insert into sqlite_sequence (name, seq) values (${table}, cast(${seq} as integer))`.execute(db);
}
