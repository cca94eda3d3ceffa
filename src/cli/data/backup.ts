import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Fault } from '../../guard/fault.js';
import { backUp, backupName } from '../../store/backup.js';
import { KEY_FILE } from '../../store/vault.js';
import { SETTINGS_FILE } from '../environment.js';
import { NO_LOG } from '../live-checks.js';
import { MCP_FILE } from '../mcp-settings.js';
import type { Settings } from '../settings.js';
import { backupsIn, exitOnSignals, openData } from './open.js';

/** Prints the file alone on standard output, so that it can be piped. */
export async function backup(settings: Settings, path?: string): Promise<void> {
  const { database, home } = settings;
  if ('file' in database && !existsSync(database.file))
    throw new Fault(`There is no database in ${home}. Check SAYSO_HOME.`);
  const target = resolve(path ?? backupsIn(settings));
  const isFolder = path === undefined || /[/\\]$/.test(path) || (existsSync(target) && statSync(target).isDirectory());
  // No other is made, since a missing one may be a disk that is not mounted.
  if (path === undefined) mkdirSync(target, { recursive: true, mode: 0o700 });
  exitOnSignals();
  const store = await openData(settings, NO_LOG);
  const file = await backUp(store, isFolder ? backupName(target, 'sayso') : target, NO_LOG).finally(() =>
    store.close(),
  );
  const apart = [KEY_FILE, SETTINGS_FILE, MCP_FILE].filter((name) => existsSync(join(home, name)));
  console.error(
    `It holds everybody's conversations and mail.${apart.length > 0 ? ` It does not hold ${apart.join(' or ')}: keep a copy of ${apart.length > 1 ? 'those' : 'that'} apart from it.` : ''}`,
  );
  console.log(file);
}
