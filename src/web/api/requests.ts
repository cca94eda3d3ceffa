import { hash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { endsWithin } from '../../bot/abort.js';
import type { Connector } from '../../bot/connector.js';
import type { Core } from '../../bot/core.js';
import type { Door } from '../../bot/door.js';
import { receive } from '../../bot/run/inbox.js';
import type { Caller } from '../../bot/tokens.js';
import { callerById } from '../../bot/tokens.js';
import { labelPassages } from '../../bot/typed.js';
import type { Incoming } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { DAY } from '../../store/clock.js';
import { newId } from '../../store/ids.js';
import { type Progress, progressOfRun } from './progress.js';
import type { Way } from './seat.js';
import { seatFor, threadsOf } from './seat.js';

const MAX_IN_HAND = 100;
const KEPT_DAYS = 7;
/** Another process may be the one that delivers. */
const POLL_MS = 500;

export const Question = z.strictObject({
  text: z
    .string()
    .trim()
    .min(1)
    .max(40_000)
    .meta({ description: "What to ask. Put anybody else's text into `context`." }),
  context: z
    .array(
      z.strictObject({
        text: z.string().max(200_000),
        title: z.string().max(200).optional(),
        author: z.string().max(200).optional(),
      }),
    )
    .max(20)
    .optional()
    .meta({ description: 'Texts to read as outside content, such as a ticket or a mail.' }),
  conversation: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'Use up to 64 letters, digits, _ and -')
    .optional()
    .meta({ description: 'Requests with the same name see each other.' }),
});
export type Question = z.infer<typeof Question>;

const Payload = z.object({ tokenId: z.string(), run: z.string(), question: z.custom<Question>() });

/** The same person has too many requests in hand. */
export class Busy extends Fault {}

/** Requests that are made under a token, as two doors. They take the same way as a message in Slack. */
export class Requests {
  readonly #replied = new EventEmitter().setMaxListeners(0);

  constructor(private readonly core: Core) {}

  connectors(): Connector[] {
    return [{ door: this.#door('api'), sweep: () => this.#sweep() }, { door: this.#door('mcp') }];
  }

  /** Gives the run's id. A second request with the same `key` is the first one. */
  async make(caller: Caller, way: Way, question: Question, key?: string): Promise<string> {
    const { core } = this;
    const runs = core.store.db.selectFrom('runs').select(['id', 'thread']);
    const inHand = await runs.where('state', '=', 'waiting').execute();
    if (inHand.filter(({ thread }) => thread.startsWith(`token:${caller.person.id}:`)).length >= MAX_IN_HAND)
      throw new Busy(`${MAX_IN_HAND} of your requests are in hand already. Wait for those first.`);
    // A run does not keep its request, so its id ends in a few digits by which to know that again.
    const mark = key === undefined ? '' : hash('sha256', JSON.stringify([key, question])).slice(0, 6);
    const id = newId('r') + mark;
    const event = {
      id,
      key: threadsOf(caller) + (key === undefined ? id : `key:${key}`),
      thread: `${threadsOf(caller)}${way}:${question.conversation ?? id}`,
      sender: caller.person.id,
      replyTo: { door: way, run: id },
      payload: { tokenId: caller.token.id, run: id, question },
    };
    await receive(core, event);
    if (key === undefined) return id;
    const first = await runs.where('key', '=', event.key).executeTakeFirstOrThrow();
    if (first.id.endsWith(mark)) return first.id;
    throw new Fault('That Idempotency-Key was used for another request. Give each request a key of its own.');
  }

  /** Waits, for at most `seconds`, until the run is no longer working. Undefined for one that is not this token's. */
  async progress(caller: Caller, id: string, seconds: number, signal: AbortSignal): Promise<Progress | undefined> {
    const until = performance.now() + seconds * 1_000;
    for (;;) {
      const { promise: replied, resolve: wake } = Promise.withResolvers<void>();
      this.#replied.on(id, wake);
      try {
        const progress = await progressOfRun(this.core, caller, id);
        const left = until - performance.now();
        if (progress?.state !== 'working' || left <= 0 || signal.aborted) return progress;
        await endsWithin(replied, Math.min(left, POLL_MS));
      } finally {
        this.#replied.off(id, wake);
      }
    }
  }

  #door(way: Way): Door {
    const { core } = this;
    return {
      name: way,
      async open(payload) {
        const { tokenId, run, question } = Payload.parse(payload);
        const caller = await callerById(core, tokenId);
        if (!caller) return { kind: 'not for us' };
        const seat = await seatFor(core, caller, { door: way, run });
        const where = { system: way, scopes: [caller.scope] };
        const context = (question.context ?? []).map(
          ({ text, title, author = 'an unknown author' }): Incoming => ({
            text,
            title,
            label: { ...where, origin: 'outside', author: { name: author } },
          }),
        );
        const request = [...labelPassages(question.text, caller.person, where), ...context];
        return { kind: 'request', person: caller.person, seat, request, above: [], notes: [] };
      },
      deliver: async (to, message, { key }) => {
        if (message.kind === 'card') throw new Fault('A token approves nothing, so a card cannot go there.');
        const row = { id: key, run_id: to.run ?? '', message: JSON.stringify(message), created_at: core.clock() };
        await core.store.db
          .insertInto('replies')
          .values(row)
          .onConflict((conflict) => conflict.column('id').doNothing())
          .execute();
        this.#replied.emit(row.run_id);
        return to;
      },
    };
  }

  async #sweep(): Promise<void> {
    await this.core.store.db
      .deleteFrom('replies')
      .where('created_at', '<', this.core.clock() - KEPT_DAYS * DAY)
      .execute();
  }
}
