import { type Case, originOf } from '../../guard/decide.js';
import type { Trace } from '../../guard/destination.js';
import { isGrantable, mayBeGranted } from '../../guard/grant.js';
import { isWaivable } from '../../guard/held-work.js';
import { stripInvisible } from '../../guard/invisible.js';
import { joinScopes, sourceScope } from '../../guard/label.js';
import { printMarkdown } from '../../guard/outgoing/print.js';
import type { Plan } from '../../guard/plan.js';
import type { Core } from '../core.js';
import type { Button, Card, CardItem } from '../message.js';
import { describeFlag } from '../run/flags.js';
import type { Run } from '../run/run.js';
import type { Tool } from '../tool.js';
import type { JobOffer } from './calls.js';
import { type CallState, callsOf, HOLD_HOURS, type Hold, SAVED_AS_DRAFT, type StoredCall } from './calls.js';
import { GRANT_TERMS, grantIdFor, grantsOf, jobGrantTerms } from './grants.js';
import { carriedBy } from './judge.js';

const MAX_FLAGS_SHOWN = 3;

const OUTCOMES: Record<CallState, string | undefined> = {
  held: undefined,
  approved: 'Approved.',
  running: 'Approved.',
  done: 'Approved and done.',
  failed: 'Not done.',
  unknown: 'Its outcome is unknown.',
  denied: 'Denied.',
  lapsed: `Not done: nobody approved it in ${HOLD_HOURS} hours.`,
};

/** Code writes all that a card says. The model's words appear only in the call itself. */
export async function describeHold(
  core: Core,
  run: Run,
  tool: Pick<Tool, 'title' | 'outgoing' | 'draftedBy'>,
  facts: Case,
  reason: string,
): Promise<Hold> {
  const recipients = facts.plan.destinations.map((destination) => ({
    ...destination,
    from: originOf(destination, facts),
  }));
  const flags = [...new Set(run.flaggedContents.map(describeFlag))];
  const { through, place } = run.seat;
  // What a program said itself is named with its token, and is nothing that the run read.
  const exposed = await core.directory.describe(facts.unreadable.filter((scope) => !through || scope !== place.scope));
  const job = run.job && {
    id: run.job.id,
    hash: run.job.hash,
    name: run.job.name,
    daily: run.job.daily,
    sources: joinScopes(facts.unreadable.map(sourceScope)),
  };
  const staysInside = facts.plan.delegates || facts.plan.shell?.reachesOut === false;
  const lines = [
    `Why I ask: ${reason}`,
    ...(through ? [`A program asked, ${through}. It may have put in anything that it knows.`] : []),
    ...flags.slice(0, MAX_FLAGS_SHOWN),
    ...(flags.length > MAX_FLAGS_SHOWN ? [`${flags.length - MAX_FLAGS_SHOWN} more texts are flagged.`] : []),
    ...recipients.map(({ name, from, caution }) =>
      `Goes to ${name}, ${from ? `traced from ${from}` : 'which the model chose'}. ${caution ?? ''}`.trim(),
    ),
    ...(recipients.length === 0 && !facts.plan.remarks ? ['This tool does not say who receives it.'] : []),
    ...(facts.plan.remarks ?? []),
    ...(exposed.length > 0 && !staysInside
      ? [`I read this, which they could not otherwise see: ${exposed.join('; ')}.`]
      : []),
    ...(job ? [isGrantable(facts.plan) ? await termsForJob(core, job) : noGrantFor(job, facts.plan)] : []),
  ];
  return {
    title: tool.title,
    outgoing: tool.outgoing,
    draftedBy: tool.draftedBy,
    job,
    flagged: facts.flagged,
    lines: lines.map((line) => core.scrubber.scrub(stripInvisible(line))),
    traces: recipients.flatMap(({ kind, id, from }): Trace[] =>
      from && from !== 'a grant' ? [{ kind, id, from }] : [],
    ),
    scopes: [...run.reading.scopes, ...(facts.plan.carries ?? []), run.seat.place.scope],
    harmless: carriedBy(run, facts.plan).filter((scope) => !facts.unreadable.includes(scope)),
  };
}

