import { closeSync, existsSync, fsyncSync, openSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sql } from 'kysely';
import { Fault } from '../guard/fault.js';
import { copyAll } from './copy.js';
import { withDraft } from './draft.js';
import type { Log } from './log.js';
import type { Migrations } from './migrate.js';
import { appliedTo, MIGRATIONS, migrate } from './migrate.js';
import { Store } from './store.js';

export function backupName(folder: string, occasion: string): string {
  return join(folder, `${occasion}-${new Date().toISOString().replace(/[:.]/g, '-')}.db`);
}

/** A backup is one SQLite file, whichever database it is of. It appears whole or not at all, and replaces no file. */
export async function backUp(
  store: Store,
  file: string,
  log: Log,
  migrations: Migrations = MIGRATIONS,
): Promise<string> {
  if (existsSync(file)) throw new Fault(`${file} exists already. Give another name.`);
  try {
    await withDraft(dirname(file), async (draft) => {
      const handle = openSync(draft, 'wx', 0o600);
      try {
        await writeCopy(store, draft, log, migrations);
        fsyncSync(handle);
      } finally {
        closeSync(handle);
      }
      renameSync(draft, file);
    });
    return file;
  } catch (error) {
    throw new Fault(
      `No backup could be written to ${file} (${error instanceof Error ? error.message : error}). Check the folder and its free space.`,
      { cause: error },
    );
  }
}

async function writeCopy(store: Store, file: string, log: Log, migrations: Migrations): Promise<void> {
  if (store.dialect === 'sqlite') return void (await sql`vacuum into ${file}`.execute(store.db));
  const copy = await Store.connect({ file }, log);
  try {
    await migrate(copy, migrations, (await appliedTo(store)).at(-1));
    await copyAll(store, copy);
  } finally {
    await copy.close();
  }
}

/** What is wrong with a SQLite database, its index of words included. */
export async function damageIn({ db }: Store): Promise<string | undefined> {
  const { rows } = await sql<{ integrity_check: string }>`pragma integrity_check(1)`.execute(db);
  return rows[0]?.integrity_check === 'ok' ? undefined : (rows[0]?.integrity_check ?? 'it cannot be checked');
}
