import { mkdirSync } from 'node:fs';
import { sql } from 'kysely';
import { Fault } from '../guard/fault.js';
import { backUp, backupName } from './backup.js';
import type { Log } from './log.js';
import type { Migrations } from './migrate.js';
import { appliedTo, MIGRATIONS, migrate } from './migrate.js';
import { holdAlone } from './peers/joining.js';
import type { Location } from './store.js';
import { Store } from './store.js';

export type Opening = {
  /** The folder that gets a backup before each upgrade. Without one, none is made. */
  readonly backups?: string;
  readonly migrations?: Migrations;
};

/** Opens the database and brings its schema up to date. */
export async function openStore(
  location: Location,
  log: Log,
  { backups, migrations = MIGRATIONS }: Opening = {},
): Promise<Store> {
  const store = await Store.connect(location, log);
  const upgrade = async (): Promise<void> => {
    const applied = await appliedTo(store);
    if (applied.some((name) => !Object.hasOwn(migrations, name)))
      throw new Fault(
        'This database was written by a newer Sayso, and has not been touched. Upgrade Sayso to open it.',
      );
    if (store.dialect === 'sqlite') await sql`pragma journal_mode = WAL`.execute(store.db);
    if (applied.length === Object.keys(migrations).length) return;
    if (applied.length === 0) await requireUnicode(store);
    if (applied.length === 0 || !backups) return migrate(store, migrations);

    const release = await holdAlone(location);
    if (!release)
      throw new Fault(
        'The database needs an upgrade, and an older Sayso is still using it. Stop every `sayso start` first.',
      );
    try {
      mkdirSync(backups, { recursive: true, mode: 0o700 });
      const file = await backUp(store, backupName(backups, 'before-upgrade'), log, migrations);
      log.info({ file }, 'The database is backed up, and is being upgraded');
      await migrate(store, migrations);
    } finally {
      await release();
    }
  };
  try {
    await store.inTurn(upgrade);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function requireUnicode({ db, dialect }: Store): Promise<void> {
  if (dialect !== 'postgres') return;
  const encoding = (await sql<{ server_encoding: string }>`show server_encoding`.execute(db)).rows[0]?.server_encoding;
  if (encoding !== 'UTF8') throw new Fault(`That database's encoding is ${encoding}. Create one with ENCODING 'UTF8'.`);
}