function noGrantFor({ id }: JobOffer, plan: Plan): string {
  const waiver = isWaivable(plan)
    ? ` An admin can let this job off one rule at a time on the Guard page, by its id: ${id}.`
    : '';
  return `No grant can cover it.${waiver}`;
}

async function termsForJob(core: Core, { name, sources, daily }: JobOffer): Promise<string> {
  if (!sources.every(mayBeGranted))
    return 'It cannot be allowed: no job may carry your private memories or messages to others.';
  return `Allowing it runs nothing now. “${name}” may then do this unasked, ${await jobGrantTerms(core, sources, daily)}`;
}

/** Under a flag, a planted call may well stand among those that were asked for. A click on a job's call makes a grant. */
export function needClickEach(calls: readonly StoredCall[]): boolean {
  return calls.some(({ hold }) => hold?.flagged || hold?.job);
}

export async function drawCard(core: Core, runId: string): Promise<Card> {
  const calls = await callsOf(core.store.db, runId);
  const grants = calls[0] ? await grantsOf(core, calls[0].personId) : [];
  const granted = (call: StoredCall): boolean => grants.some(({ id }) => id === grantIdFor(call.id));
  const items = calls.flatMap((call) => (call.hold ? [cardItem(call, call.hold, core.clock(), granted(call))] : []));
  const waiting = items.filter(({ state }) => state === 'held').map(({ id }) => id);
  const isOneByOne = waiting.length < 2 || needClickEach(calls);
  const all: Button = { label: `Approve all ${waiting.length}`, verb: 'all', target: waiting.join(' ') };
  return { kind: 'card', items, all: isOneByOne ? undefined : all };
}

export function cardItem(call: StoredCall, hold: Hold, now: number, granted = false): CardItem {
  const { id } = call;
  const state = call.state === 'held' && now >= call.expiresAt ? 'lapsed' : call.state;
  const editable = call.text && printMarkdown(call.text.blocks);
  const others = Object.entries(Object(call.args)).filter(([name]) => editable === undefined || name !== hold.outgoing);
  const lines = [
    call.tool,
    ...others.map(([name, value]) => `${name}:${(call.plan.shell && asScript(value)) || ` ${visibleJson(value)}`}`),
  ];
  const forJob: Button[] = [
    ...(isGrantable(call.plan) && hold.job?.sources.every(mayBeGranted)
      ? [{ label: 'Allow for this job', verb: 'approve', target: id } as const]
      : []),
    { label: 'Deny', verb: 'deny', target: id },
  ];
  const choices: Button[] = hold.job
    ? forJob
    : [
        { label: 'Approve', verb: 'approve', target: id },
        ...(isGrantable(call.plan) ? [{ label: 'Always allow', verb: 'always', target: id } as const] : []),
        ...(hold.draftedBy ? [{ label: 'Save as draft', verb: 'draft', target: id } as const] : []),
        { label: 'Deny', verb: 'deny', target: id },
      ];
  const grant = granted ? ` ${GRANT_TERMS}` : '';
  const revoke: Button[] = granted ? [{ label: 'Revoke', verb: 'revoke', target: grantIdFor(id) }] : [];
  const outcome = call.outcome ?? (state === 'done' && call.insteadOf ? SAVED_AS_DRAFT : OUTCOMES[state]);
  return {
    id,
    title: hold.title,
    lines: hold.lines,
    recipients: call.plan.destinations.map(({ name }) => name),
    call: [...lines, ...(editable === undefined ? [] : [`${hold.outgoing}:`, editable])].join('\n'),
    editable: hold.job ? undefined : editable,
    state,
    expiresAt: call.expiresAt,
    outcome: outcome && outcome + grant,
    buttons: state === 'held' ? choices : revoke,
  };
}

/** An argument goes out as it is, so what would be invisible in it is spelled out. */
function visibleJson(value: unknown): string {
  const json = JSON.stringify(value) ?? 'null';
  return stripInvisible(json) === json
    ? json
    : json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A command is shown line by line, unless it holds something that would not show. */
function asScript(value: unknown): string | undefined {
  const isPlain =
    typeof value === 'string' && stripInvisible(value) === value && !/[^\P{C}\n\t]|[\p{Zl}\p{Zp}]/u.test(value);
  return isPlain ? `\n${value}`.replaceAll('\n', '\n  ') : undefined;
}
