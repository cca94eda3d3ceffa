import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../../guard/fault.js';
import type { Core } from '../core.js';
import type { Address } from '../door.js';
import type { Run } from './run.js';

/** Ends a run without an answer. Its event stays queued, and is served after the next start. */
export const SHUTDOWN = new Error('Sayso is shutting down');

/** A quick answer needs no sign that it is coming. */
const SHOW_AFTER_MS = 250;
const CLEAR_WITHIN_MS = 500;

/** The runs in progress: their time limit, their Stop button, and the sign that they are working. */
export class Working {
  readonly #byThread = new Map<string, AbortController>();

  readonly #lastInThread = new Map<string, Promise<unknown>>();
  #isShutDown = false;

  constructor(
    private readonly core: Core,
    private readonly limitSeconds: number,
  ) {
    core.peers.onNews(({ topic, about }) => topic === 'stop' && this.#abort(about));
  }

  async on<Result>(run: Run, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    if (this.#isShutDown) throw SHUTDOWN;
    const controller = new AbortController();
    const { thread } = run.conversation;
    const { replyTo } = run.seat;
    let shown: Promise<void> | undefined;
    const show = setTimeout(() => {
      shown = this.#show(replyTo, true);
    }, SHOW_AFTER_MS);
    const limit = setTimeout(() => {
      const sentence = `The model and its tools took more than ${this.limitSeconds} s, so try a smaller request, or ask an admin to raise \`SAYSO_RUN_SECONDS\`.`;
      controller.abort(new Fault(sentence));
    }, this.limitSeconds * 1_000);
    this.#byThread.set(thread, controller);
    try {
      return await work(controller.signal);
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      clearTimeout(show);
      clearTimeout(limit);
      this.#byThread.delete(thread);
      // The sign should go before the answer comes, but must not keep it waiting.
      if (shown)
        await Promise.race([shown.then(() => this.clear(replyTo)), sleep(CLEAR_WITHIN_MS, undefined, { ref: false })]);
    }
  }

  /** Keeps the turns of a thread in order, where they do not come through the queue. */
  inTurn<Result>(thread: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#lastInThread.get(thread) ?? Promise.resolve()).then(work, work);
    const forget = (): unknown => this.#lastInThread.get(thread) === turn && this.#lastInThread.delete(thread);
    this.#lastInThread.set(thread, turn);
    turn.then(forget, forget);
    return turn;
  }

  /** Says whether this process had a run in progress there. */
  stop(thread: string): boolean {
    this.core.peers.tell({ topic: 'stop', about: thread });
    return this.#abort(thread);
  }

  #abort(thread: string): boolean {
    this.#byThread.get(thread)?.abort(new Fault('Stopped.'));
    return this.#byThread.has(thread);
  }

  shutDown(): void {
    this.#isShutDown = true;
    for (const controller of this.#byThread.values()) controller.abort(SHUTDOWN);
  }

  clear(at: Address): Promise<void> {
    return this.#show(at, false);
  }

  async #show(at: Address, working: boolean): Promise<void> {
    try {
      await this.core.doors.get(at.door)?.showWorking?.(at, working);
    } catch (error) {
      this.core.log.warn({ err: error }, 'Could not show progress');
    }
  }
}
