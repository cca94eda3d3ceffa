import type { Content } from '../../guard/content.js';
import type { Destination } from '../../guard/destination.js';
import { joinScopes } from '../../guard/label.js';
import { HOUR } from '../../store/clock.js';
import type { Db } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { Seat, Visit } from '../door.js';
import { saveFlags } from './flags.js';
import { clickKey } from './inbox.js';
import type { Conversation, Run } from './run.js';
import { contentsOf, type Entry, packEntries, unpackEntries } from './turn.js';

const MAX_TURNS = 30;
/** In a thread without an end, a pause this long starts a new conversation, with no mark and no flag. */
const PAUSE = 6 * HOUR;

export type PastRun = Visit & {
  readonly id: string;
  readonly conversation: string;
  /** Null once the turn has been removed. */
  readonly entries: string | null;
  readonly at: number;
  readonly isClick: boolean;
  readonly fetched: readonly string[];
};

/** The latest turns of a thread, oldest first. */
export async function pastRuns({ store }: Core, thread: string, upTo = Number.MAX_SAFE_INTEGER): Promise<PastRun[]> {
  const rows = await store.db
    .selectFrom('runs')
    .select(['id', 'key', 'conversation', 'person_id', 'seat', 'entries', 'fetched', 'removed', 'created_at'])
    .where('thread', '=', thread)
    .where('seq', '<=', upTo)
    .where('entries', 'is not', null)
    .orderBy('seq', 'desc')
    .limit(MAX_TURNS)
    .execute();
  return rows.reverse().map((row) => {
    const seat: Partial<Seat> = JSON.parse(row.seat ?? '{}');
    const entries = row.removed ? null : row.entries;
    return {
      id: row.id,
      conversation: row.conversation ?? row.id,
      personId: row.person_id ?? '',
      ref: seat.ref,
      entries,
      at: row.created_at,
      fetched: JSON.parse(row.fetched ?? '[]'),
      isClick: row.key.startsWith(clickKey('')),
    };
  });
}

/** The conversation that an event at this time continues, if any. */
export function continued(past: readonly PastRun[], at: number, endless: boolean): string | undefined {
  // A click on an old card is a turn of the old conversation, and must not bring that back.
  const last = past.findLast(({ isClick }) => !isClick);
  return last && !(endless && at - last.at > PAUSE) ? last.conversation : undefined;
}

/** Loads only what `reader` may read now. Of a turn that read more, only what was said openly is left. */
export async function loadConversation(
  core: Core,
  { id, thread }: Pick<Conversation, 'id' | 'thread'>,
  past: readonly PastRun[],
  reader: Destination,
): Promise<Conversation> {
  const own = past.filter(({ conversation }) => conversation === id);
  if (own.length === 0) return { id, thread, turns: [], flags: new Map() };
  const turns = own.map((run) => ({ runId: run.id, entries: unpackEntries(run.entries) }));
  const scopes = joinScopes(...contentsOf(turns.flatMap(({ entries }) => entries)).map(({ label }) => label.scopes));
  const closed = new Set(await core.directory.unreadableAt(reader, scopes));
  const readable = ({ label }: Content): boolean => !label.scopes.some((scope) => closed.has(scope));
  const whatIsLeft = (entries: readonly Entry[]): Entry[] =>
    entries
      .filter(({ role }) => role === 'request' || role === 'input')
      .map((entry) => ({
        ...entry,
        contents: entry.contents.filter((content) => !content.memoryId && readable(content)),
      }));
  const flags = await core.store.db
    .selectFrom('flags')
    .select(['digest', 'trusted', 'person_id'])
    .where('conversation', '=', id)
    .execute();
  return {
    id,
    thread,
    turns: turns.map((turn) =>
      contentsOf(turn.entries).every(readable) ? turn : { ...turn, entries: whatIsLeft(turn.entries) },
    ),
    flags: new Map([
      ...flags.filter(({ trusted }) => !trusted).map(({ digest }) => [digest, 'open for others'] as const),
      ...flags
        .filter(({ person_id }) => person_id === reader.id)
        .map(({ digest, trusted }) => [digest, trusted ? 'trusted' : 'open'] as const),
    ]),
  };
}

/** The columns of `runs` for a turn that has ended. */
export function savedTurn(run: Run, failed = false) {
  return {
    state: failed ? 'failed' : 'answered',
    event: '{}',
    conversation: run.conversation.id,
    person_id: run.person.id,
    seat: JSON.stringify(run.seat),
    entries: packEntries(run.entries),
    fetched: run.fetched.length > 0 ? JSON.stringify(run.fetched) : null,
    tokens: run.tokens,
  } as const;
}

/** Saves a turn that no queued event began, with its flags. */
export async function insertTurn(core: Core, tx: Db, run: Run, failed = false): Promise<void> {
  const { id, conversation } = run;
  await tx
    .insertInto('runs')
    .values({
      ...savedTurn(run, failed),
      id,
      key: id,
      thread: conversation.thread,
      attempts: 1,
      removed: 0,
      created_at: core.clock(),
    })
    .execute();
  await saveFlags(core, tx, run);
}
