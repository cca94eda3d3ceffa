import type { Db } from '../store/schema.js';
import { storedSetting, storeSetting } from '../store/settings.js';

const SETTING = 'restored_at';

/** What came before this time may have been answered by the database that a backup replaced. It is 0 for one never restored. */
export async function restoredAt(db: Db): Promise<number> {
  return Number((await storedSetting(db, SETTING)) ?? 0);
}

/** Whatever was unfinished in a backup may have been finished since, so none of it is simply done again. */
export async function markRestored(tx: Db, now: number): Promise<void> {
  await storeSetting(tx, SETTING, String(now));
  await tx.updateTable('queue').set({ taken_by: null }).execute();
  // Its door then looks for it before it sends.
  await tx.updateTable('outbox').set({ state: 'sending', tried_at: 0 }).where('state', '=', 'waiting').execute();
  // These fail, and their askers are told.
  for (const table of ['runs', 'job_runs'] as const)
    await tx.updateTable(table).set({ attempts: 1_000 }).where('state', 'in', ['waiting', 'running']).execute();
  await tx
    .updateTable('calls')
    .set({
      state: 'lapsed',
      outcome: 'It waited when a backup was made, and may have been done since. Check before you ask again.',
    })
    .where('state', 'in', ['held', 'approved'])
    .execute();
}
