import { type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import type { Dialect, Schema } from './schema.js';

// The full-text index is the one thing that the two databases do differently. Sayso cuts text into terms itself, and
// both index those terms as they are, so both find the same rows.

export async function createTextIndex(db: Kysely<unknown>, dialect: Dialect): Promise<void> {
  const add = 'insert into memory_terms (rowid, terms) values (new.seq, new.terms);';
  const remove = "insert into memory_terms (memory_terms, rowid, terms) values ('delete', old.seq, old.terms);";
  const statements =
    dialect === 'postgres'
      ? ["create index memory_terms on memories using gin (string_to_array(terms, ' '))"]
      : [
          "create virtual table memory_terms using fts5 (terms, content = memories, content_rowid = seq, tokenize = 'ascii')",
          `create trigger memory_added after insert on memories begin ${add} end`,
          `create trigger memory_removed after delete on memories begin ${remove} end`,
          `create trigger memory_changed after update of terms on memories begin ${remove} ${add} end`,
        ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}

type Query<Row> = SelectQueryBuilder<Schema, 'memories', Row>;

/** Narrows a query to the memories that hold any of the terms. A term is letters and digits only. */
export function holdingAny<Row>(query: Query<Row>, terms: readonly string[], dialect: Dialect): Query<Row> {
  if (dialect === 'postgres') return query.where(sql<boolean>`string_to_array(terms, ' ') && ${terms}::text[]`);
  const match = terms.map((term) => `"${term}"`).join(' OR ');
  return query.where('seq', 'in', sql<number>`(select rowid from memory_terms where memory_terms match ${match})`);
}
