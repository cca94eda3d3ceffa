import type { Selectable, Updateable } from 'kysely';
import { Fault } from '../../guard/fault.js';
import type { Db, RunsTable } from '../../store/schema.js';
import { unlessAborted } from '../abort.js';
import type { Core } from '../core.js';
import { toPerson } from '../directory.js';
import type { Address, Arrival } from '../door.js';
import { toolboxFor } from '../gate/gate.js';
import { abandonCalls } from '../gate/interrupted.js';
import { giveUpClick, resumeCall } from '../gate/resume.js';
import { recall } from '../memory/recall.js';
import { isMember, isServed } from '../people.js';
import { notice } from '../say.js';
import { prepareAnswer, type Reply, sendAnswer } from './answer.js';
import { commandIn } from './commands.js';
import type { Engine } from './engine.js';
import { raiseFlags } from './flags.js';
import { continued, loadConversation, pastRuns, savedTurn } from './history.js';
import type { Cause } from './inbox.js';
import { Run } from './run.js';
import { SHUTDOWN, type Working } from './working.js';

type Row = Selectable<RunsTable>;
type MessageCause = Extract<Cause, { kind: 'message' }>;

/** So that an event that kills the process cannot do so for ever. */
const MAX_CRASHES = 6;
/** With the queue's back-off, this outlasts an outage of a quarter of an hour. */
const MAX_FAILURES = 10;
/** An error in the middle of a run is seldom an outage, and each new try costs tokens. */
const MAX_BREAKS = 2;
const BROKEN =
  'Something went wrong on my side, so ask again, and if it keeps happening ask an admin to look at my log.';
const INTERRUPTED = 'I was interrupted part of the way through, so check what is done below before you ask again.';
const SPENT = 'I was interrupted, and could not finish. Some of it may have been done, so check before you ask again.';
const NOT_SERVED = 'I only work for members of this workspace. An admin can give you access.';

/** Takes a saved event to its one answer, or to one visible failure. */
export class Runner {
  constructor(
    private readonly core: Core,
    private readonly engine: Engine,
    private readonly working: Working,
  ) {}

  /** The queue's handler. */
  async serve(id: string, failures: number): Promise<void> {
    const row = await this.core.store.db
      .updateTable('runs')
      .set((set) => ({ attempts: set('attempts', '+', 1) }))
      .where('id', '=', id)
      .where('state', '=', 'waiting')
      .returningAll()
      .executeTakeFirst();
    if (!row) return;
    const cause: Cause = JSON.parse(row.event);
    const isSpent = failures >= MAX_FAILURES || row.attempts - failures > MAX_CRASHES;
    if (cause.kind === 'click') return this.#resume(row, cause, isSpent);

    const fail = (reason: string): Promise<void> =>
      this.#close(row, 'failed', { to: cause.replyTo, otherwise: cause.otherwise, reason });
    if (row.attempts > 1) await this.working.clear(cause.replyTo);
    if (isSpent) return fail(SPENT);
    try {
      await this.#answer(row, cause, failures < MAX_BREAKS);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      await fail(error.message);
    }
  }

  async #answer(row: Row, cause: MessageCause, mayStartOver: boolean): Promise<void> {
    const { core } = this;
    const door = core.doors.get(cause.replyTo.door);
    if (!door) throw new Error(`${cause.replyTo.door} is not connected`);
    const past = await pastRuns(core, row.thread);
    const arrival: Arrival = await door.open(cause.payload, past);
    if (arrival.kind === 'not for us') return this.#close(row, 'ignored');
    if (arrival.kind === 'turned away') return this.#close(row, 'ignored', arrival);
    const { person, seat } = arrival;
    if (!isServed(person)) return this.#close(row, 'ignored', { to: seat.aside ?? seat.privately, reason: NOT_SERVED });

    const id = continued(past, row.created_at, cause.endless === true) ?? row.id;
    const conversation = await loadConversation(
      core,
      { id, thread: row.thread },
      past,
      toPerson(person, seat.place.scope),
    );
    const command = await commandIn(core, arrival, this.engine);
    // A command is code from end to end. It reads no earlier turn, so none can make its answer private.
    const run = new Run(row.id, person, seat, command ? { ...conversation, turns: [] } : conversation, core.scrubber);
    run.hear(arrival.request);
    run.load(arrival.above);
    for (const note of arrival.notes) run.notes.add(note);
    const removed = new Set([...cause.removed, ...run.request.flatMap(({ scrubbed }) => scrubbed)]);
    if (removed.size > 0)
      run.notes.add(`I took a credential (${[...removed].join(', ')}) out of your message, and kept no copy.`);

