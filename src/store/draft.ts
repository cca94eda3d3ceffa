import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const DRAFT = /^\.sayso-draft-(\d+)\./;

/** Lends a name in this folder for a database that is not whole yet. It holds everybody's data, so none is left lying. */
export async function withDraft<Result>(folder: string, work: (file: string) => Promise<Result>): Promise<Result> {
  const clear = (): void => {
    for (const name of readdirSync(folder)) {
      const owner = Number(DRAFT.exec(name)?.[1]);
      if (owner && (owner === process.pid || !isAlive(owner))) rmSync(join(folder, name), { force: true });
    }
  };
  clear();
  process.on('exit', clear);
  try {
    return await work(join(folder, `.sayso-draft-${process.pid}.db`));
  } finally {
    process.off('exit', clear);
    clear();
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return Reflect.get(Object(error), 'code') !== 'ESRCH';
  }
}
