import { Fault } from '../guard/fault.js';
import type { Phrase } from '../guard/outgoing/check.js';
import { DAY } from '../store/clock.js';
import type { AuditEntry } from './audit.js';
import type { Core } from './core.js';
import type { Address } from './door.js';
import type { Message } from './message.js';
import type { Person } from './people.js';
import { notice } from './say.js';

/** Where a person is told things in private: at the first door that knows them. */
export async function privateAddress(core: Core, personId: string): Promise<Address | undefined> {
  for (const door of core.doors.values()) {
    const to = await door.reach?.(personId);
    if (to) return to;
  }
  return undefined;
}

export async function tell(core: Core, personId: string, message: Message): Promise<void> {
  const to = await privateAddress(core, personId);
  if (to) await core.store.transaction((tx) => core.outbox.send(tx, { thread: `told:${personId}`, to }, message));
}

/** Tells a person what came of something slow that they began, once it ends. It never rejects. */
export async function tellOutcome(
  core: Core,
  { id }: Person,
  outcome: Promise<Phrase | readonly Phrase[]>,
): Promise<void> {
  const line = await outcome.catch((error: unknown) => {
    if (error instanceof Fault) return `That did not work. ${error.message}`;
    core.log.warn({ err: error }, 'Something that a person began did not end');
    return 'That was cut short. Try it again.';
  });
  await tell(core, id, notice(core.scrubber, line)).catch((error: unknown) =>
    core.log.error({ err: error }, 'An outcome could not be told'),
  );
}

/** For what a stranger can cause at will. The audit has the entry, and so remembers the telling. */
export async function tellOnceADay(core: Core, entry: AuditEntry, message: Message): Promise<void> {
  const { personId, subject, reason } = entry;
  const today = core.store.db
    .selectFrom('audit')
    .select('seq')
    .where('at', '>', core.clock() - DAY);
  if (
    await today
      .where((where) => where.and({ person_id: personId, subject, reason }))
      .limit(1)
      .executeTakeFirst()
  )
    return;
  await core.audit.record(core.store.db, entry);
  await tell(core, personId, message);
}

/** The page takes what no other door will. */
export async function onThePage(core: Core, personId: string): Promise<Address | undefined> {
  return core.doors.get('web')?.reach?.(personId);
}
