import type { Destination, Trace } from './destination.js';
import { covers, type Grant, isLive, type JobVersion } from './grant.js';
import { whyOnlyOnAClick } from './held-work.js';
import type { Scope } from './label.js';
import { carriesPrivateValue, isOverPageLimit, lookupPasses, PAGES_PER_RUN, PAGES_PER_SITE } from './lookups.js';
import type { Plan } from './plan.js';
import type { Reading } from './reading.js';
import { scrubData } from './scrub-data.js';
import type { Scrubber } from './secrets.js';
import type { ShellRule } from './shell/kinds.js';
import { names, traceOf } from './tracing.js';

/** All that the decision may look at. It holds no role: an admin gets everybody's answer. */
export type Case = {
  readonly tool: string;
  readonly args: unknown;
  readonly plan: Plan;
  readonly reading: Reading;
  /** Those of `reading.carried` and `plan.carries` that someone at a destination may not read. */
  readonly unreadable: readonly Scope[];
  /** The conversation holds a flag that nobody has trusted. */
  readonly flagged: boolean;
  readonly grants: readonly Grant[];
  readonly job?: JobVersion;
  /** The shell rules that an admin has let the job off. */
  readonly waived?: readonly ShellRule[];
  /** The pages that this run has fetched so far. */
  readonly fetched: readonly string[];
  readonly reportMode: boolean;
  readonly now: number;
  readonly scrubber: Scrubber;
};

/** `row` is the row of the table that matched, or 0 when deciding failed. */
export type Verdict =
  | { readonly kind: 'allow'; readonly row: number; readonly reason: string; readonly grantId?: string }
  | { readonly kind: 'refuse' | 'hold'; readonly row: number; readonly reason: string }
  /** Report mode lets the call run, and records what would have become of it. */
  | { readonly kind: 'report'; readonly row: number; readonly reason: string; readonly wouldBe: 'refuse' | 'hold' };

/** The one decision, for every call from every door. */
export function decide(call: Case): Verdict {
  try {
    const verdict = firstMatchingRow(call);
    if ((verdict.kind === 'refuse' || verdict.kind === 'hold') && reportModeLifts(verdict, call)) {
      return { ...verdict, kind: 'report', wouldBe: verdict.kind };
    }
    return verdict;
  } catch {
    return { kind: 'refuse', row: 0, reason: 'The guard could not check this call.' };
  }
}

function firstMatchingRow(call: Case): Verdict {
  const { plan, reading, unreadable } = call;
  const { lookup, destinations, effect } = plan;

  const credential = scrubData(call.args, call.scrubber).removed[0];
  if (credential) {
    return { kind: 'refuse', row: 1, reason: `It holds a credential (${credential}), and those are never passed on.` };
  }

  const untraced = reading.marked && destinations.find((destination) => originOf(destination, call) === undefined);
  if (untraced) {
    const reason = `The ${untraced.kind} that it goes to came neither from you nor from a record that identifies somebody. To use it, ${howToName(call)}.`;
    return { kind: 'refuse', row: 2, reason };
  }

  if (reading.marked && lookup && carriesPrivateValue(lookup, reading)) {
    return { kind: 'refuse', row: 3, reason: 'It would carry something out that stands only in non-public content.' };
  }

  const stopped = whyOnlyOnAClick(plan, reading.marked, call.flagged, call.waived ?? []);
  if (stopped) return { kind: 'hold', row: 8, reason: stopped };
  if (effect === 'read' && !lookup && destinations.length === 0)
    return { kind: 'allow', row: 4, reason: 'It only reads.' };
  if (plan.staysAs === 'memory') return { kind: 'allow', row: 4, reason: 'It stays inside Sayso.' };
  if (plan.staysAs === 'draft' && reading.asker.present)
    return { kind: 'allow', row: 4, reason: 'A draft reaches nobody.' };
  if (plan.staysAs === 'reminder' && reading.asker.present)
    return { kind: 'allow', row: 4, reason: 'It gives you back your own words, and reaches nobody else.' };

  if (lookup && isOverPageLimit(lookup, call.fetched)) {
    return {
      kind: 'refuse',
      row: 5,
      reason: `One request gets ${PAGES_PER_SITE} pages a site, and ${PAGES_PER_RUN} in all.`,
    };
  }
  if (effect === 'read' && lookup && lookupPasses(lookup, reading)) {
    return { kind: 'allow', row: 5, reason: 'Nothing private can be in it.' };
  }

  const typed = destinations.length > 0 && destinations.every((destination) => names(reading.ownWords, destination));
  if (effect === 'write' && !reading.marked && typed && unreadable.length === 0) {
    return { kind: 'allow', row: 6, reason: 'You named the destination, and nothing from outside was read.' };
  }

  const grant = liveGrants(call).find((candidate) => covers(candidate, call.tool, plan, unreadable));
  if (grant) return { kind: 'allow', row: 7, reason: 'A grant covers it.', grantId: grant.id };

  return { kind: 'hold', row: 8, reason: whyHeld(call) };
}

/** Where a destination was traced from, if it was. */
export function originOf(destination: Destination, call: Case): string | undefined {
  const granted = liveGrants(call).flatMap(({ pins }) =>
    pins.map(({ kind, id }): Trace => ({ kind, id, from: 'a grant' })),
  );
  return traceOf(destination, call.reading, [...(call.plan.traces ?? []), ...granted], call.plan.inReplyTo);
}

function liveGrants({ grants, reading, job, flagged, now }: Case): Grant[] {
  return grants.filter((grant) => isLive(grant, { asker: reading.asker, job, flagged, now }));
}

function howToName({ job, reading }: Case): string {
  if (job) return "name it in the job's instructions";
  return reading.asker.present ? 'type it yourself' : 'type it yourself in Slack or on the page';
}

function whyHeld({ plan, reading, unreadable, flagged, job }: Case): string {
  if (job) return 'The job has no grant that covers it.';
  if (plan.neverGranted) return 'It decides what I do while you are not there.';
  if (flagged) return 'This conversation holds content that tries to give orders.';
  if (!reading.asker.present) return 'Nobody was there to ask.';
  if (unreadable.length > 0) return 'I read something that not everyone at the destination may see.';
  if (plan.effect === 'irreversible') return 'It cannot be undone.';
  if (reading.marked) return 'I read something that you did not write, and it may have steered me.';
  return 'You did not name the destination yourself.';
}

/** Report mode never lifts a credential, a private value in a lookup, an irreversible call or a scope. */
function reportModeLifts(verdict: Verdict, call: Case): boolean {
  const { plan, reading } = call;
  const leaks =
    call.unreadable.length > 0 ||
    plan.shell?.reachesOut ||
    (plan.lookup !== undefined && !lookupPasses(plan.lookup, reading));
  return call.reportMode && (verdict.row === 2 || verdict.row === 8) && plan.effect !== 'irreversible' && !leaks;
}
