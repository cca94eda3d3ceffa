import { z } from 'zod';
import type { Destination } from '../../guard/destination.js';
import type { Scope } from '../../guard/label.js';
import { type Clock, HOUR } from '../../store/clock.js';
import { type SlackApi, SlackRefusal } from './api.js';
import { Cache } from './cache.js';

export type Channel = Destination & {
  readonly scope: Scope;
  /** Any member of the workspace can join it. */
  readonly open: boolean;
  /** People from another workspace are in it, or have been invited. */
  readonly shared: boolean;
  readonly joined: boolean;
  readonly archived: boolean;
  /** A DM, of two or of a group. */
  readonly direct: boolean;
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
  is_archived: flag,
});

/** Who may read rests on these answers, so they serve one burst of questions and no more. */
const FRESH = 2_000;
/** Slack tells us who joins and leaves. This bounds the time for which a missed notice hides a channel from a search. */
const LAST_KNOWN = 6 * HOUR;
const LIST_LIFETIME = 60_000;
const CHANNEL_ID = /^(?:<#|#)?([CG][A-Z\d_]+)(?:\|[^>]*)?>?$/;

export class Channels {
  readonly #info: Cache<Channel>;
  readonly #members: Cache<string[]>;
  readonly #list: Cache<Channel[]>;
  readonly #lastMembers: Cache<string[]>;

  constructor(
    private readonly api: SlackApi,
    clock: Clock,
  ) {
    this.#info = new Cache(clock, FRESH);
    this.#members = new Cache(clock, FRESH);
    this.#lastMembers = new Cache(clock, LAST_KNOWN);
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
    return this.#members.get(id, async () => {
      const members = await this.api.all('conversations.members', { channel: id }, 'members', z.string());
      this.#lastMembers.set(id, members);
      return members;
    });
  }

  /** Good for choosing where to search, and never for deciding what is shown. */
  lastMembers(id: string): Promise<string[]> {
    return this.#lastMembers.get(id, async () => ((await this.find(id)) ? this.members(id) : []));
  }

  membersChanged(id: string): void {
    this.#lastMembers.forget(id);
    this.refresh();
  }

  /** The public channels, and the private ones that Sayso is in. */
  async all(withArchived: boolean): Promise<Channel[]> {
    const query = { types: 'public_channel,private_channel', exclude_archived: !withArchived };
    return (await this.api.all('conversations.list', query, 'channels', RawChannel)).map(channelOf);
  }

  /** Takes `#name`, a bare name or an id. */
  async named(reference: string): Promise<Channel | undefined> {
    const id = CHANNEL_ID.exec(reference.trim())?.[1];
    const byId = id && (await this.find(id));
    if (byId) return byId;
    const name = `#${reference.trim().replace(/^#/, '').toLowerCase()}`;
    const wasKept = this.#list.has('');
    const list = await this.#list.get('', () => this.all(false));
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
    archived: raw.is_archived === true,
    direct: Boolean(raw.is_mpim || raw.is_im),
  };
}
