import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Bot } from '../../bot/bot.js';
import type { Core } from '../../bot/core.js';
import type { Feed } from '../../bot/feed.js';
import type { Person } from '../../bot/people.js';
import { findSigns } from '../../guard/signs.js';
import { threadAt } from '../../memory/quotes/removal.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import { DAY } from '../../store/clock.js';
import type { Db, QuotesTable } from '../../store/schema.js';
import { takingTurns } from '../../store/turns.js';
import type { Job } from '../job.js';
import { sourcesNow } from '../places.js';
import type { Item } from './item.js';

/** More than this waits for the next run. */
export const MAX_ITEMS = 20_000;
const AT_ONCE = 500;
/** For so long a reported record is known again. An older one that is stored anew is history, and not news. */
export const SEEN_FOR = 30 * DAY;
/** In a channel, what somebody else says this soon after a question is taken for its answer. */
const ANSWERED_WITHIN = 15 * 60_000;
const CATCH_UP_MS = 60_000;

export type News = {
  readonly sources: readonly QuoteSource[];
  /** In the order in which they were stored. */
  readonly items: readonly Item[];
  /** The cursor once all of them have been reported. */
  readonly cursor: Job['cursor'];
  readonly hasMore: boolean;
  /** Sentences on sources that could not be read whole. */
  readonly gaps: readonly string[];
};

/** All that has come into a job's sources since its last delivery. */
export async function gatherNews({ core, feeds }: Bot, job: Job, owner: Person, signal: AbortSignal): Promise<News> {
  const { sources, gaps } = await caughtUp(core, feeds, job, owner, signal);
  const { db } = core.store;
  const accounts = new Set([...(await core.people.accountsOf(owner.id)), `mail:${owner.address}`]);
  const mention = new RegExp(`@${owner.name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\p{L}\\p{N}])`, 'u');
  const pause = takingTurns();
  const cursor: Record<number, number> = {};
  const items: Item[] = [];
  let hasMore = false;

  for (const source of sources) {
    // Writes to one source take turns, so no quote of it can still appear below its highest number.
    const isHere = sql<boolean>`source + 0 = ${source.seq}`;
    const first = job.cursor[source.seq] ?? (await firstSince(db, source, job.since));
    cursor[source.seq] = first;
    for (let isDone = false; !isDone; await pause()) {
      hasMore ||= items.length >= MAX_ITEMS;
      if (hasMore) break;
      const page = await db
        .selectFrom('quotes')
        .select(['seq', 'ref', 'copy', 'part', 'thread', 'at', 'author', 'account', 'text', 'url', 'forgotten_at'])
        .where(isHere)
        .where('seq', '>', cursor[source.seq] ?? 0)
        .orderBy('seq')
        .limit(AT_ONCE)
        .execute();
      isDone = page.length < AT_ONCE;
      cursor[source.seq] = page.at(-1)?.seq ?? cursor[source.seq] ?? 0;
      const recent = page.filter(
        ({ part, at, forgotten_at }) => part === 0 && forgotten_at === null && at >= job.since * 1_000,
      );
      const keyOf = ({ ref, copy }: (typeof page)[number]): string => (source.system === 'mail' ? copy : ref);
      const known = db
        .selectFrom('job_seen')
        .select('key')
        .where('job', '=', job.id)
        .where('key', 'in', ['', ...recent.map(keyOf)]);
      const seen = new Set((await known.execute()).map(({ key }) => key));
      const rows = recent.filter((row) => !seen.has(keyOf(row)));
      const remarks = new Map(
        (
          await Promise.all(
            feeds.map((feed) =>
              feed.remarksOn?.(
                source,
                rows.map(({ copy }) => copy),
              ),
            ),
          )
        ).flatMap((map) => [...(map ?? [])]),
      );
      for (const row of rows) {
        const { sort, signs = [] } = remarks.get(row.copy) ?? {};
        const isAsking = !sort && /[?？؟](?![\w=])/.test(row.text);
        items.push({
          number: items.length + 1,
          seq: row.seq,
          key: keyOf(row),
          source,
          at: Math.floor(row.at / 1_000),
          author: row.author,
          text: row.text,
          url: row.url ?? `${core.pageUrl}/memory/q_${row.seq}`,
          sort:
            sort ??
            (accounts.has(row.account)
              ? 'own'
              : mention.test(row.text) && source.system !== 'mail'
                ? 'mention'
                : isAsking && !(await hasAnswer(db, source, row))
                  ? 'question'
                  : 'plain'),
          signs: [...new Set([...signs, ...findSigns(`${row.author}\n${row.text}`)])],
        });
        await pause();
      }
    }
  }
  return { sources, items, cursor, hasMore, gaps };
}

/** After a restart a run can be due before its sources have been read again, so it waits a little for them. */
async function caughtUp(
  core: Core,
  feeds: readonly Feed[],
  job: Job,
  owner: Person,
  signal: AbortSignal,
): Promise<Pick<News, 'sources' | 'gaps'>> {
  for (const until = performance.now() + CATCH_UP_MS; ; await sleep(200, undefined, { signal })) {
    const isStarting = feeds.some((feed) => feed.isStarting?.());
    const { sources, lost } = await sourcesNow(core, owner, job.sources);
    const found = await Promise.all(
      sources.flatMap((source) => feeds.map(async (feed) => ({ source, gap: await feed.gapIn(source) }))),
    );
    if ((isStarting || found.some(({ gap }) => gap?.isPassing)) && performance.now() < until) continue;
    const gaps = [
      ...lost.map((name) => `${name} was left out: it is gone, or you may no longer read it.`),
      ...found.flatMap(({ source, gap }) => (gap ? `${source.name} may be incomplete. ${gap.sentence}` : [])),
    ];
    return { sources, gaps };
  }
}

/** Where a job starts in a source: just below the first quote that is not history. */
async function firstSince(db: Db, { seq }: QuoteSource, since: number): Promise<number> {
  const { first, last } = await db
    .selectFrom('quotes')
    .select([
      sql<number | null>`min(case when at >= ${since * 1_000} then seq end)`.as('first'),
      sql<number | null>`max(seq)`.as('last'),
    ])
    .where('source', '=', seq)
    .executeTakeFirstOrThrow();
  return first === null ? (last ?? 0) : first - 1;
}

async function hasAnswer(
  db: Db,
  source: QuoteSource,
  { thread, at, account }: Pick<QuotesTable, 'thread' | 'at' | 'account'>,
): Promise<boolean> {
  const later = db
    .selectFrom('quotes')
    .select('seq')
    .where('source', '=', source.seq)
    .where('at', '>', at)
    .where('account', '!=', account)
    .limit(1);
  if (await later.where('thread', '=', thread || threadAt(at)).executeTakeFirst()) return true;
  return (
    thread === '' &&
    (await later
      .where('thread', '=', '')
      .where('at', '<', at + ANSWERED_WITHIN * 1_000)
      .executeTakeFirst()) !== undefined
  );
}
