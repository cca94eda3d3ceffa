import { type Case, decide, type Verdict } from '../../guard/decide.js';
import type { Scope } from '../../guard/label.js';
import { joinScopes } from '../../guard/label.js';
import type { Plan } from '../../guard/plan.js';
import type { Core } from '../core.js';
import type { Run } from '../run/run.js';
import type { Prepared } from './calls.js';
import { grantsOf, spendGrant } from './grants.js';
import { reportModeUntil } from './report-mode.js';
import { waivedFor } from './waivers.js';

/** The scopes of all that a call could take to its destination, besides the asker's own words. */
export function carriedBy(run: Run, plan: Plan): Scope[] {
  return joinScopes(run.reading.carried, plan.carries ?? []);
}

/** Those of them that somebody at a destination may not read. With none declared, nobody can say who will read them. */
export async function unreadableAtAny({ directory }: Core, run: Run, plan: Plan): Promise<Scope[]> {
  const carried = carriedBy(run, plan);
  if (plan.destinations.length === 0) return carried;
  const places = [...plan.destinations, ...(plan.copyAt ? [plan.copyAt] : [])];
  return joinScopes(...(await Promise.all(places.map((to) => directory.unreadableAt(to, carried)))));
}

/** Gathers the facts as they are now, and has the guard decide on them. */
export async function judge(
  core: Core,
  run: Run,
  tool: string,
  { args, plan }: Prepared,
): Promise<{ facts: Case; verdict: Verdict }> {
  const { reading } = run;
  const facts: Case = {
    tool,
    args,
    plan,
    reading,
    unreadable: await unreadableAtAny(core, run, plan),
    flagged: run.flagged,
    grants: await grantsOf(core, run.person.id),
    job: run.job,
    waived: run.job && (await waivedFor(core, run.job)),
    fetched: [...run.fetchedBefore, ...run.fetched],
    reportMode: !run.job?.isTrial && (await reportModeUntil(core)) !== undefined,
    now: core.clock(),
    scrubber: core.scrubber,
  };
  return { facts, verdict: decide(facts) };
}

/** As `judge`, and a grant that lets the call through is used once. */
export async function judgeAndSpend(
  core: Core,
  run: Run,
  tool: string,
  call: Prepared,
): Promise<{ facts: Case; verdict: Verdict }> {
  const { facts, verdict } = await judge(core, run, tool, call);
  const grantId = verdict.kind === 'allow' && !run.job?.isTrial && !run.isDelegate ? verdict.grantId : undefined;
  if (!grantId || (await spendGrant(core, grantId))) return { facts, verdict };
  return { facts, verdict: { kind: 'hold', row: 8, reason: 'Your grant is used up for today.' } };
}

export function recordVerdict(core: Core, run: Run, tool: string, verdict: Verdict, call?: Prepared): Promise<void> {
  const { marked, scopes } = run.reading;
  return core.audit.record(core.store.db, {
    personId: run.person.id,
    runId: run.id,
    subject: tool,
    verdict: verdict.kind === 'report' ? `would ${verdict.wouldBe}` : verdict.kind,
    rule: verdict.row,
    reason: verdict.reason,
    detail: { args: call?.args, destinations: call?.plan.destinations.map(({ name }) => name), marked },
    // The name of a private channel is private too.
    scopes: [
      ...scopes,
      run.seat.place.scope,
      ...(call?.plan.carries ?? []),
      ...(call?.plan.destinations.flatMap(({ scope }) => scope ?? []) ?? []),
    ],
  });
}
