import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Bot } from '../../bot/bot.js';
import type { Core } from '../../bot/core.js';
import type { Feed } from '../../bot/feed.js';
import type { Person } from '../../bot/people.js';
import { findSigns } from '../../guard/signs.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import { DAY } from '../../store/clock.js';
import type { Db, QuotesTable } from '../../store/schema.js';
import { takingTurns } from '../../store/turns.js';
import type { Job } from '../job.js';
import { sourcesNow } from '../places.js';
import type { Item } from './item.js';
import { sorterFor } from './sorting.js';

/** More than this waits for the next run. */
export const MAX_ITEMS = 20_000;
const AT_ONCE = 500;
/** For so long a reported record is known again. An older one that is stored anew is history, and not news. */
export const SEEN_FOR = 30 * DAY;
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
  const sortOf = await sorterFor(core, owner);
  const sinceForNew = await startOfNewSource(core, job);
  const pause = takingTurns();
  const cursor: Record<number, number> = {};
  const items: Item[] = [];
  let hasMore = false;

  for (const source of sources) {
    // Writes to one source take turns, so no quote of it can still appear below its highest number.
    const isHere = sql<boolean>`source + 0 = ${source.seq}`;
    const since = job.cursor[source.seq] === undefined ? sinceForNew : job.since;
    cursor[source.seq] = job.cursor[source.seq] ?? (await firstSince(db, source, since));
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
        ({ part, at, forgotten_at }) => part === 0 && forgotten_at === null && at >= since * 1_000,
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
        const text = job.kind === 'watch' ? await wholeText(db, row) : row.text;
        items.push({
          number: items.length + 1,
          seq: row.seq,
          key: keyOf(row),
          source,
          at: Math.floor(row.at / 1_000),
          author: row.author,
          text,
          url: row.url ?? `${core.pageUrl}/memory/q_${row.seq}`,
          sort: sort ?? (await sortOf(source, row)),
          signs: [...new Set([...signs, ...findSigns(`${row.author}\n${text}`)])],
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

/** A source that comes to a job later brings what is new since the last report, and not its history. */
async function startOfNewSource({ store, clock }: Core, job: Job): Promise<number> {
  const real = store.db
    .selectFrom('job_runs')
    .select('started_at')
    .where('job', '=', job.id)
    .where('cause', '!=', 'trial');
  const last = await real
    .where('state', '=', 'done')
    .where('delivery', 'in', ['delivered', 'none'])
    .orderBy('seq', 'desc')
    .executeTakeFirst();
  const hasReported = last && Object.keys(job.cursor).length > 0;
  return hasReported ? Math.max(job.since, Math.min(last.started_at, clock() - DAY)) : job.since;
}

async function wholeText(db: Db, { ref, copy }: Pick<QuotesTable, 'ref' | 'copy'>): Promise<string> {
  const parts = await db
    .selectFrom('quotes')
    .select('text')
    .where('ref', '=', ref)
    .where('copy', '=', copy)
    .orderBy('part')
    .execute();
  return parts.map(({ text }) => text).join('');
}
