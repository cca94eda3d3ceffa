import { setTimeout as sleep } from 'node:timers/promises';
import type { ImapFlow } from 'imapflow';
import { unlessAborted } from '../../../bot/abort.js';
import { Fault } from '../../../guard/fault.js';
import { HOUR } from '../../../store/clock.js';
import { noteHealth } from '../boxes/health.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { NeedsOwner } from '../boxes/mailbox.js';
import type { Office } from '../office.js';
import { Scan } from './scan.js';
import type { Session } from './session.js';

const FIRST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 5 * 60_000;
/** Providers lock an account that keeps getting a wrong password. */
const AFTER_REFUSAL_MS = 30 * 60_000;
/** An outage that ends sooner than this shows on Status, and troubles nobody. */
const TELL_AFTER_MS = 30 * 60_000;
const PROBE_MS = 30_000;
/** Old mail is read for this long, and then new mail is looked for again. */
const SLICE_MS = 3_000;

/** Follows one mailbox over one connection, with one scan at a time. */
export class Watcher {
  readonly #stop = new AbortController();
  readonly #done: Promise<void>;
  #isStale = true;
  #rouse = (): void => undefined;
  #failures = 0;
  #failingSince = 0;

  constructor(
    private readonly office: Office,
    readonly box: Mailbox,
  ) {
    this.#done = this.#run();
  }

  wake(): void {
    this.#isStale = true;
    this.#rouse();
  }

  stop(): Promise<void> {
    this.#stop.abort();
    this.#rouse();
    return this.#done;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      let client: ImapFlow | undefined;
      try {
        client = await this.office.links.open(this.box, signal);
        for (const event of ['exists', 'expunge', 'close']) client.on(event, () => this.wake());
        await this.#follow({ box: this.box, client, stopped: signal });
      } catch (error) {
        client?.close();
        if (signal.aborted) return;
        await sleep(await this.#noteFailure(error), undefined, { signal }).catch(() => undefined);
      }
    }
  }

  /** Ends only by throwing. */
  async #follow(session: Session): Promise<never> {
    const { core } = this.office;
    const scan = new Scan(this.office, session);
    for (let checked = 0, isWell = false; ;) {
      session.stopped.throwIfAborted();
      const isThorough = core.clock() - checked > HOUR;
      if (isThorough) checked = core.clock();
      this.#isStale = false;
      await scan.look(isThorough);
      const until = performance.now() + SLICE_MS;
      const restMs = await scan.read(() => this.#isStale || performance.now() > until);
      if (!isWell) await noteHealth(core, this.box, 'read_problem');
      [isWell, this.#failures] = [true, 0];
      if (restMs > 0 && !this.#isStale)
        await this.#idle(session.client, Math.min(restMs, this.office.settings.pollSeconds * 1_000));
    }
  }

  /** Waits for the server's word, or for the next poll. A server that has gone silent is hung up on. */
  async #idle(client: ImapFlow, waitMs: number): Promise<void> {
    if (client.capabilities.has('IDLE') || client.capabilities.has('IMAP4rev2')) client.idle().catch(() => this.wake());
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, waitMs);
      this.#rouse = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    const patience = Math.min(PROBE_MS, this.office.settings.pollSeconds * 3_000);
    await unlessAborted(client.noop(), AbortSignal.timeout(patience));
  }

  /** Gives how long to wait. */
  async #noteFailure(error: unknown): Promise<number> {
    const { core } = this.office;
    core.log.warn({ err: error, mailbox: this.box.id }, 'A mailbox could not be read, and is tried again');
    if (this.#failures++ === 0) this.#failingSince = core.clock();
    const needsOwner = error instanceof NeedsOwner;
    const trouble =
      error instanceof Fault
        ? error
        : new Fault('The connection keeps breaking. The log of `sayso start` has the cause.');
    // Servers hang up now and then, and one reconnection is no news.
    if (error instanceof Fault || this.#failures > 1) {
      const isLasting = needsOwner || core.clock() - this.#failingSince >= TELL_AFTER_MS;
      await noteHealth(core, this.box, 'read_problem', trouble, isLasting).catch((failure: unknown) =>
        core.log.error({ err: failure }, "A mailbox's trouble could not be recorded"),
      );
    }
    return needsOwner ? AFTER_REFUSAL_MS : Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (this.#failures - 1));
  }
}
