import { setTimeout as sleep } from 'node:timers/promises';
import type { Visit } from './site.js';

const LONGEST_WAIT_MS = 1_500;
const LOOK_MS = { first: 5, slowest: 100 };

/**
 * Says whether work is still under way. A page that looks again by itself asks to `wait`, and is answered as soon as the
 * work ends. The database is asked, since another process may be doing it.
 */
export async function isStillBusy(visit: Visit, isBusy: () => Promise<boolean>): Promise<boolean> {
  const until = performance.now() + (visit.req.header('prefer') === 'wait' ? LONGEST_WAIT_MS : 0);
  for (let pause = LOOK_MS.first; await isBusy(); pause = Math.min(LOOK_MS.slowest, pause * 1.3)) {
    if (performance.now() >= until) return true;
    await sleep(pause);
  }
  return false;
}
