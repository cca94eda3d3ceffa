import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../guard/fault.js';
import type { Log } from '../../store/log.js';
import { openStore } from '../../store/open.js';
import type { Location, Store } from '../../store/store.js';
import type { Settings } from '../settings.js';

const POSTGRES_FIXES: Record<string, string> = {
  '42501': "Make Sayso's role the owner of the database, with ALTER DATABASE … OWNER TO.",
  '42P07': 'Another program uses that name. Give Sayso a database of its own.',
};

export function backupsIn({ home }: Pick<Settings, 'home'>): string {
  return join(home, 'backups');
}

/** Opens the database, and names the fix when that fails. */
export async function openData(settings: Pick<Settings, 'home' | 'database'>, log: Log): Promise<Store> {
  const { home, database } = settings;
  try {
    if ('file' in database) mkdirSync(home, { recursive: true, mode: 0o700 });
    return await openStore(database, log, { backups: backupsIn(settings) });
  } catch (error) {
    throw explained(error, database);
  }
}

export function explained(error: unknown, database: Location): unknown {
  if (error instanceof Fault || !(error instanceof Error)) return error;
  const code = String(Reflect.get(error, 'code'));
  const cause = error.message || code;
  if ('url' in database)
    return new Fault(
      `Sayso cannot use Postgres (${cause}). ${POSTGRES_FIXES[code] ?? 'Check that the server is running, and its URL: DATABASE_URL, or the one given to `sayso migrate-to`.'}`,
    );
  const fix = /NOTADB|CORRUPT/.test(code)
    ? 'It is damaged: `sayso restore` brings a backup back.'
    : 'Check SAYSO_HOME, and that you may write there.';
  return new Fault(`Sayso cannot open ${database.file} (${cause}). ${fix}`);
}

/** A signal would otherwise end the process before its drafts are cleared away. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
}
