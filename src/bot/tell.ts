import type { Core } from './core.js';
import type { Message } from './message.js';

/** Tells a person something in private, through the first door that knows them. */
export async function tell(core: Core, personId: string, message: Message): Promise<void> {
  for (const door of core.doors.values()) {
    const to = await door.reach?.(personId);
    if (to) return core.store.transaction((tx) => core.outbox.send(tx, { thread: `told:${personId}`, to }, message));
  }
}
