import type { Scope } from '../../guard/label.js';
import type { Db } from '../../store/schema.js';
import { unpackScopes } from '../../store/scopes.js';
import type { Memory } from '../memory.js';

/** A message or a mail, as its connector hands it over. */
export type SourceRecord = {
  readonly ref: string;
  /** The same for every sight of this record, and different for another record with the same `ref`. */
  readonly copy: string;
  readonly thread: string;
  /** In microseconds since 1970. */
  readonly at: number;
  /** When it was known to read so. An older version never takes the place of a newer one. */
  readonly version: number;
  readonly author: string;
  /** `system:id`, or `mail:address`. */
  readonly account: string;
  readonly text: string;
  readonly url?: string;
  /** Its own label, where that is wider than its source's. Who may recall it is still decided by the source. */
  readonly scope?: Scope;
};

/** A message can be known twice: as it is now, and as an export had it. The first has the last word. */
export const SYNCED = 'sync';
export const IMPORTED = 'import';

export function otherCopy(copy: string): string | undefined {
  return copy === SYNCED ? IMPORTED : copy === IMPORTED ? SYNCED : undefined;
}

/** The key of the source that holds the export of a synced one. */
export function exportKey(syncedKey: string): string {
  return `import:${syncedKey}`;
}

/** Up to which time, in microseconds, all of a source (`*`) or an account's part of it has been forgotten. */
export type Forgotten = Readonly<Record<string, number>>;

export function isForgotten(forgotten: Forgotten, { account, at }: Pick<SourceRecord, 'account' | 'at'>): boolean {
  return at <= Math.max(forgotten['*'] ?? -1, forgotten[account] ?? -1);
}

export function seqOfQuote(id: string): number | undefined {
  return /^q_\d{1,15}$/.test(id) ? Number(id.slice(2)) : undefined;
}

/** Quotes with all that makes a `Memory` of them. */
export function quoteRows(db: Db) {
  return db
    .selectFrom('quotes')
    .crossJoin('sources')
    .whereRef('sources.seq', '=', 'quotes.source')
    .select(['quotes.seq', 'ref', 'at', 'author', 'text', 'url', 'name', 'system', 'copy', 'scope', 'scopes']);
}

type Row = Awaited<ReturnType<ReturnType<typeof quoteRows>['executeTakeFirstOrThrow']>>;

export function quoteOf({ seq, ref, at, author, text, url, name, system, copy, scope, scopes }: Row): Memory {
  return {
    id: `q_${seq}`,
    kind: 'quote',
    standing: 'unverified',
    text,
    subject: name,
    scopes: unpackScopes(scope ?? scopes),
    orderFor: null,
    author,
    personId: null,
    source: { system, ref, url },
    passage: null,
    ...(scope && { recordId: copy }),
    uses: 0,
    createdAt: Math.floor(at / 1_000),
    expiresAt: null,
  };
}
