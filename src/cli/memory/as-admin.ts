import type { Core } from '../../bot/core.js';
import type { Person } from '../../bot/people.js';
import type { Settings } from '../settings.js';
import { wire } from '../wire.js';

/** Runs a command of the first admin's, with no model. */
export async function asAdmin<Result>(
  settings: Settings,
  work: (core: Core, admin: Person) => Promise<Result>,
): Promise<Result> {
  const { bot, close } = await wire({ ...settings, model: undefined, cli: undefined }, { worker: 'memory' });
  try {
    // Somebody who never runs the server has no other time at which the forgotten is erased.
    await bot.core.memories.sweep();
    await bot.core.removal.sweep();
    return await work(bot.core, await bot.core.people.firstAdmin());
  } finally {
    await close();
  }
}
