import { chmodSync, copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { markRestored } from '../../bot/restored.js';
import { Fault } from '../../guard/fault.js';
import { backUp, backupName, damageIn } from '../../store/backup.js';
import { copyAll } from '../../store/copy.js';
import { withDraft } from '../../store/draft.js';
import { appliedTo } from '../../store/migrate.js';
import { openStore } from '../../store/open.js';
import { overwrite } from '../../store/sqlite.js';
import { Store } from '../../store/store.js';
import { NO_LOG } from '../live-checks.js';
import type { Settings } from '../settings.js';
import { backupsIn, exitOnSignals, explained } from './open.js';
import { endPause, pauseServers } from './pause.js';

const JOURNALS = ['-wal', '-shm'];

/** Replaces the database with a backup. What it held is kept among the backups. */
export async function restore(settings: Settings, file: string, { yes }: { yes?: boolean }): Promise<void> {
  const { home, database } = settings;
  if (!existsSync(file) || !statSync(file).isFile())
    throw new Fault(`There is no file ${file}. Give one that \`sayso backup\` wrote.`);
  mkdirSync(backupsIn(settings), { recursive: true, mode: 0o700 });
  exitOnSignals();
  const kept = await withDraft(home, async (draft) => {
    await prepare(file, draft);
    if (!yes && (await holdsData(settings)))
      throw new Fault('That would replace all that Sayso holds now. To go ahead, run this again with --yes.');
    const release = await pauseServers(settings);
    try {
      // Only now has the last answer of the old database been given.
      const store = await openStore({ file: draft }, NO_LOG);
      await store
        .transaction((tx) => markRestored(tx, Date.now()).then(() => endPause(tx)))
        .finally(() => store.close());
      return await ('file' in database ? replaceFile(settings, database.file, draft) : copyOver(settings, draft));
    } catch (error) {
      throw explained(error, database);
    } finally {
      await release();
    }
  });
  console.log(
    'Restored. What was forgotten or revoked after that backup is back, and cards that were waiting have lapsed.',
  );
  if (kept) console.log(`What it replaced is in ${kept}`);
}

/** All is checked and upgraded on a copy, so the backup stays as it is. */
async function prepare(file: string, draft: string): Promise<void> {
  copyFileSync(file, draft);
  chmodSync(draft, 0o600);
  try {
    // A copy of a running database has its latest changes there.
    if (existsSync(`${file}-wal`)) copyFileSync(`${file}-wal`, `${draft}-wal`);
    const looked = await Store.connect({ file: draft }, NO_LOG);
    const [damage, applied] = await Promise.all([damageIn(looked), appliedTo(looked)]).finally(() => looked.close());
    if (damage || applied.length === 0) throw new Error(damage ?? "it has none of Sayso's tables");
  } catch (error) {
    throw new Fault(
      `${file} is no backup of Sayso's, or is damaged (${error instanceof Error ? error.message : error}). Nothing was changed.`,
    );
  }
  const store = await openStore({ file: draft }, NO_LOG).catch((error: unknown) => {
    throw error instanceof Fault ? new Fault(`${file}: ${error.message}`) : error;
  });
  await store.close();
}

async function holdsData({ database }: Settings): Promise<boolean> {
  if ('file' in database) return existsSync(database.file);
  const store = await Store.connect(database, NO_LOG);
  try {
    return (await appliedTo(store)).length > 0;
  } catch (error) {
    throw explained(error, database);
  } finally {
    await store.close();
  }
}

async function replaceFile(settings: Settings, file: string, draft: string): Promise<string | undefined> {
  const kept = existsSync(file) ? backupName(backupsIn(settings), 'before-restore') : undefined;
  if (kept) {
    const old = await Store.connect({ file }, NO_LOG).catch(() => undefined);
    const isSound = old && !(await damageIn(old).catch(() => 'unreadable'));
    await (isSound ? backUp(old, kept, NO_LOG) : Promise.resolve()).finally(() => old?.close());
    if (isSound) return overwrite(file, draft).then(() => kept);
    copyFileSync(file, kept);
  }
  for (const suffix of JOURNALS) {
    if (kept && existsSync(file + suffix)) renameSync(file + suffix, kept + suffix);
    else rmSync(file + suffix, { force: true });
  }
  renameSync(draft, file);
  return kept;
}

async function copyOver(settings: Settings, draft: string): Promise<string | undefined> {
  const hadData = await holdsData(settings);
  const [from, to] = [await openStore({ file: draft }, NO_LOG), await openStore(settings.database, NO_LOG)];
  try {
    const kept = hadData ? await backUp(to, backupName(backupsIn(settings), 'before-restore'), NO_LOG) : undefined;
    await copyAll(from, to);
    return kept;
  } finally {
    await Promise.all([from.close(), to.close()]);
  }
}
