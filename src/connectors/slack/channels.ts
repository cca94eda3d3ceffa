import { z } from 'zod';
import type { Destination } from '../../guard/destination.js';
import type { Scope } from '../../guard/label.js';
import type { Clock } from '../../store/clock.js';
import { type SlackApi, SlackRefusal } from './api.js';
import { Cache } from './cache.js';

export type Channel = Destination & {
  readonly scope: Scope;
  /** Any member of the workspace can join it. */
  readonly open: boolean;
  /** People from another workspace are in it, or have been invited. */
  readonly shared: boolean;
  readonly joined: boolean;
};

const flag = z.boolean().nullish();
const RawChannel = z.object({
  id: z.string(),
  name: z.string().nullish(),
  is_private: flag,
  is_group: flag,
  is_mpim: flag,
  is_im: flag,
  is_shared: flag,
  is_ext_shared: flag,
  is_pending_ext_shared: flag,
  is_member: flag,
});

/** Who may read rests on these answers, so they serve one burst of questions and no more. */
const FRESH = 2_000;
const LIST_LIFETIME = 60_000;
const CHANNEL_ID = /^(?:<#|#)?([CG][A-Z\d_]+)(?:\|[^>]*)?>?$/;

export class Channels {
  readonly #info: Cache<Channel>;
  readonly #members: Cache<string[]>;
  readonly #list: Cache<Channel[]>;

  constructor(
    private readonly api: SlackApi,
    clock: Clock,
  ) {
    this.#info = new Cache(clock, FRESH);
    this.#members = new Cache(clock, FRESH);
    this.#list = new Cache(clock, LIST_LIFETIME);
  }

  get(id: string): Promise<Channel> {
    const load = async (): Promise<Channel> =>
      channelOf(
        (await this.api.call('conversations.info', { channel: id }, z.object({ channel: RawChannel }))).channel,
      );
    return this.#info.get(id, load);
  }

  /** Undefined for a channel that Sayso cannot see. */
  async find(id: string): Promise<Channel | undefined> {
    try {
      return await this.get(id);
    } catch (error) {
      if (error instanceof SlackRefusal && error.code === 'channel_not_found') return undefined;
      throw error;
    }
  }

  members(id: string): Promise<string[]> {
    return this.#members.get(id, () => this.api.all('conversations.members', { channel: id }, 'members', z.string()));
  }

  /** Takes `#name`, a bare name or an id. */
  async named(reference: string): Promise<Channel | undefined> {
    const id = CHANNEL_ID.exec(reference.trim())?.[1];
    const byId = id && (await this.find(id));
    if (byId) return byId;
    const name = `#${reference.trim().replace(/^#/, '').toLowerCase()}`;
    const wasKept = this.#list.has('');
    const query = { types: 'public_channel,private_channel', exclude_archived: true };
    const list = await this.#list.get('', async () =>
      (await this.api.all('conversations.list', query, 'channels', RawChannel)).map(channelOf),
    );
    const listed = list.find((channel) => channel.name === name);
    const channel = listed && (await this.find(listed.id));
    if (channel?.name === name) return channel;
    if (!wasKept) return undefined;
    this.#list.forget();
    return this.named(reference);
  }

  /** Called for each request and click, so that it is judged by what is true after it was made. */
  refresh(): void {
    this.#info.forget();
    this.#members.forget();
  }
}

function channelOf(raw: z.infer<typeof RawChannel>): Channel {
  const open = !(raw.is_private || raw.is_group || raw.is_mpim || raw.is_im);
  const shared = Boolean(raw.is_shared || raw.is_ext_shared || raw.is_pending_ext_shared);
  return {
    kind: 'channel',
    system: 'slack',
    id: raw.id,
    name: raw.is_mpim || raw.is_im ? 'a group DM' : `#${raw.name ?? raw.id}`,
    scope: open && !shared ? `workspace:${raw.id}` : `channel:${raw.id}`,
    open,
    shared,
    joined: raw.is_member !== false,
  };
}
