import type { Person } from '../bot/people.js';
import { NO_LOG } from './live-checks.js';
import type { Settings } from './settings.js';
import type { Sayso } from './wire.js';
import { SERVER, wire } from './wire.js';

/** Runs a command as the first admin. It works on no queue: what it has to tell somebody is left for the server. */
export async function besideServer<Result>(
  settings: Settings,
  work: (sayso: Sayso, admin: Person) => Promise<Result>,
): Promise<Result> {
  const sayso = await wire(settings, { worker: SERVER, log: NO_LOG });
  try {
    return await work(sayso, await sayso.bot.core.people.firstAdmin());
  } finally {
    await sayso.close();
  }
}
