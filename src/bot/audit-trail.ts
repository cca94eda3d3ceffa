import { type SelectQueryBuilder, sql } from 'kysely';
import type { Content } from '../guard/content.js';
import { joinScopes } from '../guard/label.js';
import { marks } from '../guard/reading.js';
import { DAY, dayOf } from '../store/clock.js';
import type { Schema } from '../store/schema.js';
import { readableScopes } from '../store/scopes.js';
import type { Core } from './core.js';
import type { Seat } from './door.js';
import type { Person } from './people.js';
import { contentsOf, type Entry, unpackEntries } from './run/turn.js';

export type AuditFilter = {
  readonly verdicts?: readonly string[];
  readonly subject?: string;
  readonly personId?: string;
  readonly runId?: string;
  readonly since?: number;
  /** A row's `seq`, for the next page. */
  readonly before?: number;
};

export type AuditRow = {
  readonly seq: number;
  readonly at: number;
  readonly person: string | null;
  readonly runId: string | null;
  readonly subject: string;
  readonly verdict: string;
  readonly rule: number | null;
  readonly reason: string;
  readonly detail: string | null;
};

export type DayCount = { readonly day: number; readonly verdict: string; readonly count: number };

/** A run as one reader may see it. `hidden` counts what they may no longer read. */
export type RunRecord = {
  readonly asker: string;
  readonly at: number;
  readonly seat: Seat;
  readonly tokens: number;
  readonly failed: boolean;
  readonly removed: boolean;
  readonly earlierTurns: boolean;
  readonly marked: boolean;
  readonly entries: readonly Entry[];
  readonly hidden: number;
  marksRun(content: Content): boolean;
};

type Query = SelectQueryBuilder<Schema, 'audit', object>;

/** The audit as one person may read it: a member their own entries, an admin everybody's, and each within their scopes. */
export class AuditTrail {
  private constructor(
    private readonly core: Core,
    private readonly person: Person,
    private readonly visible: Query,
  ) {}

  static async for(core: Core, person: Person): Promise<AuditTrail> {
    const all = core.store.db.selectFrom('audit');
    const reachable = person.role === 'admin' ? all : all.where('audit.person_id', '=', person.id);
    const readable = await readableScopes(
      await reachable.select('scopes').distinct().execute(),
      core.directory.viewer(person),
    );
    // The unary plus keeps SQLite on the newest-first order, where the index on scopes would make it sort every row.
    const scopes = core.store.dialect === 'sqlite' ? sql<string>`+audit.scopes` : sql<string>`audit.scopes`;
    return new AuditTrail(core, person, reachable.where(scopes, 'in', readable));
  }

  /** Newest first. */
  rows(filter: AuditFilter, limit: number): Promise<AuditRow[]> {
    return this.#filtered(filter)
      .leftJoin('people', 'people.id', 'audit.person_id')
      .select([
        'seq',
        'at',
        'people.name as person',
        'run_id as runId',
        'subject',
        'verdict',
        'rule',
        'reason',
        'detail',
      ])
      .orderBy('seq', 'desc')
      .limit(limit)
      .execute();
  }

  /** The guard's verdicts on tool calls, by UTC day. */
  verdictsByDay(filter: AuditFilter, days: number): Promise<DayCount[]> {
    const since = (dayOf(this.core.clock()) - days + 1) * DAY;
    const day = sql<number>`at / ${sql.lit(DAY)}`;
    return this.#filtered({ ...filter, since, before: undefined })
      .where('rule', 'is not', null)
      .select(({ fn }) => [day.as('day'), 'verdict', fn.countAll<number>().as('count')])
      .groupBy([day, 'verdict'])
      .execute();
  }

  /** Undefined alike for a run that does not exist and for one that is closed to this person. */
  async run(id: string): Promise<RunRecord | undefined> {
    const { core, person } = this;
    const row = await core.store.db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst();
    const isOwn = row?.person_id === person.id;
    if (!row?.seat || !row.person_id || !(isOwn || person.role === 'admin')) return undefined;
    const seat: Seat = JSON.parse(row.seat);
    const entries = unpackEntries(row.entries);
    const contents = contentsOf(entries);
    const scopes = joinScopes([seat.place.scope], ...contents.map(({ label }) => label.scopes));
    const closed = new Set(await core.directory.viewer(person).unreadable(scopes));
    if (closed.has(seat.place.scope) || (closed.size > 0 && !isOwn)) return undefined;
    const readable = ({ label }: Content): boolean => !label.scopes.some((scope) => closed.has(scope));
    const asker = { id: row.person_id, present: seat.present };
    return {
      asker: (await core.people.get(row.person_id))?.name ?? 'Unknown',
      at: row.created_at,
      seat,
      tokens: row.tokens,
      failed: row.state === 'failed',
      removed: row.removed === 1,
      earlierTurns: row.conversation !== row.id,
      marked: !seat.present || contents.some(({ label }) => marks(label, asker)),
      entries: entries
        .map((entry) => ({ ...entry, contents: entry.contents.filter(readable) }))
        .filter((entry) => entry.contents.length > 0),
      hidden: contents.filter((content) => !readable(content)).length,
      marksRun: ({ label }) => marks(label, asker),
    };
  }

  #filtered({ verdicts, subject, personId, runId, since, before }: AuditFilter): Query {
    let query = this.visible;
    if (verdicts) query = query.where('verdict', 'in', verdicts);
    if (subject) query = query.where('subject', '=', subject);
    if (personId) query = query.where('audit.person_id', '=', personId);
    if (runId) query = query.where('run_id', '=', runId);
    if (since) query = query.where('at', '>=', since);
    return before ? query.where('seq', '<', before) : query;
  }
}
