import type { Core } from '../bot/core.js';
import type { Address } from '../bot/door.js';
import type { Message } from '../bot/message.js';
import type { Route } from '../bot/outbox.js';
import { notice } from '../bot/say.js';
import { onThePage, privateAddress } from '../bot/tell.js';
import { HOUR } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Db } from '../store/schema.js';
import type { Job } from './job.js';
import { getJob, jobUrl } from './job.js';
import { SEEN_FOR } from './news/gather.js';
import type { JobRun, Result } from './record.js';
import { nextRuns } from './schedule.js';

export const DELIVERED_TASK = 'job-delivered';

const MAX_FAILURES = 3;
const AT_ONCE = 500;

export function reportId(runId: string): string {
  return `o_${runId}`;
}

/** The queue's handler, once the outbox is done with a report. Only here does a job's cursor move. */
export async function settleDelivery(core: Core, id: string): Promise<void> {
  const { db } = core.store;
  const row = await db
    .selectFrom('job_runs')
    .selectAll()
    .where('id', '=', id)
    .where('delivery', '=', 'waiting')
    .executeTakeFirst();
  const job = row && (await getJob(db, row.job));
  if (!row?.result || !job) return;
  const { cursor, seen = [], turn, ...kept }: Result = JSON.parse(row.result);
  const arrival = await core.outbox.arrivalOf(reportId(id));
  const delivery = arrival && !kept.isWithheld ? 'delivered' : kept.message ? 'failed' : 'none';
  const problem = kept.isWithheld ? 'No grant covers it.' : await core.outbox.problemOf(reportId(id));
  const to = delivery === 'delivered' && arrival?.door === 'web' ? 'a chat on the page' : kept.to;
  const route = await routeToOwner(core, job);

  await core.store.transaction(async (tx) => {
    await tx
      .updateTable('job_runs')
      .set({ delivery, problem, result: JSON.stringify({ ...kept, to }) })
      .where('id', '=', id)
      .execute();
    if (arrival) await leaveTurn(core, tx, id, arrival, turn);
    if (delivery === 'failed') {
      const sentence = `The report of “${job.name}” could not be delivered to ${to}. ${problem ?? ''} You can read it on the Jobs page.`;
      const failure = await countFailure(core, tx, job, row, sentence);
      if (route) await core.outbox.send(tx, route, failure);
      return;
    }
    if (row.cause === 'trial') return;
    for (let start = 0; start < seen.length; start += AT_ONCE) {
      const rows = seen.slice(start, start + AT_ONCE).map(([key, at]) => ({ job: job.id, key, at }));
      await tx
        .insertInto('job_seen')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const since = cursor ? Math.max(job.since, row.started_at - SEEN_FOR) : job.since;
    await tx.deleteFrom('job_seen').where('job', '=', job.id).where('at', '<', since).execute();
    await tx
      .updateTable('jobs')
      .set({ since, failures: 0, cursor: JSON.stringify({ ...job.cursor, ...cursor }) })
      .where('id', '=', job.id)
      .execute();
  });
}

/** A reply under the report then goes on from it, with its mark, its scopes and its flags. */
async function leaveTurn(core: Core, tx: Db, runId: string, arrival: Address, entries?: string): Promise<void> {
  const { seq: _, ...run } = await tx.selectFrom('runs').selectAll().where('id', '=', runId).executeTakeFirstOrThrow();
  for (const thread of core.doors.get(arrival.door)?.threadsUnder?.(arrival) ?? [])
    await tx
      .insertInto('runs')
      .values({ ...run, id: newId('r'), key: `report:${thread}`, thread, entries, tokens: 0 })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

export async function routeToOwner(core: Core, { ownerId }: Job): Promise<Route | undefined> {
  const to = await privateAddress(core, ownerId);
  return to && { thread: `told:${ownerId}`, to, otherwise: [await onThePage(core, ownerId)] };
}

/** Gives what to tell the owner. */
export async function countFailure(
  core: Core,
  tx: Db,
  job: Job,
  { cause }: JobRun,
  sentence: string,
): Promise<Message> {
  const row = tx.updateTable('jobs').where('id', '=', job.id);
  const counted =
    cause === 'trial'
      ? undefined
      : await row
          .set((set) => ({ failures: set('failures', '+', 1) }))
          .returning('failures')
          .executeTakeFirst();
  const isOver = (counted?.failures ?? 0) >= MAX_FAILURES;
  if (isOver) await row.set({ paused: `It failed ${MAX_FAILURES} times in a row.` }).execute();
  // A job that runs often must not use up its tries in one short outage.
  const notBefore = core.clock() + (counted?.failures ?? 0) ** 2 * HOUR;
  if (cause === 'schedule')
    await row
      .where('next_at', '<', notBefore)
      .set({ next_at: nextRuns(job, notBefore - 1, 1)[0] ?? null })
      .execute();
  const next = isOver ? ` That makes ${MAX_FAILURES} failures in a row, so I have paused it.` : '';
  const kept = job.sources.length > 0 ? ' Nothing is skipped: its next report starts where the last one ended.' : '';
  return notice(core.scrubber, [
    `${sentence.replaceAll('`', '')}${next}${kept} `,
    { words: 'Open the job', url: jobUrl(core, job) },
  ]);
}
