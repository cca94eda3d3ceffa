import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../guard/fault.js';
import { copyAll, isEmpty, tablesOf } from '../../store/copy.js';
import { holdAlone } from '../../store/peers/joining.js';
import { KEY_FILE } from '../../store/vault.js';
import { SETTINGS_FILE, saveSettings } from '../environment.js';
import { NO_LOG } from '../live-checks.js';
import type { Settings } from '../settings.js';
import { openData } from './open.js';

/** Copies the install into an empty Postgres database, and has Sayso use that from now on. The old one stays as it is. */
export async function migrateTo(settings: Settings, url: string, variables: NodeJS.ProcessEnv): Promise<void> {
  const { database, home } = settings;
  if (!/^postgres(?:ql)?:\/\//.test(url) || !URL.canParse(url))
    throw new Fault(
      'Give a URL such as postgres://user:password@host/sayso. In a password, write # as %23, / as %2F and ? as %3F.',
    );
  if ('file' in database && !existsSync(database.file))
    throw new Fault(`There is no database in ${home}. Check SAYSO_HOME.`);
  if ('url' in database && database.url === url)
    throw new Fault('DATABASE_URL names that database already. To move the SQLite file there, unset it first.');
  const from = await openData(settings, NO_LOG);
  const closers = [() => from.close()];
  try {
    const release = await holdAlone(database);
    if (!release)
      throw new Fault(
        'Sayso is running, and what it wrote from now on would be left behind. Stop every `sayso start` first.',
      );
    closers.push(release);
    const to = await openData({ home, database: { url } }, NO_LOG);
    closers.push(() => to.close());
    if (!(await isEmpty(to, await tablesOf(from))))
      throw new Fault('That database holds an install of Sayso already, so nothing was copied. Give an empty one.');
    const rows = await copyAll(from, to);
    saveSettings(home, { DATABASE_URL: url });
    console.log(`Copied ${rows.toLocaleString('en')} rows, and saved DATABASE_URL in ${join(home, SETTINGS_FILE)}.`);
    if (variables.DATABASE_URL?.trim())
      console.log('DATABASE_URL is also set in the environment, which wins. Change it there.');
    if ('file' in database)
      console.log(
        `${database.file} is no longer used. Restart any \`sayso mcp\`, and delete the file once all is well.`,
      );
    if (existsSync(join(home, KEY_FILE)))
      console.log(`Every machine that runs Sayso needs this ${KEY_FILE}, or its content as SAYSO_VAULT_KEY.`);
  } finally {
    for (const close of closers) await close();
  }
}
