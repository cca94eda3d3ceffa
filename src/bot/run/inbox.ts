import { scrubData } from '../../guard/scrub-data.js';
import { newId } from '../../store/ids.js';
import type { Db, RunsTable } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { Event } from '../door.js';

/** What started a run, as it is saved: a message, or a click on a held call. */
export type Cause =
  | (Omit<Event, 'key' | 'id' | 'thread' | 'sender'> & {
      readonly kind: 'message';
      readonly removed: readonly string[];
    })
  | { readonly kind: 'click'; readonly callId: string; readonly always: boolean };

/** Saves an event and queues its run. A second copy of the same event changes nothing. */
export function receive(core: Core, { key, id, thread, sender, payload, revives, ...event }: Event): Promise<void> {
  const { data, removed } = scrubData(payload, core.scrubber);
  const cause: Cause = { ...event, kind: 'message', payload: data, removed: [...(event.removed ?? []), ...removed] };
  return core.store.transaction(async (tx) => {
    if (revives) await tx.deleteFrom('runs').where('key', '=', key).where('state', '=', 'ignored').execute();
    await queueRun(core, tx, key, thread, cause, { id, sender });
  });
}

export async function queueRun(
  core: Core,
  tx: Db,
  key: string,
  thread: string,
  cause: Cause,
  { id = newId('r'), sender }: Pick<Event, 'id' | 'sender'> = {},
): Promise<void> {
  const saved = await tx
    .insertInto('runs')
    .values({
      id,
      key,
      thread,
      event: JSON.stringify(cause),
      state: 'waiting',
      attempts: 0,
      removed: 0,
      tokens: 0,
      created_at: core.clock(),
    })
    .onConflict((conflict) => conflict.column('key').doNothing())
    .returning('id')
    .executeTakeFirst();
  if (saved) await core.queue.enqueue(tx, { lane: thread, kind: 'run', subject: saved.id, share: sender });
}

/** Whether Sayso has been spoken to in a thread. */
export function knowsThread(core: Core, thread: string): Promise<boolean> {
  return hasRun(core, thread, '!=', 'ignored');
}

/** Whether any run of a thread ended in a failure. */
export function hasFailed(core: Core, thread: string): Promise<boolean> {
  return hasRun(core, thread, '=', 'failed');
}

async function hasRun({ store }: Core, thread: string, is: '=' | '!=', state: RunsTable['state']): Promise<boolean> {
  const runs = store.db.selectFrom('runs').select('id').where('thread', '=', thread).where('state', is, state);
  return (await runs.limit(1).executeTakeFirst()) !== undefined;
}

/** The key of the run that carries out the click on a held call. */
export function clickKey(callId: string): string {
  return `click:${callId}`;
}
