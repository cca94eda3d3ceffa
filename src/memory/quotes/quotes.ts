import { hash } from 'node:crypto';
import type { Insertable } from 'kysely';
import { chunk } from '../../guard/chunk.js';
import { stripInvisible } from '../../guard/invisible.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Db, QuotesTable } from '../../store/schema.js';
import type { Store } from '../../store/store.js';
import { takingTurns } from '../../store/turns.js';
import { indexed } from '../indexed.js';
import { type Forgotten, IMPORTED, isForgotten, otherCopy, type SourceRecord } from './quote.js';
import { type QuoteSource, syncedTwinOf } from './sources.js';

/** A long record is kept in parts, so that an answer loads the passage that matches and not the whole. */
const PART_LENGTH = 2_000;
const MAX_PARTS = 100;
/** In pasted logs. Without its escape character, the rest would cling to the next word. */
const COLOUR_CODE = /\p{Cc}(?<![\t\n\r])\[[\d;]{0,20}m/gu;
const MAX_AUTHOR = 120;
/** One transaction takes at most this much, since others wait while it writes. */
const BATCH = { rows: 200, characters: 100_000 };

export type Added = { added: number; changed: number };

type Row = Insertable<QuotesTable>;
type Prepared = { readonly record: SourceRecord; readonly digest: string; readonly rows: Row[] };
type Stored = Pick<QuotesTable, 'source' | 'version' | 'digest' | 'forgotten_at'>;

/** Keeps the records of connected systems, word for word but for credentials. Only code writes here. */
export class Quotes {
  constructor(
    private readonly store: Store,
    private readonly scrubber: Scrubber,
  ) {}

  /** Adds what is new and follows what was edited. What has been forgotten or deleted stays out. */
  async put(source: number, records: readonly SourceRecord[]): Promise<Added> {
    const pause = takingTurns();
    const total = { added: 0, changed: 0 };
    const latest = [
      ...new Map(records.toSorted((a, b) => a.version - b.version).map((record) => [keyOf(record), record])).values(),
    ];
    latest.sort((a, b) => a.at - b.at);
    for (let start = 0; start < latest.length; start += BATCH.rows) {
      const some = latest.slice(start, start + BATCH.rows);
      const stored = await storedOf(this.store.db, some);
      let batch: Prepared[] = [];
      let characters = 0;
      for (const [index, record] of some.entries()) {
        const digest = hash('sha256', `${record.thread} ${record.text}`, 'base64url').slice(0, 16);
        if (isNews(stored, record, digest)) {
          batch.push({ record, digest, rows: this.#rowsOf(source, record, digest) });
          characters += record.text.length;
        }
        if (batch.length > 0 && (characters >= BATCH.characters || index === some.length - 1)) {
          const full = batch;
          [batch, characters] = [[], 0];
          await this.store.transaction((tx) => write(tx, source, full, total));
        }
        await pause();
      }
    }
    return total;
  }

  #rowsOf(source: number, record: SourceRecord, digest: string): Row[] {
    const { ref, copy, thread, at, version, account, url, scope } = record;
    const clean = (text: string): string => this.scrubber.scrub(stripInvisible(text.replace(COLOUR_CODE, ''))).trim();
    const author = clean(record.author).replace(/\s+/g, ' ').slice(0, MAX_AUTHOR).toWellFormed() || 'unknown';
    const parts = chunk(clean(record.text), PART_LENGTH).filter((text) => text.trim() !== '');
    if (parts.length > MAX_PARTS) parts.splice(MAX_PARTS, parts.length, '[The rest is too long to keep.]');
    return parts.map((text, part) => {
      const search = indexed(text, author, at / 1_000);
      return {
        source,
        ref,
        copy,
        part,
        thread,
        at: at + part,
        version,
        digest,
        author,
        account,
        text,
        url,
        scope,
        ...search,
      };
    });
  }
}

function keyOf({ ref, copy }: Pick<SourceRecord, 'ref' | 'copy'>): string {
  return `${copy} ${ref}`;
}

async function storedOf(db: Db, records: readonly SourceRecord[]): Promise<Map<string, Stored>> {
  const rows = await db
    .selectFrom('quotes')
    .select(['ref', 'copy', 'source', 'version', 'digest', 'forgotten_at'])
    .where(
      'ref',
      'in',
      records.map(({ ref }) => ref),
    )
    .where('part', '=', 0)
    .execute();
  return new Map(rows.map((row) => [keyOf(row), row]));
}

function twinOf(stored: ReadonlyMap<string, Stored>, { ref, copy }: SourceRecord): Stored | undefined {
  const other = otherCopy(copy);
  return other === undefined ? undefined : stored.get(keyOf({ ref, copy: other }));
}

function isNews(stored: ReadonlyMap<string, Stored>, record: SourceRecord, digest: string): boolean {
  const [before, twin] = [stored.get(keyOf(record)), twinOf(stored, record)];
  if (twin && (twin.forgotten_at !== null || (record.copy === IMPORTED && twin.digest !== digest))) return false;
  return !before || (before.forgotten_at === null && before.digest !== digest && record.version >= before.version);
}

/** Looks again at what is stored, since an edit, a deletion or a forgetting may have come in meanwhile. */
async function write(tx: Db, source: number, batch: readonly Prepared[], total: Added): Promise<void> {
  const own = await addToCount(tx, source, 0);
  const synced = own.kind === 'import' ? await syncedTwinOf(tx, own.key) : undefined;
  if (own.excluded || synced?.excluded) return;
  const rules: Forgotten[] = [JSON.parse(own.forgotten), JSON.parse(synced?.forgotten ?? '{}')];
  const stored = await storedOf(
    tx,
    batch.map(({ record }) => record),
  );
  const fresh: Row[] = [];
  let added = 0;
  for (const { record, digest, rows } of batch) {
    if (rules.some((forgotten) => isForgotten(forgotten, record)) || !isNews(stored, record, digest)) continue;
    const [before, twin] = [stored.get(keyOf(record)), twinOf(stored, record)];
    if (twin && twin.digest !== digest) await deleteRecord(tx, record.ref, [IMPORTED]);
    const [first, ...rest] = rows.map((row) => ({ ...row, source: before?.source ?? source }));
    if (!first) {
      if (before) await deleteRecord(tx, record.ref, [record.copy]);
    } else if (before) {
      const { ref, copy } = record;
      await tx.deleteFrom('quotes').where('ref', '=', ref).where('copy', '=', copy).where('part', '>', 0).execute();
      await tx.updateTable('quotes').set(first).where('ref', '=', ref).where('copy', '=', copy).execute();
      fresh.push(...rest);
      total.changed++;
    } else {
      fresh.push(first, ...rest);
      added++;
    }
  }
  if (fresh.length > 0) await tx.insertInto('quotes').values(fresh).execute();
  await addToCount(tx, source, added);
  total.added += added;
}

/** Gives the links of what it deleted. */
export async function deleteRecord(tx: Db, ref: string, copies: readonly string[]): Promise<string[]> {
  const all = tx.deleteFrom('quotes').where('ref', '=', ref).where('copy', 'in', copies);
  const gone = await all.returning(['source', 'part', 'forgotten_at', 'url']).execute();
  for (const { source, part, forgotten_at } of gone)
    if (part === 0 && forgotten_at === null) await addToCount(tx, source, -1);
  return gone.flatMap(({ url }) => url ?? []);
}

/** On Postgres this also locks the source until the transaction ends. */
export function addToCount(tx: Db, source: number, change: number): Promise<QuoteSource> {
  return tx
    .updateTable('sources')
    .set((set) => ({ count: set('count', '+', change) }))
    .where('seq', '=', source)
    .returningAll()
    .executeTakeFirstOrThrow();
}
