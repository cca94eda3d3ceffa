import { z } from 'zod';
import type { Address } from '../../bot/door.js';
import { knowsThread, receive } from '../../bot/run/inbox.js';
import { scrubParts } from '../../guard/scrub-data.js';
import { isAside } from './read/follow-up.js';
import { isFromPerson, mentionsIn, RawMessage, readMessage, Said } from './read/message.js';
import { threadKey, type Workspace } from './workspace.js';

const RawEvent = RawMessage.extend({
  type: z.string(),
  channel: z.string().regex(/^\w+$/),
  channel_type: z.string().nullish(),
  edited: z.unknown().optional(),
});

/** What is saved of a message that may be for Sayso. */
export const Saved = z.object({
  channel: z.string(),
  /** The thread to answer in. Absent in a DM without the agent view. */
  thread: z.string().optional(),
  direct: z.boolean(),
  /** It mentions Sayso, or is a DM. Otherwise it may be a follow-up. */
  addressed: z.boolean(),
  foreign: z.boolean(),
  /** It was missed, and is now too old to act on. */
  late: z.boolean().optional(),
  said: Said,
});

export type Saved = z.infer<typeof Saved>;

export function replyAddress({ channel, thread, said }: Saved): Address {
  return { door: 'slack', channel, thread, asked: said.ts };
}

/** Decides what is for Sayso and saves it. It makes no call to Slack, so it is done well inside the time to acknowledge. */
export class Intake {
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly workspace: Workspace) {}

  /** One at a time, so that a follow-up finds the mention that came just before it. */
  take(event: unknown, late?: boolean): Promise<void> {
    const taken = this.#last.then(() => this.#take(event, late));
    this.#last = taken.catch(() => undefined);
    return taken;
  }

  async #take(event: unknown, late?: boolean): Promise<void> {
    const { core, self, channels } = this.workspace;
    const raw = RawEvent.parse(event);
    if (!isFromPerson(raw) || raw.user === self.userId) return;
    const read = readMessage(raw);
    const { parts, removed } = scrubParts(read.parts, core.scrubber);
    const said = { ...read, parts };
    const mentions = mentionsIn(said);
    const direct = raw.channel_type === 'im' || (!raw.channel_type && raw.channel.startsWith('D'));
    const addressed = direct || raw.type === 'app_mention' || mentions.includes(self.userId);
    // In the agent view each new message starts a thread. A plain DM reads as one flowing conversation.
    const thread = said.thread ?? (direct && !self.scopes?.includes('assistant:write') ? undefined : said.ts);
    const key = threadKey(raw.channel, thread);
    if (!addressed) {
      if (late || !said.thread || mentions.length > 0 || isAside(said)) return;
      if (raw.parent_user_id !== self.userId && !(await knowsThread(core, key))) return;
    }
    channels.refresh();
    // The sender's team counts. `source_team` is the channel's, and is foreign for our own people in a shared channel.
    const foreign = Boolean(raw.user_team) && raw.user_team !== self.teamId;
    const payload: Saved = { channel: raw.channel, thread, direct, addressed, foreign, late, said };
    // A mention arrives twice, as `message` and as `app_mention`, in either order. Both have this key.
    await receive(core, {
      key: `slack:${raw.channel}:${raw.ts}`,
      thread: key,
      sender: raw.user ?? undefined,
      endless: !thread,
      replyTo: replyAddress(payload),
      otherwise: direct || foreign ? undefined : { door: 'slack', user: raw.user ?? undefined },
      payload,
      removed,
      revives: raw.type === 'app_mention' && Boolean(raw.edited),
    });
  }
}
