import { Fault } from '../guard/fault.js';
import type { Scrubber } from '../guard/secrets.js';
import type { Clock } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Log } from '../store/log.js';
import type { Queue, Task } from '../store/queue.js';
import type { Db, OutboxTable } from '../store/schema.js';
import type { Address, Door } from './door.js';
import type { Card, Message } from './message.js';
import { notice } from './say.js';

/** With the queue's back-off, this is about two hours of trying. */
const MAX_FAILURES = 30;

/** A card is drawn when it is delivered, so that it always shows its calls as they stand. */
type Parcel = Message | { readonly kind: 'card'; readonly runId: string };

export type Route = {
  /** Deliveries of one thread keep their order. */
  readonly thread: string;
  readonly to: Address;
  /** Where it goes if `to` will not take it. */
  readonly otherwise?: Address;
  /** Who is told that it was lost, when it is too private to go anywhere else. */
  readonly ifLost?: Address;
};

/** All that Sayso says goes through here: written in the sender's transaction, and delivered until a door takes it. */
export class Outbox {
  constructor(
    private readonly db: Db,
    private readonly queue: Queue,
    private readonly doors: ReadonlyMap<string, Door>,
    private readonly drawCard: (runId: string) => Promise<Card>,
    private readonly scrubber: Scrubber,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  send(tx: Db, route: Route, message: Message, id = newId('o')): Promise<void> {
    return this.#add(tx, id, route, message);
  }

  /** Queues a task behind all that has been sent to a thread so far. */
  afterwards(tx: Db, thread: string, task: Omit<Task, 'lane'>): Promise<void> {
    return this.queue.enqueue(tx, { ...task, lane: `out:${thread}` });
  }

  /** Why a message did not arrive where it was first sent. */
  async problemOf(id: string): Promise<string | undefined> {
    return (await this.#row(id))?.problem ?? undefined;
  }

  /** Where a message has arrived, if it has. */
  async arrivalOf(id: string): Promise<Address | undefined> {
    return JSON.parse((await this.#row(id))?.delivered_to ?? 'null') ?? undefined;
  }

  sendCard(tx: Db, route: Route, runId: string): Promise<void> {
    return this.#add(tx, cardId(runId), route, { kind: 'card', runId });
  }

  async redrawCard(tx: Db, runId: string): Promise<void> {
    const card = await tx
      .selectFrom('outbox')
      .select(['id', 'address'])
      .where('id', '=', cardId(runId))
      .executeTakeFirst();
    if (card) await this.#add(tx, newId('o'), JSON.parse(card.address), { kind: 'card', runId }, card.id);
  }

  /** The queue's handler. */
  async deliver(id: string, failures: number): Promise<void> {
    const row = await this.#row(id);
    if (!row?.message || row.state === 'failed') return;
    const setState = (state: OutboxTable['state']): Promise<unknown> =>
      this.db.updateTable('outbox').set({ state }).where('id', '=', id).execute();
    const { to, otherwise, ifLost, thread }: Route = JSON.parse(row.address);
    const parcel: Parcel = JSON.parse(row.message);
    const message = parcel.kind === 'card' ? await this.drawCard(parcel.runId) : parcel;
    const replaces = row.replaces === null ? undefined : await this.arrivalOf(row.replaces);

    let cause = '';
    for (const address of otherwise ? [to, otherwise] : [to]) {
      try {
        const door = this.doors.get(address.door);
        if (!door) throw new Error(`${address.door} is not connected`);
        if (door.sendsOnce && row.state === 'sending')
          throw new Fault('It may have been sent before a crash, and is not sent twice.');
        if (door.sendsOnce) await setState('sending');
        const delivered = JSON.stringify(await door.deliver(address, message, { key: id, replaces }));
        const values = { state: 'delivered', delivered_to: delivered, message: null } as const;
        await this.db.updateTable('outbox').set(values).where('id', '=', id).execute();
        return;
      } catch (error) {
        if (!(error instanceof Fault) && failures < MAX_FAILURES) {
          if (address === to && row.state === 'waiting') await setState('waiting');
          throw error;
        }
        cause = error instanceof Fault ? ` ${error.message}` : '';
        await this.db
          .updateTable('outbox')
          .set({ problem: cause.trim() || 'It did not answer for two hours.' })
          .where('id', '=', id)
          .execute();
        this.log.error({ err: error, outbox: id }, 'A message could not be delivered');
      }
    }
    await setState('failed');
    const sentence = `I could not send you the direct message that belongs to this request, so tell an admin.${cause}`;
    if (ifLost && row.replaces === null)
      await this.send(this.db, { thread, to: ifLost }, notice(this.scrubber, sentence));
  }

  #row(id: string) {
    return this.db.selectFrom('outbox').selectAll().where('id', '=', id).executeTakeFirst();
  }

  async #add(tx: Db, id: string, route: Route, parcel: Parcel, replaces?: string): Promise<void> {
    await tx
      .insertInto('outbox')
      .values({
        id,
        thread: route.thread,
        address: JSON.stringify(route),
        message: JSON.stringify(parcel),
        replaces,
        state: 'waiting',
        created_at: this.clock(),
      })
      .execute();
    await this.queue.enqueue(tx, { lane: `out:${route.thread}`, kind: 'deliver', subject: id });
  }
}

function cardId(runId: string): string {
  return `card:${runId}`;
}
