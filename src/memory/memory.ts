import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Scope } from '../guard/label.js';
import { DAY } from '../store/clock.js';
import type { Db, MemoriesTable, Schema } from '../store/schema.js';
import { unpackScopes } from '../store/scopes.js';

export type Source = { readonly system: string; readonly ref: string | null; readonly url: string | null };

export type Memory = {
  readonly id: string;
  readonly kind: MemoriesTable['kind'] | 'quote';
  /** A held memory is never recalled. It waits for a person to confirm it. */
  readonly standing: MemoriesTable['standing'];
  readonly text: string;
  /** For a quote, the name of its channel or file. */
  readonly subject: string | null;
  readonly scopes: readonly Scope[];
  /** Set on a standing order: the id of the person whose runs it applies to, or `team`. */
  readonly orderFor: string | null;
  /** On whose word it stands. For a claim this is whoever wrote the content that it came from. */
  readonly author: string;
  /** The person who saved it, or whose run did. Nobody saves a quote. */
  readonly personId: string | null;
  readonly source: Source;
  /** The text that a claim was drawn from. */
  readonly passage: string | null;
  /** The id by which its connector's tools know the record, where they take one. */
  readonly recordId?: string;
  readonly uses: number;
  readonly createdAt: number;
  readonly expiresAt: number | null;
};

export const TEAM = 'team';

/** A forgotten memory is kept this long for Undo, and then erased. */
export const UNDO_TIME = DAY;

/** The memories that have neither lapsed nor been forgotten. */
export function liveMemories(db: Db, now: number): SelectQueryBuilder<Schema, 'memories', object> {
  return db
    .selectFrom('memories')
    .where('forgotten_at', 'is', null)
    .where((where) => where.or([where('expires_at', 'is', null), where('expires_at', '>', now)]));
}

export function memoryOf(row: Selectable<MemoriesTable>): Memory {
  return {
    id: row.id,
    kind: row.kind,
    standing: row.standing,
    text: row.text,
    subject: row.subject,
    scopes: unpackScopes(row.scopes),
    orderFor: row.order_for,
    author: row.author,
    personId: row.person_id,
    source: { system: row.system, ref: row.ref, url: row.url },
    passage: row.passage,
    uses: row.uses,
    createdAt: row.created_at,
    expiresAt: row.expires_at,
  };
}
