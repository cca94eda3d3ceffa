import pLimit from 'p-limit';

/** Does its work at intervals and when woken, never twice at once. A wake-up during the work brings one more round. */
export class Ticker {
  readonly #inTurn = pLimit(1);
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly everyMs: number,
    private readonly work: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  get isOn(): boolean {
    return this.#timer !== undefined;
  }

  start(): void {
    this.#timer = setInterval(() => this.wake(), this.everyMs);
    this.wake();
  }

  wake(): void {
    if (this.isOn && this.#inTurn.pendingCount === 0) this.#inTurn(this.work).catch(this.onError);
  }

  /** Resolves once the rounds that are due have ended. */
  idle(): Promise<void> {
    return this.#inTurn(() => undefined);
  }

  /** Resolves once the last round has ended. */
  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.idle();
  }
}
