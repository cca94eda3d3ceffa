import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Db, Dialect } from './schema.js';

// The full-text index is the one thing that the two databases do differently. Sayso cuts text into terms itself, and
// both index those terms as they are, so both find the same rows. No term holds an ASCII mark or a space.

/** On SQLite, a quote's number in the index ends in its source, so that readers are checked without reading its row. */
const SOURCE_BITS = 20;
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
          ...fts('quotes', (row) => `(${row}.seq << ${SOURCE_BITS}) + ${row}.source`),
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

/** The `seq` of the last quotes to be added that match, from those sources alone, in falling order. */
export async function quotesHolding(
  { db, dialect }: Database,
  match: Match,
  sources: readonly number[],
  limit: number,
): Promise<number[]> {
  // One JSON text crosses from the database many times faster than as many rows.
  const query =
    dialect === 'postgres'
      ? // Adding 0 keeps the planner from walking the whole table backwards in search of a rare word.
        sql<{ seqs: string | null }>`select json_agg(seq order by seq desc)::text as seqs from (
          select seq from quotes where ${overlaps(match)} and source + 0 = any(${sources}::bigint[])
          order by seq + 0 desc limit ${limit}) as found`
      : sql<{ seqs: string | null }>`select json_group_array(rowid >> ${sql.lit(SOURCE_BITS)}) as seqs from (
          select rowid from quotes_terms where quotes_terms match ${ftsQuery(match)}
          and ${among(sql`(rowid & ${sql.lit(MAX_SOURCES)})`, sources, dialect)} order by rowid desc limit ${limit})`;
  return JSON.parse((await query.execute(db)).rows[0]?.seqs ?? '[]');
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
