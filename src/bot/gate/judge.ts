import { type Case, decide, type Verdict } from '../../guard/decide.js';
import { joinScopes } from '../../guard/label.js';
import type { Core } from '../core.js';
import type { Run } from '../run/run.js';
import type { Prepared } from './calls.js';
import { grantsOf } from './grants.js';
import { reportModeUntil } from './report-mode.js';

/** Gathers the facts as they are now, and has the guard decide on them. */
export async function judge(
  core: Core,
  run: Run,
  tool: string,
  { args, plan }: Prepared,
): Promise<{ facts: Case; verdict: Verdict }> {
  const { reading } = run;
  const unreadable = await Promise.all(plan.destinations.map((to) => core.directory.unreadableAt(to, reading.carried)));
  const facts: Case = {
    tool,
    args,
    plan,
    reading,
    // With no destination declared, nobody can say who will read it.
    unreadable: plan.destinations.length > 0 ? joinScopes(...unreadable) : reading.carried,
    flagged: run.flagged,
    grants: await grantsOf(core, run.person.id),
    fetched: run.fetched,
    reportMode: (await reportModeUntil(core)) !== undefined,
    now: core.clock(),
    scrubber: core.scrubber,
  };
  return { facts, verdict: decide(facts) };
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
    scopes: [...scopes, run.seat.place.scope, ...(call?.plan.destinations.flatMap(({ scope }) => scope ?? []) ?? [])],
  });
}
