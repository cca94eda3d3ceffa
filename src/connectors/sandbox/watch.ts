import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { LANDMARK } from './layout.js';

export const MAX_PROCESSES = 64;
export const MAX_THREADS = 1_024;

export type Use = { readonly processes: number; readonly threads: number; readonly megabytes: number };

/**
 * What a sandbox uses now, from its own `/proc`. Undefined before it is set up, and after it has ended. Resource limits alone
 * would not do: they count memory for each process, and root's processes not at all.
 */
export function useOf(pid: number): Use | undefined {
  const root = `/proc/${pid}/root`;
  const pids = existsSync(root + LANDMARK)
    ? unlessGone(() => readdirSync(`${root}/proc`))?.filter((name) => /^\d+$/.test(name))
    : undefined;
  if (!pids) return undefined;
  const statuses = pids
    .slice(0, MAX_PROCESSES + 1)
    .map((one) => unlessGone(() => readFileSync(`${root}/proc/${one}/status`, 'latin1')));
  const sum = (field: RegExp): number =>
    [...statuses.join('').matchAll(field)].reduce((total, [, figure]) => total + Number(figure), 0);
  return {
    processes: pids.length,
    threads: sum(/^Threads:\s+(\d+)/gm),
    megabytes: sum(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm) / 1_024,
  };
}

function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
