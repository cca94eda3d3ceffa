import { createHash } from 'node:crypto';
import type { Updateable } from 'kysely';
import { Fault } from '../guard/fault.js';
import { isWorkspace, type Scope } from '../guard/label.js';
import { type Clock, DAY } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Db, MemoriesTable } from '../store/schema.js';
import { packScopes } from '../store/scopes.js';
import type { Store } from '../store/store.js';
import { liveMemories, type Memory, memoryOf, type Source, TEAM } from './memory.js';
import { isOrder, isUncheckable } from './orders.js';
import { termsOf } from './terms.js';

export const MAX_MEMORY_LENGTH = 4_000;
export const CLAIM_DAYS = 14;
/** A forgotten memory is kept this long for Undo, and then erased. */
const UNDO_TIME = DAY;

/** Text to keep, already scrubbed. `by` says whose words they are, and so decides the standing. */
export type Draft = Pick<Memory, 'text' | 'scopes' | 'author' | 'personId' | 'source'> & {
  readonly by: 'person' | 'unmarked run' | 'marked run';
  readonly subject?: string;
  readonly passage?: string;
};

export type Saved = { readonly memory: Memory; readonly isNew: boolean };

export type Change = { readonly at: number; readonly change: string; readonly by: string | null };

const SEEN_AGAIN = 'seen again';
const PROMOTED = [
  'kind',
  'standing',
  'text',
  'terms',
  'digest',
  'order_for',
  'author',
  'person_id',
  'expires_at',
] as const;

