import type { Selectable } from 'kysely';
import type { Trace } from '../../guard/destination.js';
import type { JobTerms } from '../../guard/grant.js';
import type { Scope } from '../../guard/label.js';
import type { Checked } from '../../guard/outgoing/check.js';
import type { Plan } from '../../guard/plan.js';
import { HOUR } from '../../store/clock.js';
import { newId } from '../../store/ids.js';
import type { CallsTable, Db } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { Run } from '../run/run.js';

export const HOLD_HOURS = 72;

export type CallState = CallsTable['state'];

/** A call in full: valid arguments, their plan, and the outgoing text already checked. */
export type Prepared = {
  readonly args: unknown;
  readonly plan: Plan;
  readonly text?: Checked;
  /** The tool that the model called, when its asker chose a draft in its place. */
  readonly insteadOf?: string;
};

/** What was true when a call was held, which is what its asker is shown and approves. */
export type Hold = {
  readonly title: string;
  readonly outgoing?: string;
  readonly draftedBy?: string;
  readonly lines: readonly string[];
  /** Its conversation held a flag. */
  readonly flagged: boolean;
  readonly traces: readonly Trace[];
  /** What the run had read besides the asker's words, and everyone at the destination could read as well. */
  readonly harmless: readonly Scope[];
  /** Set when a job made the call. It is then never run: a click grants it to the job, on these terms. */
  readonly job?: JobOffer;
  /** Who may see the card. */
  readonly scopes: readonly Scope[];
};

export type JobOffer = JobTerms & { readonly daily: number };

export type StoredCall = Prepared & {
  readonly id: string;
  readonly runId: string;
  readonly personId: string;
  readonly tool: string;
  readonly hold?: Hold;
  readonly state: CallState;
  readonly outcome?: string;
  readonly expiresAt: number;
};

export const SAVED_AS_DRAFT = 'Saved as a draft. Nothing was sent.';
export const UNKNOWN_OUTCOME = 'I cannot tell whether it went through, so check before you ask again.';

export async function storeCall(core: Core, run: Run, tool: string, call: Prepared, hold?: Hold): Promise<string> {
  const id = newId('c');
  await core.store.db
    .insertInto('calls')
    .values({
      id,
      run_id: run.id,
      person_id: run.person.id,
      tool,
      call: JSON.stringify(call),
      hold: hold && JSON.stringify(hold),
      state: hold ? 'held' : 'running',
      expires_at: core.clock() + HOLD_HOURS * HOUR,
    })
    .execute();
  return id;
}

/** One atomic update, so each step is taken once however many try it. Says whether this one took it. */
export async function moveCall(db: Db, id: string, from: CallState, to: CallState, outcome?: string): Promise<boolean> {
  const update = db.updateTable('calls').set({ state: to, outcome }).where('id', '=', id).where('state', '=', from);
  return (await update.executeTakeFirst()).numUpdatedRows > 0n;
}

export async function getCall(db: Db, id: string): Promise<StoredCall | undefined> {
  const row = await db.selectFrom('calls').selectAll().where('id', '=', id).executeTakeFirst();
  return row && storedCall(row);
}

export async function callsOf(db: Db, runId: string): Promise<StoredCall[]> {
  return (await db.selectFrom('calls').selectAll().where('run_id', '=', runId).orderBy('seq').execute()).map(
    storedCall,
  );
}

/** A call is listed once its run has ended, since until then there is no turn for a click to go on from. */
export async function heldCallsOf(db: Db, personId: string, now: number): Promise<StoredCall[]> {
  const rows = await db
    .selectFrom('calls')
    .innerJoin('runs', 'runs.id', 'calls.run_id')
    .selectAll('calls')
    .where('calls.state', '=', 'held')
    .where('calls.person_id', '=', personId)
    .where('expires_at', '>', now)
    .where('runs.state', '!=', 'waiting')
    .orderBy('calls.seq')
    .execute();
  return rows.map(storedCall);
}

/** The calls of one tool in a thread that have had a card, and have not run out of time. */
export async function heldInThread(db: Db, thread: string, tool: string, now: number): Promise<StoredCall[]> {
  const rows = await db
    .selectFrom('calls')
    .innerJoin('runs', 'runs.id', 'calls.run_id')
    .selectAll('calls')
    .where('runs.thread', '=', thread)
    .where('tool', '=', tool)
    .where('hold', 'is not', null)
    .where('expires_at', '>', now)
    .orderBy('calls.seq')
    .execute();
  return rows.map(storedCall);
}

export function lapseCalls(core: Core): Promise<void> {
  return core.store.transaction(async (tx) => {
    const lapsed = await tx
      .updateTable('calls')
      .set({ state: 'lapsed' })
      .where('state', '=', 'held')
      .where('expires_at', '<=', core.clock())
      .returning('run_id')
      .execute();
    for (const runId of new Set(lapsed.map(({ run_id }) => run_id))) await core.outbox.redrawCard(tx, runId);
  });
}

function storedCall(row: Selectable<CallsTable>): StoredCall {
  const prepared: Prepared = JSON.parse(row.call);
  return {
    ...prepared,
    id: row.id,
    runId: row.run_id,
    personId: row.person_id,
    tool: row.tool,
    hold: row.hold === null ? undefined : JSON.parse(row.hold),
    state: row.state,
    outcome: row.outcome ?? undefined,
    expiresAt: row.expires_at,
  };
}
