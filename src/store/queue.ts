import type { Db } from './schema.js';

export type Task = {
  /** Tasks of one lane run one at a time, in the order in which they were queued. */
  readonly lane: string;
  readonly kind: string;
  /** The id of the row that the task is about. */
  readonly subject: string;
  /** Whose it is, or where it goes. Those who wait are served in turn by this, so that one cannot crowd the others out. */
  readonly share?: string;
};

/**
 * `failures` counts the earlier tries that threw. A handler that throws is tried again later, and its lane waits, so
 * it decides for itself when to give up. After a crash it is called again, so it must notice work that is already done.
 */
export type Handler = (subject: string, failures: number) => Promise<void>;

export interface Queue {
  /** The task exists if and only if the caller's transaction commits. */
  enqueue(tx: Db, task: Task): Promise<void>;
  /** Takes these kinds of task from now on. */
  start(handlers: Readonly<Record<string, Handler>>): void;
  /** Resolves when no task is left. */
  drained(): Promise<void>;
  /** Takes no new task but those of the `finishing` kinds, and resolves when none is in hand. */
  stop(finishing?: readonly string[]): Promise<void>;
  /** Takes over what a command has queued for itself, and left behind. */
  adopt(): Promise<void>;
}
