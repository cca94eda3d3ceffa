import type { Selectable } from 'kysely';
import type { Clock } from './clock.js';
import type { Log } from './log.js';
import type { Handler, Queue, Task } from './queue.js';
import type { Db, QueueTable } from './schema.js';
import type { Store } from './store.js';

/** Counted by kind, so that slow runs never keep finished answers from going out. */
const MAX_AT_ONCE = 50;
const POLL_MS = 500;
const MAX_BACKOFF_MS = 5 * 60_000;

/** A queue in one table. Each process works under its own `worker` name, and takes only what was queued under it. */
export class TableQueue implements Queue {
  #handlers: Readonly<Record<string, Handler>> | undefined;
  #poll: NodeJS.Timeout | undefined;
  #pumping: Promise<void> | undefined;
  #again = false;
  #onDrained: (() => void)[] = [];
  readonly #busy = new Map<string, { kind: string; done: Promise<void> }>();

  constructor(
    private readonly store: Store,
    private readonly worker: string,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async enqueue(tx: Db, task: Task): Promise<void> {
    await tx
      .insertInto('queue')
      .values({ ...task, worker: this.worker, attempts: 0, due_at: 0 })
      .execute();
    this.store.afterCommit(tx, () => this.#wake());
  }

  start(handlers: Readonly<Record<string, Handler>>): void {
    this.#handlers = handlers;
    this.#poll = setInterval(() => this.#wake(), POLL_MS);
    this.#wake();
  }

  drained(): Promise<void> {
    return new Promise((resolve) => {
      this.#onDrained.push(resolve);
      this.#wake();
    });
  }

  async stop(): Promise<void> {
    this.#handlers = undefined;
    clearInterval(this.#poll);
    await this.#pumping;
    await Promise.all([...this.#busy.values()].map(({ done }) => done));
  }

  #wake(): void {
    if (!this.#handlers) return;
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
    const firsts = db
      .selectFrom('queue')
      .select(({ fn }) => fn.min('seq').as('seq'))
      .where('worker', '=', this.worker)
      .groupBy('lane');
    const heads = await db.selectFrom('queue').selectAll().where('seq', 'in', firsts).orderBy('seq').execute();
    if (heads.length === 0) for (const resolve of this.#onDrained.splice(0, waiters)) resolve();

    const running = new Map<string, number>();
    const count = (kind: string): unknown => running.set(kind, (running.get(kind) ?? 0) + 1);
    for (const { kind } of this.#busy.values()) count(kind);
    for (const task of heads) {
      const handler = this.#handlers?.[task.kind];
      if (!handler || busy.has(task.lane) || task.due_at > this.clock()) continue;
      if ((running.get(task.kind) ?? 0) >= MAX_AT_ONCE) continue;
      count(task.kind);
      const done = this.#work(task, handler)
        .catch((error: unknown) => this.log.error({ err: error }, 'The queue could not be written'))
        .finally(() => {
          this.#busy.delete(task.lane);
          // On SQLite nothing above waits for the event loop, so a long queue would otherwise starve the sockets.
          setImmediate(() => this.#wake());
        });
      this.#busy.set(task.lane, { kind: task.kind, done });
    }
  }

  async #work(task: Selectable<QueueTable>, handler: Handler): Promise<void> {
    const { db } = this.store;
    try {
      await handler(task.subject, task.attempts);
    } catch (error) {
      const wait = Math.min(MAX_BACKOFF_MS, 1_000 * 2 ** task.attempts);
      this.log.warn(
        { err: error, kind: task.kind, subject: task.subject, wait },
        'A task failed and will be tried again',
      );
      const retry = { attempts: task.attempts + 1, due_at: this.clock() + wait };
      await db.updateTable('queue').set(retry).where('seq', '=', task.seq).execute();
      return;
    }
    await db.deleteFrom('queue').where('seq', '=', task.seq).execute();
  }
}
