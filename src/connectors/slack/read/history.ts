import type { SlackApi } from '../api.js';
import { hasWords, RawMessage, readMessage, type Said } from './message.js';

const MAX_MESSAGES = 200;
/** Slack gives a thread oldest first, so its end can only be reached through all of it. */
const MAX_SCANNED = 10_000;

/** Oldest first. `cut` says that there were more. */
export type Excerpt = { readonly messages: Said[]; readonly cut: boolean };

/** A thread's first message, and the latest of those between the two times. */
export async function readThread(
  api: SlackApi,
  channel: string,
  thread: string,
  after?: string,
  before?: string,
): Promise<Excerpt> {
  const messages: Said[] = [];
  let scanned = 0;
  for await (const raw of api.list(
    'conversations.replies',
    { channel, ts: thread, oldest: after, latest: before },
    'messages',
    RawMessage,
  )) {
    if (++scanned > MAX_SCANNED) break;
    const inRange = Number(raw.ts) > Number(after ?? 0) && Number(raw.ts) < Number(before ?? Number.POSITIVE_INFINITY);
    // Each page starts with the first message again.
    const isFirst = raw.ts === thread;
    if (hasWords(raw) && (isFirst ? messages.length === 0 : inRange)) messages.push(readMessage(raw));
  }
  const cut = messages.length > MAX_MESSAGES;
  return { messages: cut ? [...messages.slice(0, 1), ...messages.slice(1 - MAX_MESSAGES)] : messages, cut };
}

/** The latest messages of a channel, without the replies in their threads. */
export async function readChannel(api: SlackApi, channel: string, after?: string): Promise<Excerpt> {
  const messages: Said[] = [];
  for await (const raw of api.list(
    'conversations.history',
    { channel, oldest: after, limit: MAX_MESSAGES + 1 },
    'messages',
    RawMessage,
  )) {
    if (messages.length === MAX_MESSAGES) return { messages: messages.reverse(), cut: true };
    if (hasWords(raw)) messages.push(readMessage(raw));
  }
  return { messages: messages.reverse(), cut: false };
}
