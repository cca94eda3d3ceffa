import type { Core } from '../bot/core.js';
import type { Outlet } from '../bot/door.js';
import { callsOf } from '../bot/gate/calls.js';
import { insertTurn } from '../bot/run/history.js';
import type { Run } from '../bot/run/run.js';
import { notice } from '../bot/say.js';
import { printMarkdown } from '../guard/outgoing/print.js';
import { lapseHeld } from './changes.js';
import { countFailure, DELIVERED_TASK, reportId, routeToOwner } from './delivered.js';
import type { Job } from './job.js';
import { readOutlet, TO_OWNER } from './places.js';
import type { JobRun, Result, Tally } from './record.js';
import { asTurn, versionFor } from './report/audience.js';
import { joined, othersPart, ownersPart, reportOf } from './report/messages.js';
import type { Findings } from './report/write.js';

/** Decides who may be told, and writes the run and its report together, or not at all. */
export async function finishRun(
  core: Core,
  job: Job,
  run: Run,
  row: JobRun,
  outlet: Outlet,
  findings: Findings,
): Promise<void> {
  const isTrial = row.cause === 'trial';
  const { message, links } = reportOf(core, job, run, row, findings);
  run.write(printMarkdown(message.text.blocks));
  const granted =
    outlet.as && !findings.isSilent
      ? await versionFor(core, job, run, row, outlet.as, findings, { message, links })
      : undefined;
  const goesOut = granted !== undefined && !isTrial;
  const calls = await callsOf(core.store.db, run.id);
  const held = calls.filter(({ state }) => state === 'held');
  const isWithheld = outlet.as !== undefined && !findings.isSilent && !goesOut && !isTrial;
  if (isWithheld)
    run.notes.add(
      `Only you got this. It was not sent to ${outlet.name}, since no grant covers that, or it is used up for today.`,
    );
  if (goesOut && granted.run !== run)
    run.notes.add(`The model read something that may not go to ${outlet.name}, so that got a plain list.`);
  const own = await ownersPart(core, job, run, held, !goesOut, findings.covered.length);
  // A watch that has nothing to say still speaks when it was asked to run, has acted or is blind, but of the same trouble only once.
  const notes = [...run.notes].join('\n');
  const hasNews =
    held.length > 0 ||
    run.offers.length > 0 ||
    (notes !== '' && (calls.length > 0 || notes !== (await lastNotes(core, job))));
  const isSilent = findings.isSilent && !hasNews && row.cause === 'schedule';
  const home = await readOutlet(core, run.person, TO_OWNER);
  const page = (await routeToOwner(core, job))?.otherwise;
  const to = goesOut || !(outlet.as || isTrial) ? outlet : home;
  const report = goesOut ? joined(granted.message, othersPart(core, run, held)) : joined(message, own);

  const result: Result = {
    message: isSilent ? undefined : joined(message, own),
    scopes: run.reading.scopes,
    to: isWithheld ? outlet.name : to.name,
    isWithheld,
    quotes: findings.covered.map(({ seq }) => seq),
    notes,
    ...(!isTrial && { cursor: findings.cursor, seen: findings.covered.map(({ key, at }) => [key, at] as const) }),
    turn: goesOut
      ? asTurn(core, job, granted, outlet.as?.plan.destinations[0]?.scope)
      : asTurn(core, job, { run, message, links }),
  };
  const tally: Tally = {
    read: findings.covered.length,
    done: calls.filter(({ state }) => state === 'done').length,
    held: held.length,
    tokens: run.tokens,
  };
  const { thread } = run.conversation;
  await core.store.transaction(async (tx) => {
    const values = {
      state: 'done',
      delivery: 'waiting',
      tally: JSON.stringify(tally),
      result: JSON.stringify(result),
    } as const;
    // It may have been deleted meanwhile.
    if (
      (await tx.updateTable('job_runs').set(values).where('id', '=', row.id).executeTakeFirst()).numUpdatedRows === 0n
    )
      return;
    await insertTurn(core, tx, run);
    if (held.length > 0) await lapseHeld(tx, job.id, run.id);
    if (!isSilent)
      await core.outbox.send(
        tx,
        { thread, to: to.address, otherwise: to.typed === TO_OWNER ? page : undefined },
        report,
        reportId(row.id),
      );
    if (goesOut && hasNews)
      await core.outbox.send(
        tx,
        { thread, to: home.address, otherwise: page },
        joined(notice(core.scrubber, `“${job.name}” has run, and reports to ${outlet.name}.`), own),
      );
    await core.outbox.afterwards(tx, thread, { kind: DELIVERED_TASK, subject: row.id });
  });
}

async function lastNotes({ store }: Core, job: Job): Promise<string | undefined> {
  const last = store.db
    .selectFrom('job_runs')
    .select('result')
    .where('job', '=', job.id)
    .where('state', '=', 'done')
    .orderBy('seq', 'desc')
    .limit(1);
  const result: Partial<Result> = JSON.parse((await last.executeTakeFirst())?.result ?? '{}');
  return result.notes;
}

/** The owner is told, with all that the run had done or held by then. The cursor stays. */
export async function failRun(core: Core, job: Job, run: Run, row: JobRun, problem: string): Promise<void> {
  const calls = await callsOf(core.store.db, run.id);
  const held = calls.filter(({ state }) => state === 'held');
  const tally: Tally = {
    read: 0,
    done: calls.filter(({ state }) => state === 'done').length,
    held: held.length,
    tokens: run.tokens,
  };
  const own = await ownersPart(core, job, run, held, false);
  const route = await routeToOwner(core, job);
  await core.store.transaction(async (tx) => {
    await tx
      .updateTable('job_runs')
      .set({ state: 'failed', problem, tally: JSON.stringify(tally) })
      .where('id', '=', row.id)
      .execute();
    await insertTurn(core, tx, run, true);
    const failure = await countFailure(core, tx, job, row, `“${job.name}” could not run. ${problem}`);
    if (route) await core.outbox.send(tx, route, joined(failure, own));
  });
}
