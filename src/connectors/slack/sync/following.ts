import { exportKey, SYNCED } from '../../../memory/quotes/quote.js';
import type { QuoteSource } from '../../../memory/quotes/sources.js';
import type { Channel } from '../channels.js';
import { mentionsIn, type Said } from '../read/message.js';
import { isTalkWith, type Names, recordOf } from '../read/record.js';
import { permalink } from '../self.js';
import type { Workspace } from '../workspace.js';

export function keyOf(channel: string): string {
  return `slack:${channel}`;
}

export function channelIdOf({ key }: QuoteSource): string {
  return key.slice(keyOf('').length);
}

/** Takes a message out of the quotes, for good. */
export async function unquote({ core }: Workspace, channel: string, ts: string): Promise<void> {
  const source = await core.sources.find(keyOf(channel));
  if (source) await core.removal.erase(source.seq, { ref: `${channel}:${ts}`, copy: SYNCED });
}

/** The channels that Sayso is in, each as a source of quotes with the readers that the channel has. */
export class Following {
  /** The ids of those whose history can be read. */
  readonly readable = new Set<string>();
  readonly #publicNames = new Map<string, string>();

  constructor(private readonly workspace: Workspace) {}

  async followAll(signal: AbortSignal): Promise<void> {
    const { core, channels } = this.workspace;
    const listed = await channels.all(true);
    signal.throwIfAborted();
    const known = await core.sources.syncedFrom('slack');
    const keys = new Set(known.map(({ key }) => key));
    for (const channel of listed) {
      if (channel.open) this.#publicNames.set(channel.id, channel.name);
      if (channel.joined || keys.has(keyOf(channel.id))) await this.#settle(channel.id, channel);
      keys.delete(keyOf(channel.id));
    }
    // Slack is asked about each by name before its quotes go.
    for (const source of known)
      if (keys.has(source.key) && (source.count > 0 || source.synced_at !== null))
        await this.follow(channelIdOf(source));
  }

  /** Looks at one channel as it is now. Undefined for one that is not followed. */
  async follow(id: string): Promise<QuoteSource | undefined> {
    this.workspace.channels.refresh();
    return this.#settle(id, await this.workspace.channels.find(id));
  }

  /** Where Sayso is no longer, it cannot follow edits and deletions, so the quotes go. An archive changes no more. */
  async #settle(id: string, channel: Channel | undefined): Promise<QuoteSource | undefined> {
    const { sources, removal } = this.workspace.core;
    const known = await sources.find(keyOf(id));
    this.readable.delete(id);
    if (channel?.open) this.#publicNames.set(id, channel.name);
    else this.#publicNames.delete(id);
    if (!channel || channel.direct || !(channel.archived ? known : channel.joined)) {
      if (known) await removal.empty(known.seq);
      return undefined;
    }
    const source = await sources.open({
      key: keyOf(id),
      kind: 'sync',
      system: 'slack',
      name: channel.name,
      scope: channel.scope,
    });
    const exported = channel.open && !channel.shared ? undefined : await sources.find(exportKey(source.key));
    if (exported?.scopes === 'workspace') await sources.set(exported.seq, { scopes: source.scopes });
    if (channel.archived) return source;
    this.readable.add(id);
    if (source.synced_at === null) await sources.set(source.seq, { synced_at: 0 });
    return source;
  }

  /** `version` is when the messages were known to read so. */
  async quote(source: QuoteSource, channel: string, messages: readonly Said[], version: number): Promise<void> {
    const { core, users, self } = this.workspace;
    const quoted = messages.filter((said) => !isTalkWith(self.userId, said));
    const ids = new Set(
      quoted.flatMap((said) => [...(said.user && !said.app ? [said.user] : []), ...mentionsIn(said).slice(0, 30)]),
    );
    const known = new Map((await users.several([...ids])).map((user) => [user.id, user]));
    const names: Names = { user: (id) => known.get(id), publicChannel: (id) => this.#publicNames.get(id) };
    const records = quoted.map((said) => ({
      ...recordOf(said, channel, names, core.scrubber),
      url: permalink(self, channel, said.ts, said.thread),
      copy: SYNCED,
      version,
    }));
    await core.quotes.put(source.seq, records);
  }
}
