import { z } from 'zod';
import type { Address, Delivery } from '../../../bot/door.js';
import type { Card, Message } from '../../../bot/message.js';
import { chunk } from '../../../guard/chunk.js';
import { type SlackApi, SlackRefusal, type Tries } from '../api.js';
import type { Self } from '../self.js';
import { renderCard } from './card.js';
import type { SlackBlock } from './elements.js';
import { escapeText } from './elements.js';
import { MESSAGE_TEXT } from './limits.js';
import { type Post, renderMessage } from './message.js';
import { partsPosted, STAMP } from './posted.js';

/** Left to itself, Slack makes links and mentions out of text, and fetches links to preview them. */
const INERT = { parse: 'none', mrkdwn: false, unfurl_links: false, unfurl_media: false };
const BLOCKS_REFUSED = new Set([
  'invalid_blocks',
  'invalid_blocks_format',
  'msg_blocks_too_long',
  'invalid_attachments',
]);
const Posted = z.object({ ts: z.string().optional() });

/** The one place that writes messages to Slack. */
export class Poster {
  readonly #directChannels = new Map<string, string>();

  constructor(
    private readonly api: SlackApi,
    private readonly self: Self,
  ) {}

  async deliver(
    to: Address,
    message: Message | Card,
    { key, replaces, since, begin, cancel }: Delivery,
    sent: (string | undefined)[] = [],
  ): Promise<Address> {
    const posts = postsOf(message, key);
    if (replaces?.channel && replaces.ts && posts[0]) {
      await this.update(replaces.channel, replaces.ts, posts[0]);
      return replaces;
    }
    const channel = await this.#channelOf(to);
    // What only one person sees stands in no history. It is a short notice, and better shown twice than never.
    if (since !== undefined && !to.onlyFor)
      sent.push(...(await partsPosted(this.api, this.self, { ...to, channel }, posts, since)));
    for (const post of posts.slice(sent.length))
      sent.push(
        await this.#post({ ...to, channel }, post, message.kind === 'message', {
          before: begin,
          hadNoEffect: sent.length === 0 ? cancel : undefined,
        }),
      );
    return { door: 'slack', channel, ts: sent.at(-1), parts: sent.join(' ') };
  }

  /** For a post that is not tried again. A `Fault` would say that nothing went out, so a half-sent one is no `Fault`. */
  async postOnce(to: Address, message: Message, key: string): Promise<void> {
    const sent: string[] = [];
    try {
      await this.deliver(to, message, { key }, sent);
    } catch (error) {
      throw sent.length > 0 ? new Error('Only a part of a long post went out', { cause: error }) : error;
    }
  }

  /** Undefined when only a part of it is there. */
  async wasPosted(to: Address, message: Message, key: string, since: number): Promise<boolean | undefined> {
    const posts = postsOf(message, key);
    const { length } = await partsPosted(
      this.api,
      this.self,
      { ...to, channel: await this.#channelOf(to) },
      posts,
      since,
    );
    return length === 0 || length === posts.length ? length > 0 : undefined;
  }

  update(channel: string, ts: string, { blocks, text }: Post): Promise<void> {
    const start = chunk(text, MESSAGE_TEXT / 5)[0] ?? '';
    return this.api.send('chat.update', { channel, ts, blocks, text: escapeText(start), parse: 'none' });
  }

  async #post(
    { channel, thread, onlyFor }: Address,
    { blocks, text }: Post,
    mayBePlain: boolean,
    tries: Tries,
  ): Promise<string | undefined> {
    const method = onlyFor ? 'chat.postEphemeral' : 'chat.postMessage';
    const args = { channel, thread_ts: thread, user: onlyFor, text: escapeText(text), ...INERT };
    try {
      return (await this.api.call(method, { ...args, blocks }, Posted, tries)).ts;
    } catch (error) {
      if (!(mayBePlain && error instanceof SlackRefusal && BLOCKS_REFUSED.has(error.code))) throw error;
      return (await this.api.call(method, args, Posted, tries)).ts;
    }
  }

  async #channelOf({ channel, user = '' }: Address): Promise<string> {
    if (channel) return channel;
    const Opened = z.object({ channel: z.object({ id: z.string() }) });
    const id =
      this.#directChannels.get(user) ?? (await this.api.call('conversations.open', { users: user }, Opened)).channel.id;
    this.#directChannels.set(user, id);
    return id;
  }
}

/** Each carries the delivery's key in the id of a block, which Slack gives back with the message. */
function postsOf(message: Message | Card, key: string): Post[] {
  return (message.kind === 'card' ? [renderCard(message)] : renderMessage(message)).map(({ blocks, text }, part) => {
    const free = blocks.findIndex(({ block_id }) => block_id === undefined);
    const stamped = (block: SlackBlock, index: number): SlackBlock =>
      index === Math.max(0, free) ? { ...block, block_id: `${block.block_id ?? ''}${STAMP}${key}:${part}` } : block;
    return { blocks: blocks.map(stamped), text };
  });
}
