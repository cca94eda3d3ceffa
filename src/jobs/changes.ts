import type { Core } from '../bot/core.js';
import { grantsOf } from '../bot/gate/grants.js';
import { Fault } from '../guard/fault.js';
import type { Grant } from '../guard/grant.js';
import type { Db } from '../store/schema.js';
import type { Job } from './job.js';
import { localTime, nextRuns } from './schedule.js';

export const JOB_CHANGES = ['pause', 'resume', 'run', 'trial', 'delete'] as const;
export type JobChange = (typeof JOB_CHANGES)[number];

export const CHANGE_WORDS: Record<JobChange, string> = {
  pause: 'Pause',
  resume: 'Resume',
  run: 'Run now',
  trial: 'Trial run',
  delete: 'Delete',
};

/** The caller has made sure that it is the owner's wish. Gives a sentence for them. */
export async function changeJob(core: Core, job: Job, change: JobChange): Promise<string> {
  const [nextAt] = nextRuns(job, core.clock(), 1);
  if (change === 'resume' && !nextAt && !job.nextAt)
    throw new Fault('Its time has passed. Edit it to give it a new one.');
  await core.store.transaction(async (tx) => {
    const row = tx.updateTable('jobs').where('id', '=', job.id);
    if (change === 'pause') await row.set({ paused: 'You said so.', asked: null }).execute();
    // A reminder whose time passed during the pause still comes.
    else if (change === 'resume')
      await row.set({ paused: null, failures: 0, next_at: nextAt ?? job.nextAt ?? null }).execute();
    else if (change === 'delete') await deleteJob(core, tx, job);
    else await row.set({ asked: change }).execute();
    await core.audit.record(tx, {
      personId: job.ownerId,
      subject: 'job',
      verdict: change,
      reason: 'Its owner said so.',
      detail: { name: job.name },
    });
  });
  return {
    pause: `“${job.name}” is paused. What comes meanwhile is in its first report afterwards.`,
    resume: `“${job.name}” is on again.${nextAt ? ` Its next run is on ${localTime(nextAt, job.zone)}.` : ''}`,
    run: `“${job.name}” runs now, and reports to ${job.outlet.name}.`,
    trial: `“${job.name}” has a trial run now, which acts on nothing. You alone get its report.`,
    delete: `“${job.name}” is deleted, with its grants.`,
  }[change];
}

export async function deleteJob(core: Core, tx: Db, job: Job): Promise<void> {
  await endGrants(core, tx, job);
  await tx.deleteFrom('job_seen').where('job', '=', job.id).execute();
  await tx.deleteFrom('job_runs').where('job', '=', job.id).execute();
  await tx.deleteFrom('jobs').where('id', '=', job.id).execute();
}

export async function grantsOfJob(core: Core, job: Job, db = core.store.db): Promise<Grant[]> {
  return (await grantsOf(core, job.ownerId, db)).filter((grant) => grant.job?.id === job.id);
}

/** What it has asked for, and not been given, ends too. */
export async function endGrants(core: Core, tx: Db, job: Job): Promise<void> {
  for (const grant of await grantsOfJob(core, job, tx))
    await tx.deleteFrom('grants').where('id', '=', grant.id).execute();
  await tx.deleteFrom('grants').where('expires_at', '<=', core.clock()).execute();
  await tx.deleteFrom('waivers').where('job', '=', job.id).execute();
  await lapseHeld(tx, job.id);
}

export async function lapseHeld(db: Db, jobId: string, butOf = ''): Promise<void> {
  const runs = db.selectFrom('job_runs').select('id').where('job', '=', jobId).where('id', '!=', butOf);
  await db
    .updateTable('calls')
    .set({ state: 'lapsed', outcome: 'Not done.' })
    .where('state', '=', 'held')
    .where('run_id', 'in', runs)
    .execute();
}
