import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { unlessAborted } from '../../../bot/abort.js';
import { threadAt } from '../../../memory/quotes/removal.js';
import type { QuoteSource } from '../../../memory/quotes/sources.js';
import { DAY, dayOf } from '../../../store/clock.js';
import { SlackRefusal } from '../api.js';
import { hasWords, RawMessage, readMessage, type Said, Timestamp } from '../read/message.js';
import { isTalkWith, microsecondsOf } from '../read/record.js';
import type { Workspace } from '../workspace.js';
import type { Following } from './following.js';

const STEP = 200;
/** A thread that has been quiet for longer is read again only once in this many days. */
const QUIET_DAYS = 30;
/** Once Slack has asked us to slow down, this leaves half of its fifty calls a minute to people's requests. */
const PACE_MS = 2_500;
const PACED_FOR_MS = 60 * 60_000;

const Listed = z.looseObject({
  ts: Timestamp,
  thread_ts: Timestamp.nullish(),
  reply_count: z.number().nullish(),
  latest_reply: Timestamp.nullish(),
});
type Listed = z.infer<typeof Listed>;

/** A pass goes from a channel's newest message to its oldest. `latest` is the last that it has taken. */
const Cursor = z.object({ begun: z.number(), latest: z.string().optional(), reached: z.number().optional() });

/** Takes the next stretch of a channel's history: adds what is new, follows edits, and drops what is no longer there. */
export async function step(
  workspace: Workspace,
  following: Following,
  source: QuoteSource,
  channel: string,
  signal: AbortSignal,
): Promise<void> {
  const { core, self } = workspace;
  const fetched = core.clock();
  const cursor = Cursor.parse(source.cursor ? JSON.parse(source.cursor) : { begun: fetched });
  const lastSeq = await core.removal.lastSeq();
  const page = await listed(workspace, 'conversations.history', { channel, latest: cursor.latest }, STEP, signal);
  const kept = new Set<string>();
  const unread = new Set<string>();
  const take = async (raws: readonly Listed[], version: number): Promise<void> => {
    const messages = raws.flatMap((raw) => saidIn(workspace, raw) ?? []);
    for (const said of messages) if (!isTalkWith(self.userId, said)) kept.add(`${channel}:${said.ts}`);
    await unlessAborted(following.quote(source, channel, messages, version), signal);
  };
  await take(page, fetched);
  for (const parent of page.filter(({ ts, thread_ts, reply_count }) => reply_count && (thread_ts ?? ts) === ts)) {
    const asked = core.clock();
    const replies = isDue(parent, source, asked) ? await repliesTo(workspace, channel, parent.ts, signal) : undefined;
    if (replies) await take(replies, asked);
    else unread.add(threadAt(microsecondsOf(parent.ts)));
  }

  const last = page.length >= STEP ? page.at(-1) : undefined;
  const [from, to] = [
    last ? microsecondsOf(last.ts) : 0,
    cursor.latest ? microsecondsOf(cursor.latest) : Number.MAX_SAFE_INTEGER,
  ];
  const stored = await core.removal.between(source.seq, from, to);
  // What has come in since Slack was asked is missing from its answer, and is not gone.
  await core.removal.drop(
    source.seq,
    stored,
    ({ seq, ref, thread }) => seq <= lastSeq && !kept.has(ref) && !unread.has(thread),
  );
  const next = last
    ? { cursor: JSON.stringify({ ...cursor, latest: last.ts, reached: from }) }
    : { cursor: null, synced_at: cursor.begun };
  await core.sources.advance(source, { ...next, problem: null });
}

function isDue({ ts, latest_reply }: Listed, { synced_at }: QuoteSource, now: number): boolean {
  if (!synced_at || !latest_reply || Number(latest_reply) * 1_000 > synced_at - 7 * DAY) return true;
  return Math.floor(Number(ts)) % QUIET_DAYS === dayOf(now) % QUIET_DAYS;
}

async function repliesTo(workspace: Workspace, channel: string, ts: string, signal: AbortSignal): Promise<Listed[]> {
  try {
    return await listed(workspace, 'conversations.replies', { channel, ts }, Number.POSITIVE_INFINITY, signal);
  } catch (error) {
    if (error instanceof SlackRefusal && error.code === 'thread_not_found') return [];
    throw error;
  }
}

async function listed(
  { api }: Workspace,
  method: string,
  args: object,
  most: number,
  signal: AbortSignal,
): Promise<Listed[]> {
  if (performance.now() - api.limitedAt < PACED_FOR_MS) await sleep(PACE_MS, undefined, { signal });
  const read = async (): Promise<Listed[]> => {
    const messages: Listed[] = [];
    for await (const message of api.list(method, { ...args, limit: Math.min(most, 999) }, 'messages', Listed))
      if (messages.push(message) >= most || signal.aborted) break;
    return messages;
  };
  return unlessAborted(read(), signal);
}

function saidIn({ core }: Workspace, raw: Listed): Said | undefined {
  const message = RawMessage.safeParse(raw).data;
  if (!message)
    core.log.warn({ ts: raw.ts }, 'A message in Slack has a form that Sayso does not know, and is not quoted');
  return message && hasWords(message) ? readMessage(message) : undefined;
}
