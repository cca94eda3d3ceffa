import { z } from 'zod';
import type { Address } from '../../../bot/door.js';
import { Unsure } from '../../../bot/door.js';
import { type SlackApi, SlackRefusal } from '../api.js';
import type { Self } from '../self.js';
import { escapeText } from './elements.js';
import type { Post } from './message.js';

export const STAMP = '@sayso:';
/** Slack's clock and ours may differ. */
const SKEW_MS = 5 * 60_000;
const MAX_SCANNED = 10_000;

const Listed = z.object({
  ts: z.string(),
  user: z.string().nullish(),
  text: z.string().nullish(),
  blocks: z.array(z.object({ block_id: z.string().nullish() })).nullish(),
});

/** The timestamps of those first parts of a delivery that stand in Slack already. */
export async function partsPosted(
  api: SlackApi,
  self: Self,
  { channel, thread }: Address,
  posts: readonly Post[],
  since: number,
): Promise<string[]> {
  const own: z.infer<typeof Listed>[] = [];
  const range = { channel, ts: thread, oldest: ((since - SKEW_MS) / 1_000).toFixed(6) };
  let scanned = 0;
  try {
    for await (const message of api.list(
      thread ? 'conversations.replies' : 'conversations.history',
      range,
      'messages',
      Listed,
    )) {
      if (++scanned > MAX_SCANNED) throw new Unsure('Too much has been said there since.');
      if (message.user === self.userId) own.push(message);
    }
  } catch (error) {
    throw error instanceof SlackRefusal ? new Unsure(error.message) : error;
  }
  const found = posts.map(({ blocks, text }) => {
    const stamp = blocks.find(({ block_id }) => block_id?.includes(STAMP))?.block_id;
    // Where Slack has refused its blocks, a post went out as text alone.
    const isPlainCopy = (message: (typeof own)[number]): boolean =>
      message.text === escapeText(text) && !message.blocks?.some(({ block_id }) => block_id?.includes(STAMP));
    return own.find((message) => message.blocks?.some(({ block_id }) => block_id === stamp) || isPlainCopy(message))
      ?.ts;
  });
  const missing = found.indexOf(undefined);
  return found.slice(0, missing < 0 ? undefined : missing).flatMap((ts) => ts ?? []);
}
