import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { unlessAborted } from './abort.js';

const LONGEST_GAP_MS = 2_000;
const SHORTEST_GAP_MS = 10;

/** Keeps many callers within one service's rate limit. They go at once until it refuses one, and then in turn, ever faster. */
export class Pace {
  readonly #inTurn = pLimit(1);
  #gap = 0;
  #pausedUntil = 0;
  #lastAt = 0;

  get isFree(): boolean {
    return this.#gap === 0 && this.#inTurn.activeCount === 0 && performance.now() >= this.#pausedUntil;
  }

  async turn(signal?: AbortSignal): Promise<void> {
    if (this.isFree) return;
    const turn = this.#inTurn(async () => {
      const wait = (): number => Math.max(this.#pausedUntil, this.#lastAt + this.#gap) - performance.now();
      while (wait() > 0 && !signal?.aborted) await sleep(wait());
      if (!signal?.aborted) this.#lastAt = performance.now();
    });
    await (signal ? unlessAborted(turn, signal) : turn);
  }

  passed(): void {
    if (performance.now() >= this.#pausedUntil) this.#gap = this.#gap < SHORTEST_GAP_MS ? 0 : this.#gap * 0.9;
  }

  limited(waitMs: number): void {
    const now = performance.now();
    // Calls that were refused together count once.
    if (now >= this.#pausedUntil) this.#gap = Math.min(LONGEST_GAP_MS, Math.max(this.#gap * 1.5, waitMs / 2));
    this.#pausedUntil = Math.max(this.#pausedUntil, now + waitMs);
  }
}
