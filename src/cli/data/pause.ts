import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../../guard/fault.js';
import { holdAlone } from '../../store/peers/joining.js';
import type { Release } from '../../store/peers/peers.js';
import type { Db } from '../../store/schema.js';
import { storedSetting, storeSetting } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { NO_LOG } from '../live-checks.js';
import type { Settings } from '../settings.js';
import { openData } from './open.js';

const SETTING = 'pause_until';
const LOOK_MS = 200;
/** It is renewed, so that it ends with a command that is killed. */
const PAUSE_MS = 3_000;
/** Beyond the time that a server takes to drain. */
const SPARE_MS = 15_000;

/** Whether a command is waiting to have the database alone. A server lets go of it then, and comes back afterwards. */
export async function isAskedToPause({ db }: Store): Promise<boolean> {
  return Number(await storedSetting(db, SETTING)) > Date.now();
}

export async function endPause(db: Db): Promise<void> {
  await db.deleteFrom('settings').where('name', '=', SETTING).execute();
}

/** Has every running server drain and wait, until the database is released. */
export async function pauseServers(settings: Settings): Promise<Release> {
  const { database, drainSeconds } = settings;
  let release = await holdAlone(database);
  if (release) return release;
  console.error('Sayso is running. It finishes what it has in hand, and waits.');
  const until = Date.now() + drainSeconds * 1_000 + SPARE_MS;
  const store = await openData(settings, NO_LOG);
  try {
    for (; !release && Date.now() < until; release = await holdAlone(database)) {
      await storeSetting(store.db, SETTING, String(Date.now() + PAUSE_MS));
      await sleep(LOOK_MS);
    }
    await endPause(store.db);
  } finally {
    await store.close();
  }
  if (!release)
    throw new Fault('A running Sayso did not let go of the database, so nothing was changed. Stop it, and try again.');
  return release;
}
