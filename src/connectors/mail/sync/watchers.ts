import pLimit from 'p-limit';
import type { Mailbox } from '../boxes/mailbox.js';
import { sweepMail } from '../kept/sweep.js';
import type { Office } from '../office.js';
import { Watcher } from './watcher.js';

/** A command beside the server can add or change a mailbox, so the list is read again this often. */
const LOOK_MS = 2_000;

/** Keeps one watcher on each mailbox whose owner is a member. */
export class Watchers {
  readonly #running = new Map<string, Watcher>();
  readonly #inTurn = pLimit(1);
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly office: Office) {}

  start(): void {
    this.#timer = setInterval(() => this.wake(), LOOK_MS);
    this.wake();
  }

  wake(mailboxId?: string): void {
    if (mailboxId) this.#running.get(mailboxId)?.wake();
    else if (this.#timer && this.#inTurn.pendingCount === 0) {
      this.#inTurn(async () => this.#follow(await this.office.mailboxes.live())).catch((error: unknown) =>
        this.office.core.log.error({ err: error }, 'The mailboxes could not be listed'),
      );
    }
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#inTurn(() => this.#follow([]));
  }

  async #follow(boxes: readonly Mailbox[]): Promise<void> {
    const outdated = [...this.#running.values()].filter(
      ({ box }) => !boxes.some(({ id, revision }) => id === box.id && revision === box.revision),
    );
    await Promise.all(outdated.map((watcher) => watcher.stop()));
    for (const { box } of outdated) this.#running.delete(box.id);
    // A watcher may have stored mail after its mailbox was disconnected.
    if (this.#timer && outdated.some(({ box }) => !boxes.some(({ id }) => id === box.id)))
      await sweepMail(this.office.core);
    for (const box of boxes) if (!this.#running.has(box.id)) this.#running.set(box.id, new Watcher(this.office, box));
  }
}
