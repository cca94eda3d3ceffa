import { z } from 'zod';
import { Fault } from '../../../guard/fault.js';
import { scrubData, scrubParts } from '../../../guard/scrub-data.js';
import { hasWords, RawMessage, readMessage, Said, Timestamp } from '../read/message.js';
import { isTalkWith } from '../read/record.js';
import type { Workspace } from '../workspace.js';
import { type Following, keyOf, unquote } from './following.js';

export const TASK = 'slack-change';
/** The daily pass over each channel brings in what was given up on. */
const MAX_FAILURES = 8;

const RawEvent = z.looseObject({
  channel: z.string().regex(/^\w+$/),
  channel_type: z.string().nullish(),
  subtype: z.string().nullish(),
  deleted_ts: Timestamp.nullish(),
  message: RawMessage.nullish(),
});

/** With neither `said` nor `gone`, the channel itself has changed. */
const Change = z.object({
  channel: z.string(),
  said: Said.optional(),
  gone: z.string().optional(),
  /** The event says that the channel is private or shared. */
  isNarrow: z.boolean().optional(),
  version: z.number().default(0),
});
type Change = z.input<typeof Change>;

/** Follows messages as they are written, edited and deleted. Each change is queued before Slack's event is acknowledged. */
export class LiveChanges {
  constructor(
    private readonly workspace: Workspace,
    private readonly following: Following,
    private readonly onFollow: () => void,
  ) {}

  async onMessage(event: unknown, isShared: boolean): Promise<void> {
    const { core, self } = this.workspace;
    const { channel, channel_type, subtype, deleted_ts, message } = RawEvent.parse(event);
    if (channel_type === 'im' || channel_type === 'mpim' || channel.startsWith('D')) return;
    if (subtype === 'message_deleted') return deleted_ts ? this.#queue({ channel, gone: deleted_ts }) : undefined;
    const raw = message ?? RawMessage.parse(event);
    if (!hasWords(raw)) {
      if (raw.subtype === 'tombstone') return this.#queue({ channel, gone: raw.ts });
      return /convert|name|archive/.test(subtype ?? '') ? this.onChannel(channel) : undefined;
    }
    const read = readMessage(raw);
    if (isTalkWith(self.userId, read))
      return message && raw.user !== self.userId ? this.#queue({ channel, gone: raw.ts }) : undefined;
    if ((await core.sources.find(keyOf(channel)))?.excluded) return;
    const said = { ...read, parts: scrubParts(read.parts, core.scrubber).parts };
    // A first version that Slack sends again must not undo an edit.
    await this.#queue({
      channel,
      said,
      isNarrow: isShared || channel_type === 'group',
      version: message ? core.clock() : 0,
    });
  }

  onChannel(channel: string): Promise<void> {
    return this.#queue({ channel });
  }

  /** The queue's handler. */
  async apply(subject: string, failures: number): Promise<void> {
    const { core } = this.workspace;
    const { channel, said, gone, isNarrow, version } = Change.parse(JSON.parse(subject));
    if (gone) return unquote(this.workspace, channel, gone);
    try {
      const known = said && this.following.readable.has(channel) ? await core.sources.find(keyOf(channel)) : undefined;
      const isCurrent = known && !(isNarrow && known.scopes.startsWith('workspace'));
      const source = isCurrent ? known : await this.following.follow(channel);
      if (source && said) await this.following.quote(source, channel, [said], version);
      if (!isCurrent) this.onFollow();
    } catch (error) {
      if (!(error instanceof Fault) && failures < MAX_FAILURES) throw error;
      core.log.error({ err: error, channel }, 'A change in Slack could not be followed');
    }
  }

  #queue(change: Change): Promise<void> {
    const { queue, store, scrubber } = this.workspace.core;
    const subject = JSON.stringify(scrubData(change, scrubber).data);
    return queue.enqueue(store.db, { lane: `changes:${keyOf(change.channel)}`, kind: TASK, subject });
  }
}