    if (row.attempts > 1) await abandonCalls(core, run);
    if (command && run.hasActedBefore) return this.#finish(run, { text: INTERRUPTED, failed: true });
    const reply = await this.#attempt(run, mayStartOver, async (signal) => {
      if (command) return command(run);
      if (isMember(person)) await unlessAborted(recall(core, run, this.engine.hasModel), signal);
      return this.engine.advance(run, await toolboxFor(core, run, signal), signal);
    });
    await this.#finish(run, reply);
  }

  async #resume(row: Row, { callId, always }: Extract<Cause, { kind: 'click' }>, isSpent: boolean): Promise<void> {
    const resumed = await (isSpent ? giveUpClick(this.core, callId) : resumeCall(this.core, row, callId, always));
    if (!resumed) return this.#close(row, 'ignored');
    const { run, next } = resumed;
    if (next === 'wait' || run.seat.isDirect) return this.#finish(run);
    if (next !== 'go on') return this.#finish(run, { text: next.failure, failed: true });
    if (row.attempts > 1) {
      await this.working.clear(run.seat.replyTo);
      await abandonCalls(this.core, run);
      return this.#finish(run, { text: INTERRUPTED, failed: true });
    }
    const reply = await this.#attempt(run, false, async (signal) =>
      this.engine.advance(run, await toolboxFor(this.core, run, signal), signal),
    );
    // Without this lead, a failure reads as if the approved call had failed, and the asker would ask for it again.
    await this.#finish(
      run,
      reply.failed ? { ...reply, text: `What you approved is done, but I got no further. ${reply.text}` } : reply,
    );
  }

  async #attempt(run: Run, mayStartOver: boolean, work: (signal: AbortSignal) => Promise<string>): Promise<Reply> {
    try {
      run.zone = await this.core.directory.zoneOf(run.person.id);
      return { text: await this.working.on(run, work) };
    } catch (error) {
      const expected = error instanceof Fault;
      if (error === SHUTDOWN || (mayStartOver && !expected)) throw error;
      this.core.log[expected ? 'warn' : 'error']({ err: error, run: run.id }, 'A run ended without an answer');
      return { text: expected ? error.message : BROKEN, failed: true };
    }
  }

  /** The turn and all that it has to say are written together, or not at all. */
  async #finish(run: Run, reply?: Reply): Promise<void> {
    const { core } = this;
    await core.memories.noteUse([...run.recalled.values()]);
    const answer = reply && (await prepareAnswer(core, run, reply));
    await core.store.transaction(async (tx) => {
      if (!(await endRun(tx, run.id, savedTurn(run, reply?.failed)))) return;
      if (answer) await sendAnswer(core, tx, run, answer);
      await raiseFlags(core, tx, run);
      if (run.held > 0)
        await core.outbox.sendCard(
          tx,
          { thread: run.conversation.thread, to: run.seat.privately, ifLost: run.seat.aside },
          run.id,
        );
    });
    const { id, seat, calls, held, tokens } = run;
    core.log.info(
      { run: id, door: seat.replyTo.door, failed: reply?.failed === true, calls, held, tokens },
      'A run ended',
    );
  }

  /** Ends an event that never became a turn. */
  #close(
    row: Row,
    state: 'failed' | 'ignored',
    tell?: { to: Address; otherwise?: Address; reason: string },
  ): Promise<void> {
    const { core } = this;
    return core.store.transaction(async (tx) => {
      if ((await endRun(tx, row.id, { state, event: '{}' })) && tell)
        await core.outbox.send(
          tx,
          { thread: row.thread, to: tell.to, otherwise: [tell.otherwise] },
          notice(core.scrubber, tell.reason),
        );
    });
  }
}

/** Says whether this try ended it. A process that was taken for dead can come back, and must not answer as well. */
async function endRun(tx: Db, id: string, values: Updateable<RunsTable>): Promise<boolean> {
  const waiting = tx.updateTable('runs').where('id', '=', id).where('state', '=', 'waiting');
  return (await waiting.set(values).executeTakeFirst()).numUpdatedRows > 0n;
}
