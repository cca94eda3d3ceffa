import type { Bot } from '../bot/bot.js';
import { abandonCalls } from '../bot/gate/interrupted.js';
import { isMember } from '../bot/people.js';
import { restoredAt } from '../bot/restored.js';
import { unattendedRun } from '../bot/run/run.js';
import { Fault } from '../guard/fault.js';
import { failRun, finishRun } from './finishing.js';
import { getJob, usesADay, versionOf } from './job.js';
import { readOutlet } from './places.js';
import { findingsOf } from './report/write.js';

export const RUN_TASK = 'job-run';

/** Counts errors and crashes alike. */
const MAX_ATTEMPTS = 3;

/** The queue's handler. It takes a run to its report in the outbox, or to a failure that its owner is told of. */
export async function runJob(bot: Bot, id: string, signal: AbortSignal): Promise<void> {
  const { core } = bot;
  signal.throwIfAborted();
  const running = core.store.db.updateTable('job_runs').where('id', '=', id).where('state', '=', 'running');
  const row = await running
    .set((set) => ({ attempts: set('attempts', '+', 1) }))
    .returningAll()
    .executeTakeFirst();
  const job = row && (await getJob(core.store.db, row.job));
  if (!row || !job) return;
  const owner = await core.directory.current(job.ownerId);
  if (!owner || !isMember(owner))
    return void (await running.set({ state: 'failed', problem: 'Its owner has been deactivated.' }).execute());

  const run = unattendedRun(owner, core.scrubber, id, `job:${job.id}`);
  run.zone = job.zone;
  run.job = { ...versionOf(job), name: job.name, daily: usesADay(job), isTrial: row.cause === 'trial' };
  try {
    if (row.attempts > MAX_ATTEMPTS)
      throw new Fault('It broke off three times. The log of `sayso start` has the cause.');
    if (row.cause === 'schedule' && row.due_at < (await restoredAt(core.store.db)))
      throw new Fault('It was due before a backup was restored, and may have run already. If it did not, run it now.');
    if (row.attempts > 1) await abandonCalls(core, run);
    const outlet = await readOutlet(core, owner, job.outlet.typed);
    const findings = await findingsOf({ bot, job, run, isForOwner: !outlet.as, mayAct: !run.hasActedBefore, signal });
    await finishRun(core, job, run, row, outlet, findings);
  } catch (error) {
    // Sayso's own stopping is no failure of the job's.
    if (signal.aborted) await running.set({ attempts: Math.max(1, row.attempts - 1) }).execute();
    if (signal.aborted || !(error instanceof Fault)) throw error;
    await failRun(core, job, run, row, error.message);
  }
}
