import { sql } from 'kysely';
import type { Core } from '../bot/core.js';
import { describeGrant, grantsOf, jobGrantTerms } from '../bot/gate/grants.js';
import { notice, offer } from '../bot/say.js';
import { tell } from '../bot/tell.js';
import { Ticker } from '../bot/ticker.js';
import { DAY } from '../store/clock.js';
import { newId } from '../store/ids.js';
import { deleteJob } from './changes.js';
import type { Job } from './job.js';
import { getJob, jobOf } from './job.js';
import { RUN_TASK } from './running.js';
import { localTime, nextRuns } from './schedule.js';

const TICK_MS = 1_000;
const REMIND_BEFORE = 3 * DAY;
const RUNS_KEPT = 50;
/** A job whose only time has passed stays listed for this long. */
const ENDED_KEPT = 7 * DAY;

/** Begins the runs that are due, by the injected clock. */
export class Scheduler extends Ticker {
  constructor(private readonly core: Core) {
    super(
      TICK_MS,
      () => this.#tick(),
      (error) => core.log.error({ err: error }, 'The jobs that are due could not be begun'),
    );
  }

  async #tick(): Promise<void> {
    const { store, clock } = this.core;
    const now = clock();
    // A job waits for its last report to arrive, since its cursor moves only then.
    const isBusy = sql<boolean>`exists (select 1 from job_runs where job = jobs.id and (state = 'running' or delivery = 'waiting'))`;
    const due = await store.db
      .selectFrom('jobs')
      .selectAll()
      .where((where) =>
        where.or([
          where('asked', 'is not', null),
          where.and([where('paused', 'is', null), where('next_at', '<=', now)]),
        ]),
      )
      .where((where) => where.not(isBusy))
      .execute();
    for (const row of due) await this.#begin(jobOf(row), now);
    await this.#remind(now);
  }

  /** The next time is counted from now, so however many were missed, there is one run. */
  #begin(job: Job, now: number): Promise<void> {
    const { store, queue } = this.core;
    const dueAt = !job.paused && job.nextAt && job.nextAt <= now ? job.nextAt : undefined;
    return store.transaction(async (tx) => {
      const row = tx.updateTable('jobs').where('id', '=', job.id);
      const taken = dueAt
        ? row
            .where('next_at', '=', dueAt)
            .set({ next_at: nextRuns(job, now, 1)[0] ?? null, ...(job.asked === 'run' && { asked: null }) })
        : row.where('asked', 'is not', null).set({ asked: null });
      if ((await taken.executeTakeFirst()).numUpdatedRows === 0n) return;
      const id = newId('r');
      const cause = dueAt ? 'schedule' : (job.asked ?? 'run');
      await tx
        .insertInto('job_runs')
        .values({
          id,
          job: job.id,
          cause,
          due_at: dueAt ?? now,
          started_at: now,
          attempts: 0,
          state: 'running',
          delivery: 'none',
          tally: '{}',
        })
        .execute();
      await queue.enqueue(tx, { lane: `job:${job.id}`, kind: RUN_TASK, subject: id });
    });
  }

  async #remind(now: number): Promise<void> {
    const { core } = this;
    const ending = await core.store.db
      .selectFrom('grants')
      .select(['id', 'person_id'])
      .where((where) =>
        where.and([
          where('job', 'is not', null),
          where('reminded', '=', 0),
          where('expires_at', '<=', now + REMIND_BEFORE),
        ]),
      )
      .execute();
    for (const { id, person_id } of ending) {
      const grant = (await grantsOf(core, person_id)).find((one) => one.id === id);
      const job = grant?.job && (await getJob(core.store.db, grant.job.id));
      if (grant?.job && job?.nextAt) {
        const line = `This grant ends on ${localTime(grant.expiresAt, job.zone)}. ${describeGrant(core, grant)}. Renewed, it holds ${await jobGrantTerms(core, grant.job.sources, grant.daily)}`;
        await tell(
          core,
          person_id,
          notice(
            core.scrubber,
            'A job is about to lose a grant.',
            offer(core.scrubber, line, { label: 'Renew', verb: 'renew', target: id }),
          ),
        );
      }
      await core.store.db
        .updateTable('grants')
        .set({ reminded: 1 })
        .where('id', '=', id)
        .where('expires_at', '<=', now + REMIND_BEFORE)
        .execute();
    }
  }
}

export async function sweepJobs(core: Core): Promise<void> {
  const { db } = core.store;
  for (const job of (await db.selectFrom('jobs').selectAll().execute()).map(jobOf)) {
    const runs = db.selectFrom('job_runs').where('job', '=', job.id).orderBy('seq', 'desc');
    const latest = await runs.select(['seq', 'started_at']).limit(RUNS_KEPT).execute();
    if (!job.nextAt && (latest[0]?.started_at ?? Infinity) < core.clock() - ENDED_KEPT)
      await core.store.transaction((tx) => deleteJob(core, tx, job));
    else
      await db
        .deleteFrom('job_runs')
        .where('job', '=', job.id)
        .where('seq', '<', latest.at(-1)?.seq ?? 0)
        .execute();
  }
}