/** Every change to what is known. Each leaves a line in the memory's history. */
export class Memories {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  async save(draft: Draft): Promise<Saved> {
    checkLength(draft.text);
    const now = this.clock();
    const standing = standingOf(draft);
    const orderFor = draft.by === 'person' && isOrder(draft.text) ? draft.personId : null;
    const digest = digestOf(draft.text);
    return this.store.transaction(async (tx) => {
      const twins = (await liveMemories(tx, now).selectAll().where('digest', '=', digest).execute())
        .map(memoryOf)
        .filter((twin) => readership(twin.scopes) === readership(draft.scopes));
      // Seen twice is still one memory: it gains no rank and no time.
      const known = twins.find(
        (twin) => standing !== 'trusted' || (twin.standing === 'trusted' && twin.orderFor === orderFor),
      );
      if (known) {
        await this.#note(tx, known.id, draft.personId, `${SEEN_AGAIN} in ${draft.source.system}`);
        return { memory: known, isNew: false };
      }
      for (const { id } of twins.filter((twin) => twin.standing !== 'trusted')) {
        await tx.updateTable('memories').set({ forgotten_at: now }).where('id', '=', id).execute();
        await this.#note(tx, id, draft.personId, 'restated as a fact');
      }
      const row = await tx
        .insertInto('memories')
        .values({
          id: newId('m'),
          kind: standing === 'trusted' ? 'fact' : 'claim',
          standing,
          text: draft.text,
          subject: draft.subject,
          terms: termsOf(draft.text).join(' '),
          digest,
          scopes: packScopes(draft.scopes),
          order_for: orderFor,
          author: draft.author,
          person_id: draft.personId,
          ...(draft.source satisfies Source),
          passage: draft.passage,
          uses: 0,
          created_at: now,
          expires_at: standing === 'trusted' ? null : now + CLAIM_DAYS * DAY,
        })
        .returningAll()
        .executeTakeFirstOrThrow();
      await this.#note(
        tx,
        row.id,
        draft.personId,
        draft.by === 'person' ? 'stated' : `saved by the model (${draft.by})`,
      );
      return { memory: memoryOf(row), isNew: true };
    });
  }

  /** The caller checks that the person may read it. */
  async get(id: string, state: 'live' | 'forgotten' = 'live'): Promise<Memory | undefined> {
    const { db } = this.store;
    const forgotten = db
      .selectFrom('memories')
      .selectAll()
      .where('forgotten_at', '>', this.clock() - UNDO_TIME);
    const row = await (state === 'live' ? liveMemories(db, this.clock()).selectAll() : forgotten)
      .where('id', '=', id)
      .executeTakeFirst();
    return row && memoryOf(row);
  }

  forget(id: string, personId: string): Promise<void> {
    return this.#change(id, personId, 'forgotten', { forgotten_at: this.clock() });
  }

  restore(id: string, personId: string): Promise<void> {
    return this.#change(id, personId, 'restored', { forgotten_at: null });
  }

  /** The link to a narrower place goes, since its new readers may not know of that place. */
  share(id: string, personId: string, scope: 'workspace' | 'anyone'): Promise<void> {
    return this.#change(id, personId, `shared with ${scope}`, { scopes: scope, passage: null, ref: null, url: null });
  }

  makeTeamOrder(id: string, personId: string): Promise<void> {
    return this.#change(id, personId, "made the team's order", { order_for: TEAM });
  }

  /** Promotion: the text becomes a fact on this person's word, and keeps its scopes. An order becomes their own. */
  async confirm(id: string, person: { id: string; name: string }, text: string): Promise<void> {
    checkLength(text);
    await this.store.transaction(async (tx) => {
      const claim = liveMemories(tx, this.clock()).where('id', '=', id).where('standing', '!=', 'trusted');
      const before = await claim.select(PROMOTED).executeTakeFirst();
      const fact = {
        kind: 'fact',
        standing: 'trusted',
        text,
        terms: termsOf(text).join(' '),
        digest: digestOf(text),
        order_for: isOrder(text) ? person.id : null,
        author: person.name,
        person_id: person.id,
        expires_at: null,
      } as const satisfies Record<(typeof PROMOTED)[number], unknown>;
      const promote = tx.updateTable('memories').set(fact).where('id', '=', id).where('standing', '!=', 'trusted');
      if (!before || (await promote.executeTakeFirst()).numUpdatedRows === 0n)
        throw new Fault('Somebody has settled that one already.');
      const change = `${text === before.text ? 'confirmed' : 'edited and confirmed'} (it came from ${before.author})`;
      await this.#note(tx, id, person.id, change, JSON.stringify(before));
    });
  }

  /** Only while the promotion is its last change: after a share, the old text would reach readers that it never had. */
  async undoConfirm(id: string, personId: string): Promise<void> {
    const changes = this.store.db.selectFrom('memory_history').select('undo').where('memory_id', '=', id);
    const last = await changes
      .where('change', 'not like', `${SEEN_AGAIN}%`)
      .orderBy('seq', 'desc')
      .limit(1)
      .executeTakeFirst();
    if (!last?.undo) throw new Fault('That memory has changed since it was confirmed. Forget it instead.');
    const before = JSON.parse(last.undo);
    // It may have been about to lapse, and Undo must not erase it.
    const expires_at = Math.max(before.expires_at, this.clock() + UNDO_TIME);
    await this.#change(id, personId, 'confirmation undone', { ...before, expires_at });
  }

  /** Counts a recall, which moves an unverified memory up the review queue. */
  async noteUse(memories: readonly Memory[]): Promise<void> {
    const ids = memories.filter(({ standing }) => standing !== 'trusted').map(({ id }) => id);
    if (ids.length === 0) return;
    await this.store.db
      .updateTable('memories')
      .set((set) => ({ uses: set('uses', '+', 1) }))
      .where('id', 'in', ids)
      .execute();
  }

  /** Oldest first. The caller checks that the person may read the memory. */
  history(id: string): Promise<Change[]> {
    return this.store.db
      .selectFrom('memory_history')
      .leftJoin('people', 'people.id', 'memory_history.person_id')
      .select(['at', 'change', 'people.name as by'])
      .where('memory_id', '=', id)
      .orderBy('seq')
      .execute();
  }

  /** Erases what has lapsed, and what was forgotten too long ago to undo. */
  async sweep(): Promise<void> {
    const now = this.clock();
    await this.store.transaction(async (tx) => {
      const ended = tx
        .selectFrom('memories')
        .select('id')
        .where((where) => where.or([where('expires_at', '<=', now), where('forgotten_at', '<=', now - UNDO_TIME)]));
      await tx.deleteFrom('memory_history').where('memory_id', 'in', ended).execute();
      await tx.deleteFrom('memories').where('id', 'in', ended).execute();
    });
  }

  #change(id: string, personId: string, change: string, values: Updateable<MemoriesTable>): Promise<void> {
    return this.store.transaction(async (tx) => {
      await tx.updateTable('memories').set(values).where('id', '=', id).execute();
      await this.#note(tx, id, personId, change);
    });
  }

  async #note(tx: Db, id: string, personId: string, change: string, undo?: string): Promise<void> {
    await tx
      .insertInto('memory_history')
      .values({ memory_id: id, at: this.clock(), person_id: personId, change, undo })
      .execute();
  }
}

/** An order that the model saved would steer every later run, so it is held even when the run was unmarked. */
function standingOf({ by, text }: Draft): Memory['standing'] {
  if (by === 'person') return 'trusted';
  if (isOrder(text)) return 'held';
  if (by === 'unmarked run') return 'trusted';
  return isUncheckable(text) ? 'held' : 'unverified';
}

/** Case, spacing and the closing full stop make no difference. Other marks do: -5 is not 5. */
function digestOf(text: string): string {
  const plain = text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim().replace(/[.!]$/, '');
  return createHash('sha256').update(plain).digest('base64url');
}

function readership(scopes: readonly Scope[]): string {
  return packScopes(scopes.map((scope) => (isWorkspace(scope) ? 'workspace' : scope)));
}

function checkLength(text: string): void {
  if (text.trim() === '') throw new Fault('A memory needs some words.');
  if (text.length <= MAX_MEMORY_LENGTH) return;
  throw new Fault(
    `A memory holds at most ${MAX_MEMORY_LENGTH.toLocaleString('en')} characters. Split it into smaller ones.`,
  );
}
