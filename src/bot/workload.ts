import { dayOf } from '../store/clock.js';
import type { Check } from './check.js';
import type { Core } from './core.js';
import type { Person } from './people.js';

export const USAGE_DAYS = 30;

export type Workload = {
  readonly runs: number;
  readonly deliveries: number;
  readonly retrying: number;
  readonly undelivered: number;
};
export type Spending = { readonly name: string; readonly today: number; readonly lately: number };

/** Counts only, so that anybody who is signed in may see them. */
export async function workload({ store: { db } }: Core): Promise<Workload> {
  const tasks = await db
    .selectFrom('queue')
    .select(({ fn }) => ['kind', 'attempts', fn.countAll<number>().as('count')])
    .groupBy(['kind', 'attempts'])
    .execute();
  const sum = (counts: (task: (typeof tasks)[number]) => boolean): number =>
    tasks.filter(counts).reduce((total, { count }) => total + count, 0);
  const failed = db
    .selectFrom('outbox')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('state', '=', 'failed');
  return {
    runs: sum(({ kind }) => kind === 'run'),
    deliveries: sum(({ kind }) => kind === 'deliver'),
    retrying: sum(({ attempts }) => attempts > 0),
    undelivered: (await failed.executeTakeFirstOrThrow()).count,
  };
}

export function workloadCheck({ retrying, undelivered }: Workload): Check {
  const troubles = [
    ...(retrying > 0 ? [`${retrying} failed and will be tried again`] : []),
    ...(undelivered > 0 ? [`${undelivered} could not be delivered at all`] : []),
  ];
  if (troubles.length === 0) return { name: 'Queue', state: 'ok', detail: 'Nothing is stuck.' };
  return {
    name: 'Queue',
    state: 'warning',
    detail: `Of the queued work, ${troubles.join(', and ')}. The log of \`sayso start\` has each cause.`,
  };
}

/** A person's own tokens or, for an admin, everybody's. The biggest spender comes first. */
export async function spending({ store, clock }: Core, person: Person): Promise<Spending[]> {
  const today = dayOf(clock());
  const days = store.db
    .selectFrom('usage')
    .innerJoin('people', 'people.id', 'usage.person_id')
    .select(['id', 'name', 'day', 'tokens'])
    .where('day', '>', today - USAGE_DAYS);
  const totals = new Map<string, Spending>();
  for (const { id, name, day, tokens } of await (person.role === 'admin'
    ? days
    : days.where('id', '=', person.id)
  ).execute()) {
    const sum = totals.get(id) ?? { name, today: 0, lately: 0 };
    totals.set(id, { name, today: sum.today + (day === today ? tokens : 0), lately: sum.lately + tokens });
  }
  return [...totals.values()].sort((a, b) => b.lately - a.lately);
}
