import type { Incoming } from '../../guard/content.js';
import type { Verdict } from '../../guard/decide.js';
import { Fault } from '../../guard/fault.js';
import { samePins } from '../../guard/grant.js';
import { UNDECLARED } from '../../guard/plan.js';
import type { Core } from '../core.js';
import { toPerson } from '../directory.js';
import type { Seat } from '../door.js';
import { isMember } from '../people.js';
import { loadConversation, pastRuns } from '../run/history.js';
import { clickKey } from '../run/inbox.js';
import { ours, Run } from '../run/run.js';
import type { Tool } from '../tool.js';
import { callsOf, getCall, moveCall, SAVED_AS_DRAFT, type StoredCall, UNKNOWN_OUTCOME } from './calls.js';
import type { Outcome } from './execute.js';
import { CALL_MS, execute } from './execute.js';
import { DONE_BEFORE, signatureOf, toolsFor } from './gate.js';
import { grantIdFor, makeGrant } from './grants.js';
import { settleCutOff } from './interrupted.js';
import { judge, recordVerdict } from './judge.js';

/** What follows a click: the model goes on, the rest of the card is awaited, or the asker is told what went wrong. */
export type Resumed = { readonly run: Run; readonly next: 'go on' | 'wait' | { readonly failure: string } };

/** Carries out a click, as a turn of its own in the conversation of the held call. */
export async function resumeCall(
  core: Core,
  self: { id: string; thread: string },
  callId: string,
  always: boolean,
): Promise<Resumed | undefined> {
  const { db } = core.store;
  const clicked = await getCall(db, callId);
  const asker = clicked && (await core.people.get(clicked.personId));
  if (!clicked || !asker || clicked.state === 'lapsed') return undefined;
  const parent = await db
    .selectFrom('runs')
    .select(['seq', 'seat', 'conversation'])
    .where('id', '=', clicked.runId)
    .executeTakeFirstOrThrow();
  const seat: Seat = { ...JSON.parse(parent.seat ?? '{}'), ref: undefined };
  // A click lifts the hold. It does not widen the token under which the call was made.
  const person = { ...asker, reach: seat.place.reach };
  const runUpTo = async (seq?: number): Promise<Run> => {
    const ids = { id: parent.conversation ?? clicked.runId, thread: self.thread };
    // Days may have passed, so having spoken in that place no longer shows that the asker may read it.
    const past = await pastRuns(core, self.thread, seq);
    const run = new Run(
      self.id,
      person,
      seat,
      await loadConversation(core, ids, past, toPerson(person)),
      core.scrubber,
    );
    const sinceHeld = past.slice(past.findIndex(({ id }) => id === clicked.runId));
    if (seq === undefined) run.fetchedBefore = sinceHeld.flatMap(({ fetched }) => fetched);
    return run;
  };

  const run = await runUpTo();
  // Found running, it was cut off by a crash.
  if (clicked.state === 'running') await settleCutOff(core, run, clicked);
  const result =
    clicked.state === 'approved' ? await carryOut(core, clicked, await runUpTo(parent.seq), run, always) : [];
  await core.store.transaction((tx) => core.outbox.redrawCard(tx, clicked.runId));
  if (!isMember(person) || (await core.directory.unreadableAt(toPerson(person), [seat.place.scope])).length > 0)
    return undefined;

  const calls = (await callsOf(db, clicked.runId)).filter(({ hold }) => hold);
  const call = calls.find(({ id }) => id === callId) ?? clicked;
  for (const { tool, args, state, hold, insteadOf } of calls) {
    if (insteadOf)
      run.settled.set(signatureOf(insteadOf, args), 'The asker chose a draft in its place. Do not repeat it.');
    if (state === 'denied')
      run.settled.set(signatureOf(tool, args), 'The asker has denied this call. Do not repeat it.');
    if (state === 'done' || state === 'unknown') run.settled.set(signatureOf(tool, args), DONE_BEFORE);
    if (state === 'done') run.notes.add(insteadOf ? SAVED_AS_DRAFT : `Done: ${hold?.title}.`);
  }
  const position = `${call.insteadOf ?? call.tool} call (number ${calls.indexOf(call) + 1} of ${calls.length} that waited)`;
  const choice = call.insteadOf ? 'only as a draft, which is saved and not sent' : 'and it is done';
  if (call.state === 'done')
    run.load([
      ours(`The asker approved your ${position}, ${choice}. If nothing is left of their request, just say so.`),
      ...result,
    ]);
  else
    run.load([
      ours(`Your ${position} ${call.state === 'denied' ? 'was denied by the asker' : 'was approved, but failed'}.`),
      ...result,
    ]);

  if (call.state === 'failed' || call.state === 'unknown')
    return { run, next: { failure: `${call.hold?.title}. ${call.outcome}` } };
  // The model goes on once, after the last click of the card, if any call has run.
  const clicks = db
    .selectFrom('runs')
    .select('id')
    .where(
      'key',
      'in',
      calls.map(({ id }) => clickKey(id)),
    );
  const moreToCome =
    calls.some(({ state }) => state === 'held') || (await clicks.where('state', '=', 'waiting').execute()).length > 1;
  return { run, next: !moreToCome && calls.some(({ state }) => state === 'done') ? 'go on' : 'wait' };
}

