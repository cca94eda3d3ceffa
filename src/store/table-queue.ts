import { setTimeout as sleep } from 'node:timers/promises';
import { type Selectable, sql } from 'kysely';
import type { Clock } from './clock.js';
import { HOUR } from './clock.js';
import type { Log } from './log.js';
import { LIVE_PEERS } from './peers/locks.js';
import type { Handler, Queue, Task } from './queue.js';
import type { Db, QueueTable } from './schema.js';
import type { Store } from './store.js';

/** Counted by kind, so that slow runs never keep finished answers from going out. */
const MAX_AT_ONCE = 50;
/** The rest is always free for somebody else. */
const MAX_OF_ONE_SHARE = 40;
const POLL_MS = 500;
const MAX_BACKOFF_MS = 5 * 60_000;
/** No run lasts half as long. */
const ABANDONED_MS = 2 * HOUR;

type Row = Selectable<QueueTable>;

/**
 * A queue in one table. A process takes only what was queued under its `worker` name. Several can have one name, and
 * then each has a `peerId`. pg-boss and graphile-worker would let a lane's later tasks overtake one that waits for its retry.
 */
export class TableQueue implements Queue {
  #handlers: Readonly<Record<string, Handler>> = {};
  #poll: NodeJS.Timeout | undefined;
  #pumping: Promise<void> | undefined;
  #again = false;
  #looksForDead = true;
  #onDrained: (() => void)[] = [];
  readonly #busy = new Map<string, { task: Row; done: Promise<void> }>();

  constructor(
    private readonly store: Store,
    private readonly worker: string,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly peerId?: number,
  ) {}

