import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DAY } from '../../store/clock.js';
import { PATH } from './layout.js';

export const MAX_FOLDER_MB = 500;
export const LEDGER = 'ledger.json';
const KEPT_DAYS = 7;

// These are the system's programs, since a command can nest folders deeper than a path can be long.
const runProgram = promisify(execFile);

/** One that cannot be measured counts as too large. */
export async function isOverfull(folder: string): Promise<boolean> {
  // It fails on a file that goes while it counts, and still gives its sum.
  const { stdout, stderr } = await runProgram('du', ['-sk', folder], { env: { PATH } }).catch(
    (error: { stdout?: string; stderr?: string }) => error,
  );
  return /denied/.test(stderr ?? '') || !(Number.parseInt(stdout ?? '', 10) <= MAX_FOLDER_MB * 1_024);
}

/** Gives a check of whether a command has written too much since now. The disk's free space is the quick sign of that. */
export async function watchDisk(folder: string): Promise<() => Promise<boolean>> {
  const free = (): Promise<number> => statfs(folder).then(({ bavail, bsize }) => (bavail * bsize) / 1024 / 1024);
  const before = await free();
  return async () => {
    const now = await free();
    // Others write to that disk too. A file that is deleted and still open is in no folder, and must not fill it.
    return before - now > MAX_FOLDER_MB && (now < MAX_FOLDER_MB || (await isOverfull(folder)));
  };
}

export async function remove(path: string): Promise<void> {
  if (!existsSync(path)) return;
  await reclaim(path);
  await runProgram('rm', ['-rf', '--', path]);
}

export async function sweepFolders(root: string, now: number): Promise<void> {
  for (const name of existsSync(root) ? await readdir(root) : []) {
    const used = await stat(join(root, name, LEDGER))
      .catch(() => stat(join(root, name)))
      .catch(() => undefined);
    if (used && used.mtimeMs < now - KEPT_DAYS * DAY) await remove(join(root, name));
  }
}

/** A command can take Sayso's rights on a folder away. */
export async function reclaim(path: string): Promise<void> {
  await runProgram('chmod', ['-R', 'u+rwX', path]).catch(() => undefined);
}
