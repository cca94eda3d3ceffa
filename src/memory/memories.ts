import type { Updateable } from 'kysely';
import { isWorkspace, type Scope } from '../guard/label.js';
import { type Clock, DAY } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { MemoriesTable } from '../store/schema.js';
import { packScopes } from '../store/scopes.js';
import type { Store } from '../store/store.js';
import { noteChange, SEEN_AGAIN } from './history.js';
import { liveMemories, type Memory, memoryOf, type Source, TEAM, UNDO_TIME } from './memory.js';
import { isOrder, isUncheckable } from './orders.js';
import { wording } from './wording.js';

export const CLAIM_DAYS = 14;

/** Text to keep, already scrubbed. `by` says whose words they are, and so decides the standing. */
export type Draft = Pick<Memory, 'text' | 'scopes' | 'author' | 'source'> & {
  readonly by: 'person' | 'promotion' | 'unmarked run' | 'marked run';
  readonly personId: string;
  readonly subject?: string;
  readonly passage?: string;
};

export type Saved = { readonly memory: Memory; readonly isNew: boolean };

const FIRST_LINE = {
  person: 'stated',
  promotion: 'confirmed from a quote',
  'unmarked run': 'saved by the model (unmarked run)',
  'marked run': 'saved by the model (marked run)',
};

/** Facts and claims, from saving to forgetting. Each change leaves a line in the memory's history. */
export class Memories {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** `restated` are memories that say the same in other words. */
  async save(draft: Draft, restated: readonly Memory[] = []): Promise<Saved> {
    const now = this.clock();
    const words = wording(draft.text, draft.author, now);
    const standing = standingOf(draft);
    const orderFor = isByPerson(draft) && isOrder(draft.text) ? draft.personId : null;
    return this.store.transaction(async (tx) => {
      const copies = (await liveMemories(tx, now).selectAll().where('digest', '=', words.digest).execute()).map(
        memoryOf,
      );
      const twins = [...new Map([...copies, ...restated].map((twin) => [twin.id, twin])).values()].filter((twin) =>
        haveSameReaders(twin.scopes, draft.scopes),
      );
      // Seen twice is still one memory: it gains no rank and no time.
      const known = twins.find(
        (twin) => standing !== 'trusted' || (twin.standing === 'trusted' && twin.orderFor === orderFor),
      );
      if (known) {
        await noteChange(tx, known.id, now, draft.personId, `${SEEN_AGAIN} in ${draft.source.system}`);
        return { memory: known, isNew: false };
      }
      for (const { id } of twins.filter((twin) => twin.standing !== 'trusted')) {
        await tx.updateTable('memories').set({ forgotten_at: now }).where('id', '=', id).execute();
        await noteChange(tx, id, now, draft.personId, 'restated as a fact');
      }
      const row = await tx
        .insertInto('memories')
        .values({
          ...words,
          id: newId('m'),
          kind: standing === 'trusted' ? 'fact' : 'claim',
          standing,
          subject: draft.subject,
          scopes: packScopes(draft.scopes),
          order_for: orderFor,
          person_id: draft.personId,
          ...(draft.source satisfies Source),
          passage: draft.passage,
          uses: 0,
          created_at: now,
          expires_at: standing === 'trusted' ? null : now + CLAIM_DAYS * DAY,
        })
        .returningAll()
        .executeTakeFirstOrThrow();
      await noteChange(tx, row.id, now, draft.personId, FIRST_LINE[draft.by]);
      return { memory: memoryOf(row), isNew: true };
    });
  }

  /** The caller checks that the person may read it. */
  async get(id: string, state: 'live' | 'forgotten' = 'live'): Promise<Memory | undefined> {
    const { db } = this.store;
    const forgotten = db
      .selectFrom('memories')
      .selectAll()
      .where((where) =>
        where.or([where('forgotten_at', '>', this.clock() - UNDO_TIME), where('replaced_by', 'is not', null)]),
      );
    const row = await (state === 'live' ? liveMemories(db, this.clock()).selectAll() : forgotten)
      .where('id', '=', id)
      .executeTakeFirst();
    return row && memoryOf(row);
  }