  async enqueue(tx: Db, task: Task): Promise<void> {
    await tx
      .insertInto('queue')
      .values({
        ...task,
        share: task.share ?? task.lane,
        worker: this.worker,
        attempts: 0,
        due_at: 0,
        created_at: this.clock(),
      })
      .execute();
    this.store.afterCommit(tx, () => this.#wake());
  }

  start(handlers: Readonly<Record<string, Handler>>): void {
    this.#handlers = { ...this.#handlers, ...handlers };
    this.#poll ??= setInterval(() => {
      this.#looksForDead = true;
      this.#wake();
    }, POLL_MS);
    this.#wake();
  }

  drained(): Promise<void> {
    return new Promise((resolve) => {
      this.#onDrained.push(resolve);
      this.#wake();
    });
  }

  async stop(finishing: readonly string[] = []): Promise<void> {
    this.#handlers = Object.fromEntries(Object.entries(this.#handlers).filter(([kind]) => finishing.includes(kind)));
    do {
      await Promise.all([...this.#busy.values()].map(({ done }) => done));
      this.#wake();
      while (this.#pumping) await this.#pumping;
    } while (this.#busy.size > 0);
    this.#handlers = {};
    clearInterval(this.#poll);
  }

  async adopt(): Promise<void> {
    await this.store.db
      .updateTable('queue')
      .set({ worker: this.worker })
      .where('worker', '!=', this.worker)
      .where('created_at', '<', this.clock() - ABANDONED_MS)
      .execute();
  }

  #wake(): void {
    if (Object.keys(this.#handlers).length === 0) return;
    this.#again = this.#pumping !== undefined;
    this.#pumping ??= this.#pump()
      .catch((error: unknown) => this.log.error({ err: error }, 'The queue could not be read'))
      .finally(() => {
        this.#pumping = undefined;
        if (this.#again) this.#wake();
      });
  }

  async #pump(): Promise<void> {
    // Noted before the read: a lane that finishes during it may still show its finished task.
    const busy = new Set(this.#busy.keys());
    const waiters = this.#onDrained.length;
    const { db } = this.store;
    if (this.peerId !== undefined && this.#looksForDead) {
      this.#looksForDead = false;
      await this.#free(busy);
    }
    const firsts = db
      .selectFrom('queue')
      .select(({ fn }) => fn.min('seq').as('seq'))
      .where('worker', '=', this.worker)
      .groupBy('lane');
    const heads = await db.selectFrom('queue').selectAll().where('seq', 'in', firsts).orderBy('seq').execute();
    if (heads.length === 0) for (const resolve of this.#onDrained.splice(0, waiters)) resolve();

    const now = this.clock();
    const ready = heads.filter(
      ({ kind, lane, due_at, taken_by }) =>
        this.#handlers[kind] && !busy.has(lane) && due_at <= now && (taken_by === null || this.peerId === undefined),
    );
    const inHand = [...this.#busy.values()].map(({ task }) => task);
    for (const task of await this.#take(inTurns(ready, inHand))) {
      const done = this.#work(task).finally(() => {
        this.#busy.delete(task.lane);
        // On SQLite nothing above waits for the event loop, so a long queue would otherwise starve the sockets.
        setImmediate(() => this.#wake());
      });
      this.#busy.set(task.lane, { task, done });
    }
  }

  /** Frees what a dead process had taken, and what this one has taken without learning of it. */
  async #free(busy: ReadonlySet<string>): Promise<void> {
    const isLeft = sql<boolean>`taken_by not in ${LIVE_PEERS} or (taken_by = ${this.peerId} and lane != all(${[...busy]}::text[]))`;
    const left = await this.store.db
      .selectFrom('queue')
      .select(['seq', 'taken_by'])
      .where('taken_by', 'is not', null)
      .where(sql<boolean>`(${isLeft})`)
      .execute();
    for (const row of left)
      await this.store.db
        .updateTable('queue')
        .set({ taken_by: null })
        .where((where) => where.and(row))
        .execute();
  }

  /** Gives those that no other process took first. A unique index lets only one task of a lane be taken. */
  async #take(tasks: readonly Row[]): Promise<readonly Row[]> {
    if (this.peerId === undefined || tasks.length === 0) return tasks;
    const free = this.store.db
      .selectFrom('queue')
      .select('seq')
      .where(
        'seq',
        'in',
        tasks.map(({ seq }) => seq),
      )
      .where('taken_by', 'is', null)
      .where('due_at', '<=', this.clock())
      .where(
        sql<boolean>`not exists (select 1 from queue as other where other.lane = queue.lane and other.taken_by is not null)`,
      )
      .forUpdate()
      .skipLocked();
    return this.store.db
      .updateTable('queue')
      .set({ taken_by: this.peerId })
      .where('seq', 'in', free)
      .returningAll()
      .execute();
  }

  async #work(task: Row): Promise<void> {
    const { db } = this.store;
    const handler = this.#handlers[task.kind];
    // A task that was taken just as the queue stopped is freed when this process leaves.
    if (!handler) return;
    const settle = await handler(task.subject, task.attempts).then(
      () => db.deleteFrom('queue').where('seq', '=', task.seq),
      (error: unknown) => {
        const wait = Math.min(MAX_BACKOFF_MS, 1_000 * 2 ** task.attempts);
        this.log.warn({ err: error, kind: task.kind, task: task.seq, wait }, 'A task failed and will be tried again');
        return db
          .updateTable('queue')
          .set({ attempts: task.attempts + 1, due_at: this.clock() + wait, taken_by: null })
          .where('seq', '=', task.seq);
      },
    );
    try {
      await settle.execute();
    } catch (error) {
      this.log.error({ err: error }, 'The queue could not be written');
      // It is called again, and must not spin while the disk is full.
      await sleep(2 * POLL_MS);
    }
  }
}

/** The tasks to begin now. A share that has little in hand goes first, however late it came. */
function inTurns(ready: readonly Row[], inHand: readonly Row[]): Row[] {
  const counts = new Map<string, number>();
  const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) ?? 0;
  for (const { kind, share } of inHand) [kind, `${kind} ${share}`].forEach(count);
  return ready
    .map((task) => ({ task, turn: count(`${task.kind} ${task.share}`) }))
    .filter(({ turn }) => turn <= MAX_OF_ONE_SHARE)
    .sort((a, b) => a.turn - b.turn)
    .flatMap(({ task }) => (count(task.kind) <= MAX_AT_ONCE ? [task] : []));
}
