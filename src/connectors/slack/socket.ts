import { setTimeout as sleep } from 'node:timers/promises';
import type { SocketModeReceiver } from '@slack/bolt';
import { endsWithin, unlessAborted } from '../../bot/abort.js';
import { Fault } from '../../guard/fault.js';
import type { Log } from '../../store/log.js';
import { APP_TOKEN_FIX } from './checks.js';

const OPEN_WITHIN_MS = 20_000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
/** At the start, a socket that will not open is a fault in the settings. */
const FIRST_TRIES = 4;

/** Keeps the socket open. The SDK's own reconnection waits ever longer, and ends the process on an error that it takes as final. */
export class Socket {
  readonly #stop = new AbortController();

  constructor(
    private readonly client: SocketModeReceiver['client'],
    private readonly log: Log,
  ) {}

  get isOpen(): boolean {
    return this.client.websocket?.isActive() === true;
  }

  async open(): Promise<void> {
    try {
      await this.#connect(FIRST_TRIES);
    } catch (error) {
      throw new Fault(`Slack did not open a socket for SLACK_APP_TOKEN. ${APP_TOKEN_FIX}`, { cause: error });
    }
    this.#keepOpen().catch(() => undefined);
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#disconnect();
  }

  /** Ends only when it is stopped. */
  async #keepOpen(): Promise<never> {
    const { signal } = this.#stop;
    for (;;) {
      await sleep(FIRST_WAIT_MS, undefined, { signal });
      if (this.isOpen) continue;
      this.log.warn({}, "Slack's socket has closed, and is opened again");
      await this.#connect(Number.POSITIVE_INFINITY);
    }
  }

  async #connect(tries: number): Promise<void> {
    const { signal } = this.#stop;
    for (let failures = 0; ; failures++) {
      try {
        return void (await unlessAborted(this.client.start(), AbortSignal.timeout(OPEN_WITHIN_MS)));
      } catch (error) {
        await this.#disconnect();
        if (failures + 1 >= tries || signal.aborted) throw error;
        await sleep(Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures), undefined, { signal });
      }
    }
  }

  /** The SDK waits for a close that a dead socket never reports. */
  async #disconnect(): Promise<void> {
    const patience = this.isOpen ? 1_000 : 0;
    await endsWithin(this.client.disconnect(), patience);
  }
}
