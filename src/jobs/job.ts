import { hash } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { Core } from '../bot/core.js';
import type { Outlet } from '../bot/door.js';
import { GRANT_USES_A_DAY } from '../bot/gate/grants.js';
import type { Person } from '../bot/people.js';
import { Fault } from '../guard/fault.js';
import type { JobVersion } from '../guard/grant.js';
import type { Scope } from '../guard/label.js';
import { partScope } from '../guard/label.js';
import { wordsOf } from '../memory/terms.js';
import type { JobsTable } from '../store/job-schema.js';
import type { Db } from '../store/schema.js';
import type { Timing } from './schedule.js';
import { describeTiming, localTime, runsADay } from './schedule.js';

/** A source by its key, with its name when it was chosen. */
export type JobSource = { readonly key: string; readonly name: string };

/** Stands for every channel and mailbox that the owner may read at the time of each run. */
export const EVERYTHING = '*';

export type Job = Timing & {
  readonly id: string;
  readonly ownerId: string;
  readonly name: string;
  /** A digest always reports, and a watch only on a match. A task has no sources, and a reminder no model. */
  readonly kind: JobsTable['kind'];
  readonly instructions: string;
  readonly sources: readonly JobSource[];
  readonly outlet: Pick<Outlet, 'typed' | 'name'>;
  readonly paused?: string;
  readonly nextAt?: number;
  readonly asked?: 'run' | 'trial';
  readonly cursor: Readonly<Record<number, number>>;
  readonly since: number;
  readonly failures: number;
};

export function jobOf(row: Selectable<JobsTable>): Job {
  const { id, name, kind, instructions, schedule, zone, since, failures } = row;
  return {
    id,
    name,
    kind,
    instructions,
    schedule,
    zone,
    since,
    failures,
    ownerId: row.person_id,
    sources: JSON.parse(row.sources),
    outlet: JSON.parse(row.outlet),
    paused: row.paused ?? undefined,
    nextAt: row.next_at ?? undefined,
    asked: row.asked ?? undefined,
    cursor: JSON.parse(row.cursor),
  };
}

export async function getJob(db: Db, id: string): Promise<Job | undefined> {
  const row = await db.selectFrom('jobs').selectAll().where('id', '=', id).executeTakeFirst();
  return row && jobOf(row);
}

/** Nobody sees another person's jobs, admins included. */
export async function jobsOf(db: Db, person: Person): Promise<Job[]> {
  return (
    await db.selectFrom('jobs').selectAll().where('person_id', '=', person.id).orderBy('created_at').execute()
  ).map(jobOf);
}

/** Takes its id or its name. */
export async function jobNamed(db: Db, person: Person, typed: string): Promise<Job> {
  const [job, other] = (await jobsOf(db, person)).filter(
    ({ id, name }) => id === typed.trim() || sameName(name, typed),
  );
  if (other) throw new Fault('Several of your jobs have that name. Give its id, which the list of jobs shows.');
  if (!job)
    throw new Fault('You have no such job. The Jobs page lists yours, as do "jobs" in a chat and "sayso job list".');
  return job;
}

export function sameName(first: string, second: string): boolean {
  return wordsOf(first).join(' ') === wordsOf(second).join(' ');
}

/** What a grant pins, so that an edit withdraws it. */
export function versionOf({
  id,
  kind,
  instructions,
  sources,
}: Pick<Job, 'id' | 'kind' | 'instructions' | 'sources'>): JobVersion {
  return { id, hash: hash('sha256', JSON.stringify([kind, instructions, sources.map(({ key }) => key).sort()])) };
}

export function jobUrl({ pageUrl }: Core, { id }: Pick<Job, 'id'>): string {
  return `${pageUrl}/jobs/${id}`;
}

export function stateOf({ paused, nextAt, zone }: Job): string {
  return paused ? `Paused. ${paused}` : nextAt ? `Next: ${localTime(nextAt, zone)}.` : 'Its time has passed.';
}

export function summaryOf(job: Job): string {
  const sources = job.sources.length > 0 ? ` of ${job.sources.map(({ name }) => name).join(', ')}` : '';
  return `“${job.name}”, a ${job.kind}${sources}, to ${job.outlet.name}. ${describeTiming(job)}. ${stateOf(job)}`;
}

export function instructionsScope({ id, ownerId }: Pick<Job, 'id' | 'ownerId'>): Scope {
  return partScope(ownerId, id);
}

export function deliveryGrantId(jobId: string): string {
  return `g_${jobId}`;
}

/** How often each of its grants may be used. */
export function usesADay(timing: Timing): number {
  return Math.max(GRANT_USES_A_DAY, 2 * runsADay(timing));
}
