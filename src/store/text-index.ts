import { type Kysely, type RawBuilder, sql } from 'kysely';
import { DAY } from './clock.js';
import type { Db, Dialect } from './schema.js';

// The full-text index is the one thing that the two databases do differently. Sayso cuts text into terms itself, and
// both index those terms as they are, so both find the same rows. No term holds an ASCII mark or a space.

// A quote's place in the index is its day and then its `seq`, so that the latest come first however history was read. On
// SQLite its source follows, so that its readers are checked without reading its row.
const SOURCE_BITS = 17;
export const MAX_SEQ = 2 ** 30;
const LAST_DAY = 2 ** 16 - 1;
const placeOf = (row: string, least: 'min' | 'least'): string =>
  `(${least}(${row}.at / ${DAY * 1_000}, ${LAST_DAY}) * ${MAX_SEQ} + ${row}.seq)`;
export const MAX_SOURCES = 2 ** SOURCE_BITS - 1;

/** A row matches when it holds a term from each of the lists. */
export type Match = readonly (readonly string[])[];

type Database = { readonly db: Db; readonly dialect: Dialect };

export async function createTextIndex(db: Kysely<unknown>, dialect: Dialect): Promise<void> {
  const statements =
    dialect === 'postgres'
      ? ['memories', 'quotes'].map(
          (table) => `create index ${table}_terms on ${table} using gin (string_to_array(terms, ' '))`,
        )
      : [
          ...fts('memories', (row) => `${row}.seq`),
          ...fts('quotes', (row) => `(${placeOf(row, 'min')} << ${SOURCE_BITS}) + ${row}.source`),
        ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}

function fts(table: string, rowid: (row: 'new' | 'old') => string): string[] {
  const index = `${table}_terms`;
  const add = `insert into ${index} (rowid, terms) values (${rowid('new')}, new.terms);`;
  const remove = `insert into ${index} (${index}, rowid, terms) values ('delete', ${rowid('old')}, old.terms);`;
  return [
    `create virtual table ${index} using fts5 (terms, content = '', detail = none, columnsize = 0, tokenize = 'ascii')`,
    // Without this, the words of what was forgotten would stay in the file until the index is next merged.
    `insert into ${index} (${index}, rank) values ('secure-delete', 1)`,
    `create trigger ${table}_added after insert on ${table} begin ${add} end`,
    `create trigger ${table}_removed after delete on ${table} begin ${remove} end`,
    `create trigger ${table}_changed after update of terms on ${table} begin ${remove} ${add} end`,
  ];
}

/** A condition on `memories`: it holds any of the terms. */
export function memoryHolds(terms: readonly string[], dialect: Dialect): RawBuilder<boolean> {
  if (dialect === 'postgres') return overlaps([terms]);
  return sql`seq in (select rowid from memories_terms where memories_terms match ${ftsQuery([terms])})`;
}

/** The places of the latest quotes that match, from those sources alone, in falling order. A place is `day * MAX_SEQ + seq`. */
export async function quotesHolding(
  { db, dialect }: Database,
  match: Match,
  sources: readonly number[],
  limit: number,
): Promise<number[]> {
  // One JSON text crosses from the database many times faster than as many rows.
  const query =
    dialect === 'postgres'
      ? // Adding 0 keeps the planner on the index of the words.
        sql<{ places: string | null }>`select json_agg(place order by place desc)::text as places from (
          select ${sql.raw(placeOf('quotes', 'least'))} as place from quotes where ${overlaps(match)} and source + 0 = any(${sources}::bigint[])
          order by place desc limit ${limit}) as found`
      : sql<{ places: string | null }>`select json_group_array(rowid >> ${sql.lit(SOURCE_BITS)}) as places from (
          select rowid from quotes_terms where quotes_terms match ${ftsQuery(match)}
          and ${among(sql`(rowid & ${sql.lit(MAX_SOURCES)})`, sources, dialect)} order by rowid desc limit ${limit})`;
  return JSON.parse((await query.execute(db)).rows[0]?.places ?? '[]');
}

/** `value in (…)` with the list as one parameter, so that it may have any length and the statement is prepared once. */
export function among(value: RawBuilder<unknown>, numbers: readonly number[], dialect: Dialect): RawBuilder<boolean> {
  if (dialect === 'postgres') return sql`${value} = any(${numbers}::bigint[])`;
  return sql`${value} in (select value from json_each(${JSON.stringify(numbers)}))`;
}

function overlaps(match: Match): RawBuilder<boolean> {
  return sql`${sql.join(
    match.map((terms) => sql`string_to_array(terms, ' ') && ${terms}::text[]`),
    sql` and `,
  )}`;
}

function ftsQuery(match: Match): string {
  return match.map((terms) => `("${terms.join('" OR "')}")`).join(' AND ');
}
