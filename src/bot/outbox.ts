import { setTimeout as sleep } from 'node:timers/promises';
import type { Selectable } from 'kysely';
import { Fault } from '../guard/fault.js';
import type { Scrubber } from '../guard/secrets.js';
import type { Clock } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Log } from '../store/log.js';
import type { Queue, Task } from '../store/queue.js';
import type { Db, OutboxTable } from '../store/schema.js';
import type { Store } from '../store/store.js';
import type { Address, Door } from './door.js';
import { Unsure } from './door.js';
import type { Card, Message } from './message.js';
import { notice } from './say.js';

/** With the queue's back-off, this is about two hours of trying. */
const MAX_FAILURES = 30;
/** A request that was under way when its process died can still land. It is looked for only after this. */
export const SETTLE_MS = 3_000;

/** A card is drawn when it is delivered, so that it always shows its calls as they stand. */
type Parcel = Message | { readonly kind: 'card'; readonly runId: string };

type Row = Selectable<OutboxTable>;

export type Route = {
  /** Deliveries of one thread keep their order. */
  readonly thread: string;
  readonly to: Address;
  /** Where it goes, in this order, if `to` will not take it. */
  readonly otherwise?: readonly (Address | undefined)[];
  /** Who is told that it was lost, when it is too private to go anywhere else. */
  readonly ifLost?: Address;
};

/** All that Sayso says goes through here: written in the sender's transaction, and delivered until a door takes it. */
export class Outbox {
  constructor(
    private readonly store: Store,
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
    for (;;) {
      const row = await this.#row(id);
      if (!row?.message || row.state === 'failed') return;
      try {
        return await this.#hand(row, JSON.parse(row.message));
      } catch (error) {
        if (!(error instanceof Fault) && failures < MAX_FAILURES) throw error;
        this.log.error({ err: error, outbox: id }, 'A message could not be delivered');
        await this.#giveUp(id, error);
      }
    }
  }

  async #hand({ id, address, replaces, tried_at, created_at, delivered_to }: Row, parcel: Parcel): Promise<void> {
    const { to }: Route = JSON.parse(address);
    const door = this.doors.get(to.door);
    if (!door) throw new Error(`${to.door} is not connected`);
    if (tried_at !== null) await sleep(Math.min(SETTLE_MS, Math.max(0, tried_at + SETTLE_MS - this.clock())));
    const row = this.store.db.updateTable('outbox').where('id', '=', id);
    let triedAt = tried_at;
    // Of two processes that both believe that the task is theirs, only one gets past this.
    const mark = async (state: 'sending' | 'waiting', at: number | null): Promise<void> => {
      const ours = row.where('tried_at', triedAt === null ? 'is' : '=', triedAt).where('message', 'is not', null);
      const { numUpdatedRows } = await ours.set({ state, tried_at: at }).executeTakeFirst();
      if (numUpdatedRows === 0n) throw new Error('Another process is sending it');
      triedAt = at;
    };
    const delivered = await door.deliver(to, parcel.kind === 'card' ? await this.drawCard(parcel.runId) : parcel, {
      key: id,
      replaces: replaces === null ? undefined : await this.arrivalOf(replaces),
      since: tried_at === null ? undefined : created_at,
      hasArrived: delivered_to !== null,
      begin: () => mark('sending', Math.max(this.clock(), (triedAt ?? 0) + 1)),
      cancel: () => mark('waiting', null),
      confirm: async (at) => void (await row.set({ delivered_to: JSON.stringify(at) }).execute()),
    });
    await row.set({ state: 'delivered', delivered_to: JSON.stringify(delivered), message: null }).execute();
  }

  /** Moves a message on to its next address. One that may have arrived goes no further, and a notice goes in its place. */
  #giveUp(id: string, error: unknown): Promise<void> {
    return this.store.transaction(async (tx) => {
      const row = await tx.selectFrom('outbox').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
      const { otherwise = [], ...route }: Route = JSON.parse(row.address);
      const [next, ...rest] = otherwise.flatMap((address) => address ?? []);
      const isUnsure = error instanceof Unsure || (!(error instanceof Fault) && row.state === 'sending');
      const problem = error instanceof Fault ? error.message : 'It did not answer for two hours.';
      const onward = next && { ...route, to: next, otherwise: rest };
      const values =
        onward && !isUnsure
          ? { address: JSON.stringify(onward), state: 'waiting' as const, tried_at: null }
          : { state: 'failed' as const };
      await tx
        .updateTable('outbox')
        .set({ ...values, problem })
        .where('id', '=', id)
        .execute();
      if (values.state === 'waiting' || row.replaces !== null) return;
      const [to, sentence] = isUnsure
        ? [
            onward,
            'I cannot tell whether my last answer reached you, and I send nothing twice. If it did not, ask again.',
          ]
        : [undefined, 'I could not send you the direct message that belongs to this request, so tell an admin.'];
      const told = to ?? (route.ifLost && { thread: route.thread, to: route.ifLost });
      if (told) await this.send(tx, told, notice(this.scrubber, `${sentence} ${problem}`));
    });
  }

  #row(id: string) {
    return this.store.db.selectFrom('outbox').selectAll().where('id', '=', id).executeTakeFirst();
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
    await this.queue.enqueue(tx, {
      lane: `out:${route.thread}`,
      kind: 'deliver',
      subject: id,
      share: `${route.to.door} ${route.to.channel ?? route.to.user ?? route.to.personId ?? route.thread}`,
    });
  }
}

function cardId(runId: string): string {
  return `card:${runId}`;
}
