import { z } from 'zod';
import type { Address, Delivery } from '../../../bot/door.js';
import type { Card, Message } from '../../../bot/message.js';
import { chunk } from '../../../guard/chunk.js';
import { type SlackApi, SlackRefusal } from '../api.js';
import { renderCard } from './card.js';
import { escapeText } from './elements.js';
import { MESSAGE_TEXT } from './limits.js';
import { type Post, renderMessage } from './message.js';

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
  /** The parts of a long message that are out, so that a second try sends only the rest. */
  readonly #partsSent = new Map<string, (string | undefined)[]>();

  constructor(private readonly api: SlackApi) {}

  async deliver(to: Address, message: Message | Card, { key, replaces }: Delivery): Promise<Address> {
    const posts = message.kind === 'card' ? [renderCard(message)] : renderMessage(message);
    if (replaces?.channel && replaces.ts && posts[0]) {
      await this.update(replaces.channel, replaces.ts, posts[0]);
      return replaces;
    }
    const channel = to.channel ?? (await this.#directChannel(to.user ?? ''));
    const sent = this.#partsSent.get(key) ?? [];
    for (const post of posts.slice(sent.length)) {
      sent.push(await this.#post({ ...to, channel }, post, message.kind === 'message'));
      this.#partsSent.set(key, sent);
    }
    this.#partsSent.delete(key);
    return { door: 'slack', channel, ts: sent.at(-1), parts: sent.join(' ') };
  }

  /** For a post that is not tried again. A `Fault` would say that nothing went out, so a half-sent one is no `Fault`. */
  async postOnce(to: Address, message: Message, key: string): Promise<void> {
    try {
      await this.deliver(to, message, { key });
    } catch (error) {
      throw this.#partsSent.delete(key) ? new Error('Only a part of a long post went out', { cause: error }) : error;
    }
  }

  update(channel: string, ts: string, { blocks, text }: Post): Promise<void> {
    const start = chunk(text, MESSAGE_TEXT / 5)[0] ?? '';
    return this.api.send('chat.update', { channel, ts, blocks, text: escapeText(start), parse: 'none' });
  }

  async #post(
    { channel, thread, onlyFor }: Address,
    { blocks, text }: Post,
    mayBePlain: boolean,
  ): Promise<string | undefined> {
    const method = onlyFor ? 'chat.postEphemeral' : 'chat.postMessage';
    const args = { channel, thread_ts: thread, user: onlyFor, text: escapeText(text), ...INERT };
    try {
      return (await this.api.call(method, { ...args, blocks }, Posted)).ts;
    } catch (error) {
      if (!(mayBePlain && error instanceof SlackRefusal && BLOCKS_REFUSED.has(error.code))) throw error;
      return (await this.api.call(method, args, Posted)).ts;
    }
  }

  async #directChannel(user: string): Promise<string> {
    const Opened = z.object({ channel: z.object({ id: z.string() }) });
    const id =
      this.#directChannels.get(user) ?? (await this.api.call('conversations.open', { users: user }, Opened)).channel.id;
    this.#directChannels.set(user, id);
    return id;
  }
}
