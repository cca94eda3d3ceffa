import type { Selectable } from 'kysely';
import type { Scope } from '../guard/label.js';
import type { MemoriesTable } from '../store/schema.js';

export type Source = { readonly system: string; readonly ref: string | null; readonly url: string | null };

export type Memory = {
  readonly id: string;
  readonly kind: MemoriesTable['kind'];
  /** A held memory is never recalled. It waits for a person to confirm it. */
  readonly standing: MemoriesTable['standing'];
  readonly text: string;
  readonly subject: string | null;
  readonly scopes: readonly Scope[];
  /** Set on a standing order: the id of the person whose runs it applies to, or `team`. */
  readonly orderFor: string | null;
  /** On whose word it stands. For a claim this is whoever wrote the content that it came from. */
  readonly author: string;
  /** The person who saved it, or whose run did. */
  readonly personId: string;
  readonly source: Source;
  /** The text that a claim was drawn from. */
  readonly passage: string | null;
  readonly createdAt: number;
  readonly expiresAt: number | null;
};

export const TEAM = 'team';

export function packScopes(scopes: readonly Scope[]): string {
  return scopes.length > 0 ? scopes.join(' ') : 'anyone';
}

export function unpackScopes(packed: string): Scope[] {
  return packed.split(' ') as Scope[];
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
    createdAt: row.created_at,
    expiresAt: row.expires_at,
  };
}