  forget(id: string, personId: string): Promise<void> {
    return this.change(id, personId, 'forgotten', { forgotten_at: this.clock() });
  }

  /** With no Undo. */
  erase(id: string): Promise<void> {
    return this.store.transaction(async (tx) => {
      await tx.deleteFrom('memory_history').where('memory_id', '=', id).execute();
      await tx.deleteFrom('memories').where('id', '=', id).execute();
    });
  }

  restore(id: string, personId: string): Promise<void> {
    return this.change(id, personId, 'restored', { forgotten_at: null, replaced_by: null });
  }

  /** The link to a narrower place goes, since its new readers may not know of that place. */
  share(id: string, personId: string, scope: 'workspace' | 'anyone'): Promise<void> {
    return this.change(id, personId, `shared with ${scope}`, { scopes: scope, passage: null, ref: null, url: null });
  }

  makeTeamOrder(id: string, personId: string): Promise<void> {
    return this.change(id, personId, "made the team's order", { order_for: TEAM });
  }

  /** Counts a recall, which moves a claim up the review queue. */
  async noteUse(memories: readonly Memory[]): Promise<void> {
    const ids = memories.filter(({ kind }) => kind === 'claim').map(({ id }) => id);
    if (ids.length === 0) return;
    await this.store.db
      .updateTable('memories')
      .set((set) => ({ uses: set('uses', '+', 1) }))
      .where('id', 'in', ids)
      .execute();
  }

  /** Erases what has lapsed, and what was forgotten too long ago to undo. A fact's earlier versions go with it. */
  async sweep(): Promise<void> {
    const now = this.clock();
    await this.store.transaction(async (tx) => {
      const ended = tx
        .selectFrom('memories')
        .select('id')
        .where((where) => where.or([where('expires_at', '<=', now), where('forgotten_at', '<=', now - UNDO_TIME)]))
        .where((where) =>
          where.or([
            where('replaced_by', 'is', null),
            where('replaced_by', 'not in', tx.selectFrom('memories').select('id')),
          ]),
        );
      for (let erased = 1n; erased > 0n;) {
        await tx.deleteFrom('memory_history').where('memory_id', 'in', ended).execute();
        erased = (await tx.deleteFrom('memories').where('id', 'in', ended).executeTakeFirst()).numDeletedRows;
      }
    });
  }

  change(id: string, personId: string, change: string, values: Updateable<MemoriesTable>): Promise<void> {
    return this.store.transaction(async (tx) => {
      await tx.updateTable('memories').set(values).where('id', '=', id).execute();
      await noteChange(tx, id, this.clock(), personId, change);
    });
  }
}

function isByPerson({ by }: Draft): boolean {
  return by === 'person' || by === 'promotion';
}

/** An order that the model saved would steer every later run, so it is held even when the run was unmarked. */
function standingOf(draft: Draft): Memory['standing'] {
  if (isByPerson(draft)) return 'trusted';
  if (isOrder(draft.text)) return 'held';
  if (draft.by === 'unmarked run') return 'trusted';
  return isUncheckable(draft.text) ? 'held' : 'unverified';
}

export function haveSameReaders(one: readonly Scope[], other: readonly Scope[]): boolean {
  const readers = (scopes: readonly Scope[]): string =>
    packScopes(scopes.map((scope) => (isWorkspace(scope) ? 'workspace' : scope)));
  return readers(one) === readers(other);
}

/** Whether whoever may read the old may read the new. */
export function reachesReadersOf(old: readonly Scope[], fact: readonly Scope[]): boolean {
  return fact.every(
    (scope) => scope === 'anyone' || old.includes(scope) || (isWorkspace(scope) && !old.includes('anyone')),
  );
}
