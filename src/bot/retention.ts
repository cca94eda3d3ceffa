import { setImmediate } from 'node:timers/promises';
import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import { DAY } from '../store/clock.js';
import type { Core } from './core.js';

const AT_ONCE = 200;
/** One sweep must not hold up a start. The next one goes on. */
const MOST_MS = 5_000;

/** In days. Undefined keeps for ever. */
export type Retention = { readonly conversations?: number; readonly audit?: number };

/** Deletes the turns and the audit entries that are past their time. Memories and quotes have rules of their own. */
export async function deleteOld({ store, clock, log }: Core, { conversations, audit }: Retention): Promise<void> {
  const { db } = store;
  const until = performance.now() + MOST_MS;
  let deleted = 0;
  const inBatches = async (batch: () => Promise<number>): Promise<void> => {
    while (performance.now() < until) {
      const count = await batch();
      if (count === 0) break;
      deleted += count;
      await setImmediate();
    }
  };
  const rows = async (table: 'audit' | 'chat' | 'job_runs' | 'outbox', isOld: RawBuilder<boolean>): Promise<number> => {
    const [name, key] = [sql.table(table), sql.ref(table === 'outbox' ? 'id' : 'seq')];
    const { numAffectedRows } =
      await sql`delete from ${name} where ${key} in (select ${key} from ${name} where ${isOld} limit ${AT_ONCE})`.execute(
        db,
      );
    return Number(numAffectedRows);
  };

  if (conversations !== undefined) {
    const before = clock() - conversations * DAY;
    const open = db.selectFrom('calls').select('run_id').where('state', 'in', ['held', 'approved']);
    await inBatches(() =>
      store.transaction(async (tx) => {
        const old = tx
          .selectFrom('runs')
          .select('id')
          .where('created_at', '<', before)
          .where('state', '!=', 'waiting')
          .where('id', 'not in', open);
        const ids = (await old.limit(AT_ONCE).execute()).map(({ id }) => id);
        if (ids.length === 0) return 0;
        for (const table of ['calls', 'flags', 'replies'] as const)
          await tx.deleteFrom(table).where('run_id', 'in', ids).execute();
        await tx.deleteFrom('runs').where('id', 'in', ids).execute();
        return ids.length;
      }),
    );
    await inBatches(() => rows('outbox', sql`created_at < ${before} and state in ('delivered', 'failed')`));
    await inBatches(() => rows('chat', sql`created_at < ${before}`));
    await inBatches(() =>
      rows('job_runs', sql`started_at < ${before} and state != 'running' and delivery != 'waiting'`),
    );
  }
  if (audit !== undefined) await inBatches(() => rows('audit', sql`at < ${clock() - audit * DAY}`));
  if (deleted === 0) return;
  log.info({ rows: deleted }, 'Deleted what was past its retention');
  await store.emptyJournal();
}