/** `then` is the conversation as it stood when the call was held, and `now` is the turn that the result belongs to. */
async function carryOut(core: Core, call: StoredCall, then: Run, now: Run, always: boolean): Promise<Incoming[]> {
  const { db } = core.store;
  const tool = (await toolsFor(core, then)).find(({ name }) => name === call.tool);
  const verdict = await decideAgain(core, call, tool, then);
  await recordVerdict(core, then, call.tool, verdict, call);
  if (!tool || verdict.kind === 'refuse') {
    await moveCall(db, call.id, 'approved', 'failed', `Not done. ${verdict.reason}`);
    return [];
  }
  if (!(await moveCall(db, call.id, 'approved', 'running'))) return [];
  if (always) await core.store.transaction((tx) => makeGrant(core, tx, { ...call, id: grantIdFor(call.id) }));
  const limit = AbortSignal.timeout(CALL_MS);
  const outcome = await execute(core, now, tool, call.id, call, limit).catch((error: unknown): Outcome => {
    if (!limit.aborted) throw error;
    return {
      state: 'failed',
      reason: `It took more than the ${CALL_MS / 1_000} s that an approved call gets.`,
      result: [],
    };
  });
  const words =
    outcome.state === 'done' ? undefined : `${outcome.state === 'failed' ? 'Not done. ' : ''}${outcome.reason}`;
  await moveCall(db, call.id, 'running', outcome.state, words);
  return outcome.result;
}

/** A click lifts a hold, and only the hold that its card showed. It lifts no refusal. */
async function decideAgain(core: Core, call: StoredCall, tool: Tool | undefined, then: Run): Promise<Verdict> {
  const refuse = (reason: string): Verdict => ({ kind: 'refuse', row: 0, reason });
  if (!isMember(then.person)) return refuse('You may no longer use tools.');
  if (!tool || !call.hold) return refuse('That tool is no longer connected, or you may no longer use it.');
  const turn = then.history.find(({ runId }) => runId === call.runId);
  if (!turn?.entries.some(({ role }) => role === 'model'))
    return refuse('You may no longer read all that went into it.');
  try {
    const plan = (await tool.plan?.(call.args, then)) ?? UNDECLARED;
    if (!samePins(plan.destinations, call.plan.destinations))
      return refuse('Its destination has changed since the card was drawn. Ask again.');
    const traces = [...(plan.traces ?? []), ...call.hold.traces];
    const { facts, verdict } = await judge(core, then, call.tool, { ...call, plan: { ...plan, traces } });
    if (verdict.kind === 'refuse') return verdict;
    if (call.hold.harmless.some((scope) => facts.unreadable.includes(scope))) {
      return refuse(
        'Someone has joined the destination who may not see all that I read. Ask again, and the card will say what.',
      );
    }
    return { kind: 'allow', row: verdict.row, reason: 'Its asker approved it.' };
  } catch (error) {
    if (error instanceof Fault) return refuse(error.message);
    core.log.error({ err: error, call: call.id }, 'An approved call could not be checked again');
    return refuse('I could not check it again. Ask again in a moment.');
  }
}

/** A click that cannot be carried out, however often it is tried. Its card says so. */
export function giveUpClick(core: Core, callId: string): Promise<void> {
  return core.store.transaction(async (tx) => {
    await moveCall(tx, callId, 'approved', 'failed', 'Not done: something went wrong on my side. Ask again.');
    await moveCall(tx, callId, 'running', 'unknown', UNKNOWN_OUTCOME);
    const call = await getCall(tx, callId);
    if (call) await core.outbox.redrawCard(tx, call.runId);
  });
}
