import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/**
 * SQLite answers without ever waiting, so a long job would keep everybody else's answers from going out. Such a job awaits
 * the function that this gives between its steps.
 */
export function takingTurns(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await setImmediate();
    since = performance.now();
  };
}
