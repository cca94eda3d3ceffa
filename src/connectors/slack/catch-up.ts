import { z } from 'zod';
import { unlessAborted } from '../../bot/abort.js';
import { restoredAt } from '../../bot/restored.js';
import { Ticker } from '../../bot/ticker.js';
import { Fault } from '../../guard/fault.js';
import { DAY, HOUR } from '../../store/clock.js';
import { storedSetting, storeSetting } from '../../store/settings.js';
import { SlackRefusal } from './api.js';
import type { Intake } from './intake.js';
import { RawMessage, Timestamp } from './read/message.js';
import type { Workspace } from './workspace.js';
import { threadKey } from './workspace.js';

/** The time from which Slack's history has not been looked through. */
const CAUGHT_UP = 'slack_caught_up';
/** Slack's clock and ours may differ. */
const SKEW_MS = 5 * 60_000;
const RETRY_MS = 5_000;
const LONGEST_GAP = 14 * DAY;
/** A reply shows in the history only through its thread's first message, which is looked for this far back. */
const THREADS_SINCE = 30 * DAY;
const MAX_OLDER = 999;
const GONE = new Set(['channel_not_found', 'not_in_channel', 'is_archived', 'thread_not_found']);

const Conversation = z.object({ id: z.string(), is_im: z.boolean().nullish(), is_user_deleted: z.boolean().nullish() });
const Listed = z.looseObject({
  ts: Timestamp,
  user: z.string().nullish(),
  text: z.string().nullish(),
  latest_reply: Timestamp.nullish(),
  reply_users: z.array(z.string()).nullish(),
  thread_ts: z.string().nullish(),
});
type Listed = z.infer<typeof Listed>;

/**
 * Finds the messages to Sayso that no event brought, and takes them like any other. It looks after each gap, and every
 * hour, since a socket can be open and deaf. What has been taken before is known by its key.
 */
export class CatchUp {
  problem: string | undefined;
  readonly #stop = new AbortController();
  readonly #ticker: Ticker;
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly intake: Intake,
  ) {
    this.#ticker = new Ticker(
      HOUR,
      () => this.#pass(),
      (error) => this.#failed(error),
    );
    workspace.core.peers.onNews(({ topic }) => topic === 'slack gap' && this.#ticker.wake());
  }

  /** What was said before Sayso's first start is not answered. */
  async begin(): Promise<void> {
    const { store, clock } = this.workspace.core;
    if (!(await storedSetting(store.db, CAUGHT_UP))) await storeSetting(store.db, CAUGHT_UP, String(clock()));
  }

  start(): void {
    this.#ticker.start();
  }

  /** Only the leading process looks. */
  onGap(): void {
    this.workspace.core.peers.tell({ topic: 'slack gap', about: '' });
    this.#ticker.wake();
  }

  stop(): Promise<void> {
    this.#stop.abort();
    clearTimeout(this.#retry);
    return this.#ticker.stop();
  }

  #failed(error: unknown): void {
    if (this.#stop.signal.aborted) return;
    this.workspace.core.log.warn({ err: error }, 'Could not look for missed messages');
    this.problem = error instanceof Fault ? error.message : 'Slack did not answer.';
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.#ticker.wake(), Math.min(HOUR, RETRY_MS * 2 ** this.#failures++));
  }

  async #pass(): Promise<void> {
    const { api, core } = this.workspace;
    const { signal } = this.#stop;
    const begun = core.clock();
    const since = Math.max(
      Number(await storedSetting(core.store.db, CAUGHT_UP)),
      await restoredAt(core.store.db),
      begun - LONGEST_GAP,
    );
    const query = { types: 'im,mpim,private_channel,public_channel', exclude_archived: true };
    const failures: unknown[] = [];
    for (const conversation of await unlessAborted(
      api.all('users.conversations', query, 'channels', Conversation),
      signal,
    )) {
      if (conversation.is_user_deleted) continue;
      // One that cannot be read must not keep the others from being looked through.
      await this.#look(conversation, since).catch((error: unknown) => {
        signal.throwIfAborted();
        failures.push(error);
      });
    }
    if (failures.length > 0) throw failures[0];
    await storeSetting(core.store.db, CAUGHT_UP, String(Math.max(since, begun - SKEW_MS)));
    [this.problem, this.#failures] = [undefined, 0];
  }

  async #look({ id: channel, is_im }: z.infer<typeof Conversation>, since: number): Promise<void> {
    const { core, self } = this.workspace;
    const isNew = (ts?: string | null): boolean => Number(ts) * 1_000 > since;
    const stamp = (time: number): string => (time / 1_000).toFixed(6);
    const take = (message: Listed): Promise<void> =>
      this.intake.take(
        { ...message, type: 'message', channel, channel_type: is_im ? 'im' : 'channel' },
        core.clock() - Number(message.ts) * 1_000 > DAY,
      );

    const firsts = await this.#read('conversations.history', { channel, oldest: stamp(since - THREADS_SINCE) }, isNew);
    for (const first of firsts.reverse()) {
      if (isNew(first.ts) && (first.thread_ts ?? first.ts) === first.ts) await take(first);
      if (!isNew(first.latest_reply) || String(first.reply_users) === self.userId) continue;
      const replies = await this.#read('conversations.replies', { channel, ts: first.ts, oldest: stamp(since) }, isNew);
      // A reply that mentions nobody can be for Sayso only once Sayso has been spoken to in its thread.
      const spokenAt = first.user === self.userId ? 0 : await this.#firstSpokenTo(channel, first.ts);
      let isOurs = is_im === true;
      for (const reply of replies.filter(({ ts }) => ts !== first.ts && isNew(ts))) {
        isOurs ||= Number(reply.ts) >= spokenAt || reply.text?.includes(`<@${self.userId}`) === true;
        if (isOurs) await take({ ...reply, parent_user_id: first.user });
      }
    }
  }

  async #firstSpokenTo(channel: string, thread: string): Promise<number> {
    const first = await this.workspace.core.store.db
      .selectFrom('runs')
      .select('key')
      .where('thread', '=', threadKey(channel, thread))
      .where('state', '!=', 'ignored')
      .orderBy('seq')
      .limit(1)
      .executeTakeFirst();
    return first ? Number(first.key.split(':').at(-1)) : Number.POSITIVE_INFINITY;
  }

  /** All that is new, and a page of what is older. Nothing, of a channel or a thread that has gone meanwhile. */
  #read(method: string, args: object, isNew: (ts: string) => boolean): Promise<Listed[]> {
    const { signal } = this.#stop;
    const read = async (): Promise<Listed[]> => {
      const messages: Listed[] = [];
      let older = 0;
      for await (const message of this.workspace.api.list(method, args, 'messages', Listed)) {
        if (RawMessage.safeParse(message).success) messages.push(message);
        if (signal.aborted || (!isNew(message.ts) && ++older >= MAX_OLDER)) break;
      }
      return messages;
    };
    return unlessAborted(read(), signal).catch((error: unknown) => {
      if (error instanceof SlackRefusal && GONE.has(error.code)) return [];
      throw error;
    });
  }
}
