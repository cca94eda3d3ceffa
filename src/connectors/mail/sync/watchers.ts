import { Ticker } from '../../../bot/ticker.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { sweepMail } from '../kept/sweep.js';
import type { Office } from '../office.js';
import { Watcher } from './watcher.js';

/** A command beside the server can add or change a mailbox, so the list is read again this often. */
const LOOK_MS = 2_000;

/** Keeps one watcher on each mailbox whose owner is a member. */
export class Watchers {
  readonly #running = new Map<string, Watcher>();
  readonly #ticker = new Ticker(
    LOOK_MS,
    async () => this.#follow(await this.office.mailboxes.live()),
    (error) => this.office.core.log.error({ err: error }, 'The mailboxes could not be listed'),
  );

  constructor(private readonly office: Office) {}

  start(): void {
    this.#ticker.start();
  }

  wake(mailboxId?: string): void {
    if (mailboxId) this.#running.get(mailboxId)?.wake();
    else this.#ticker.wake();
  }

  async stop(): Promise<void> {
    await this.#ticker.stop();
    await this.#follow([]);
  }

  async #follow(boxes: readonly Mailbox[]): Promise<void> {
    const outdated = [...this.#running.values()].filter(
      ({ box }) => !boxes.some(({ id, revision }) => id === box.id && revision === box.revision),
    );
    await Promise.all(outdated.map((watcher) => watcher.stop()));
    for (const { box } of outdated) this.#running.delete(box.id);
    // A watcher may have stored mail after its mailbox was disconnected.
    if (this.#ticker.isOn && outdated.some(({ box }) => !boxes.some(({ id }) => id === box.id)))
      await sweepMail(this.office.core);
    for (const box of boxes) if (!this.#running.has(box.id)) this.#running.set(box.id, new Watcher(this.office, box));
  }
}
