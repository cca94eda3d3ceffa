import { Fault } from '../guard/fault.js';
import type { Clock } from '../store/clock.js';
import type { Store } from '../store/store.js';
import { noteChange, SEEN_AGAIN } from './history.js';
import type { Memories } from './memories.js';
import { liveMemories, type Memory, memoryOf, UNDO_TIME } from './memory.js';
import { isOrder } from './orders.js';
import { wording } from './wording.js';

const PROMOTED = ['kind', 'standing', 'text', 'order_for', 'author', 'person_id', 'created_at', 'expires_at'] as const;
const MAX_VERSIONS = 50;

/** A claim that becomes a fact, and a fact that takes another's place. */
export class Revisions {
  constructor(
    private readonly store: Store,
    private readonly memories: Memories,
    private readonly clock: Clock,
  ) {}

  /** Promotion: the text becomes a fact on this person's word, and keeps its scopes. An order becomes their own. */
  async confirm(id: string, person: { id: string; name: string }, text: string): Promise<void> {
    const settled = new Fault('Somebody has settled that one already.');
    await this.store.transaction(async (tx) => {
      const claim = liveMemories(tx, this.clock()).where('id', '=', id).where('standing', '!=', 'trusted');
      const before = await claim.select(PROMOTED).executeTakeFirst();
      if (!before) throw settled;
      const fact = {
        ...wording(text, person.name, before.created_at),
        kind: 'fact',
        standing: 'trusted',
        order_for: isOrder(text) ? person.id : null,
        person_id: person.id,
        expires_at: null,
      } as const;
      const promote = tx.updateTable('memories').set(fact).where('id', '=', id).where('standing', '!=', 'trusted');
      if ((await promote.executeTakeFirst()).numUpdatedRows === 0n) throw settled;
      const change = `${text === before.text ? 'confirmed' : 'edited and confirmed'} (it came from ${before.author})`;
      await noteChange(tx, id, this.clock(), person.id, change, JSON.stringify(before));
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
    const words = wording(before.text, before.author, before.created_at);
    await this.memories.change(id, personId, 'confirmation undone', { ...before, ...words, expires_at });
  }

  /** The old fact is recalled no more. It stays, with its own scopes and history, as an earlier version of the new. */
  replace(oldId: string, newId: string, personId: string): Promise<void> {
    return this.memories.change(oldId, personId, 'replaced', { forgotten_at: this.clock(), replaced_by: newId });
  }

  /** Newest first. The caller checks which of them the person may read. */
  async earlierVersions(id: string, depth = MAX_VERSIONS): Promise<Memory[]> {
    const versions: Memory[] = [];
    for (let ids = [id], level = 0; ids.length > 0 && level < depth; level++) {
      const rows = await this.store.db.selectFrom('memories').selectAll().where('replaced_by', 'in', ids).execute();
      versions.push(...rows.map(memoryOf));
      ids = rows.map((row) => row.id);
    }
    return versions;
  }
}
