import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR } from '../../store/clock.js';
import type { Core } from '../core.js';
import { SETTLE_MS } from '../outbox.js';
import { ours, type Run } from '../run/run.js';
import type { CallState, StoredCall } from './calls.js';
import { callsOf, HOLD_HOURS, moveCall, UNKNOWN_OUTCOME } from './calls.js';
import { DONE_BEFORE, signatureOf } from './gate.js';

/** Settles a call that a crash has cut off, by looking for its effect. It is never made again from here. */
export async function settleCutOff(
  core: Core,
  run: Run,
  { id, tool, plan, text, hold, expiresAt }: StoredCall,
): Promise<CallState> {
  const look = core.tools.get(tool)?.wasDone;
  // It began no sooner than this. One that had a card began at its click, which may have been just now.
  const since = expiresAt - HOLD_HOURS * HOUR;
  if (look) await sleep(hold ? SETTLE_MS : Math.min(SETTLE_MS, Math.max(0, since + SETTLE_MS - core.clock())));
  const wasDone = await look?.({ key: id, run, plan, text }, since).catch((error: unknown) => {
    core.log.warn({ err: error, call: id }, 'The effect of a call could not be looked for');
    return undefined;
  });
  const [state, outcome] =
    wasDone === undefined
      ? (['unknown', UNKNOWN_OUTCOME] as const)
      : wasDone
        ? (['done'] as const)
        : (['failed', 'Not done: I was interrupted. Ask again.'] as const);
  await moveCall(core.store.db, id, 'running', state, outcome);
  return state;
}

/** After an interrupted try: settles its calls, and tells the run and its asker which may have had an effect. */
export async function abandonCalls(core: Core, run: Run): Promise<void> {
  const { db } = core.store;
  // No card was sent for these, so nobody has seen them.
  await db.deleteFrom('calls').where('run_id', '=', run.id).where('state', '=', 'held').execute();
  const made: string[] = [];
  for (const call of await callsOf(db, run.id)) {
    // Saving the same memory again changes nothing.
    if (call.plan.staysAs === 'memory') continue;
    const state = call.state === 'running' ? await settleCutOff(core, run, call) : call.state;
    if (state === 'failed') continue;
    run.settled.set(signatureOf(call.tool, call.args), DONE_BEFORE);
    made.push(`${call.tool} (${state === 'done' ? 'done' : 'outcome unknown'})`);
    const title = core.tools.get(call.tool)?.title ?? call.tool;
    run.notes.add(state === 'done' ? `Done: ${title}.` : `${title}: ${UNKNOWN_OUTCOME}`);
  }
  if (made.length === 0) return;
  run.hasActedBefore = true;
  run.notes.add('I was interrupted after that, and have done nothing further.');
  run.load([
    ours(
      `An earlier try at this request was interrupted after these calls: ${made.join(', ')}. Only reading is possible now.`,
    ),
  ]);
}
