import type { Selectable } from 'kysely';
import { sql } from 'kysely';
import type { Core } from '../bot/core.js';
import type { Message } from '../bot/message.js';
import type { Person } from '../bot/people.js';
import type { Scope } from '../guard/label.js';
import type { Slice } from '../memory/listings.js';
import type { Memory } from '../memory/memory.js';
import { quoteOf, quoteRows } from '../memory/quotes/quote.js';
import type { JobRunsTable } from '../store/job-schema.js';
import { readableScopes } from '../store/scopes.js';
import { among } from '../store/text-index.js';
import type { Job } from './job.js';

export type JobRun = Selectable<JobRunsTable>;

export type Tally = { readonly read: number; readonly done: number; readonly held: number; readonly tokens: number };

/** All that takes effect with the delivery. */
export type Result = {
  readonly message?: Message;
  /** Who may read that. */
  readonly scopes: readonly Scope[];
  readonly to?: string;
  /** What it had to tell its owner besides. */
  readonly notes?: string;
  readonly cursor?: Job['cursor'];
  /** The keys and times of what it covers. */
  readonly seen?: readonly (readonly [string, number])[];
  /** The `seq` of each of those quotes. */
  readonly quotes?: readonly number[];
  /** Its destination may not have it, so only its owner does. */
  readonly isWithheld?: boolean;
  /** The report as a turn, for a reply to go on from. */
  readonly turn?: string;
};

export type RunSummary = Omit<JobRun, 'tally' | 'result'> & Partial<Tally> & Pick<Result, 'message' | 'to'>;

/** The latest runs of a person's own job. A report that they may no longer read is left out. */
export async function runsOf(core: Core, person: Person, job: Job, limit: number): Promise<RunSummary[]> {
  const rows = await core.store.db
    .selectFrom('job_runs')
    .selectAll()
    .where('job', '=', job.id)
    .orderBy('seq', 'desc')
    .limit(limit)
    .execute();
  const results = rows.map(({ result }): Result => JSON.parse(result ?? '{"scopes":[]}'));
  const closed = await core.directory.viewer(person).unreadable(results.flatMap(({ scopes }) => scopes));
  return rows.map(({ tally, result: _, ...row }, index) => {
    const { message, to, scopes = [] } = results[index] ?? {};
    return {
      ...row,
      ...JSON.parse(tally),
      to,
      message: scopes.some((scope) => closed.includes(scope)) ? undefined : message,
    };
  });
}

export function describeDelivery({ state, delivery, to }: RunSummary): string {
  if (state === 'running') return 'Running';
  return {
    none: 'Nothing to deliver',
    waiting: `On its way to ${to}`,
    delivered: `Delivered to ${to}`,
    failed: `Not delivered to ${to}`,
  }[delivery];
}

/** The quotes that a run of a person's own job covered, as far as they may still read them. */
export async function coveredBy(
  core: Core,
  person: Person,
  job: Job,
  runId: string,
  { offset, limit }: Slice,
): Promise<{ total: number; quotes: Memory[] }> {
  const { db, dialect } = core.store;
  const row = await db
    .selectFrom('job_runs')
    .select('result')
    .where('job', '=', job.id)
    .where('id', '=', runId)
    .executeTakeFirst();
  const { quotes: seqs = [] }: Partial<Result> = JSON.parse(row?.result ?? '{}');
  const some = among(sql`quotes.seq`, seqs.slice(offset, offset + limit), dialect);
  const rows = await quoteRows(db)
    .where(some)
    .where('forgotten_at', 'is', null)
    .orderBy('quotes.source')
    .orderBy('at')
    .execute();
  const readable = new Set(await readableScopes(rows, core.directory.viewer(person)));
  return { total: seqs.length, quotes: rows.filter(({ scopes }) => readable.has(scopes)).map(quoteOf) };
}
