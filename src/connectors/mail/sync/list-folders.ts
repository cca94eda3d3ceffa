import type { ImapFlow, ListResponse } from 'imapflow';
import type { Core } from '../../../bot/core.js';
import { tell } from '../../../bot/tell.js';
import { Fault } from '../../../guard/fault.js';
import { aboutMailbox } from '../boxes/health.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { revise } from '../boxes/mailboxes.js';
import { isGmail } from '../link/imap.js';
import type { Folder } from './folders.js';
import { cursorOf, foldersOf, isRead, isReadable, isWanted, roleOf } from './folders.js';

/** Brings the stored list in line with the server's. Says whether a folder that held mail is no longer read. */
export async function listFolders(core: Core, box: Mailbox, client: ImapFlow): Promise<boolean> {
  const listed = (await client.list()).filter(({ flags }) => !flags.has('\\Noselect') && !flags.has('\\NonExistent'));
  // Gmail archives into All Mail. Elsewhere such a folder may show the spam and the trash as well.
  const archives = listed.filter((one) => roleOf(one) === 'archive' || (one.specialUse === '\\All' && isGmail(client)));
  const isArchive = ({ path }: ListResponse): boolean =>
    archives.some((archive) => path === archive.path || path.startsWith(archive.path + archive.delimiter));
  const hasLabels = isGmail(client) && archives.length > 0;
  const useOf = (one: ListResponse): Folder['role'] => {
    if (roleOf(one) !== 'other') return roleOf(one);
    return isArchive(one) ? 'archive' : hasLabels && !one.path.startsWith('[') ? 'label' : 'other';
  };
  const roles = new Map(listed.map((one) => [one.path, useOf(one)]));
  if (![...roles.values()].includes('inbox')) throw new Fault('The mail server lists no Inbox.');
  const known = await foldersOf(core.store.db, box.id);
  const renamed = await choicesAfterRenames(box, client, known, roles);
  const hasDropped = await core.store.transaction(async (tx) => {
    const rows = tx.updateTable('mail_folders').where('mailbox', '=', box.id);
    for (const [path, role] of roles) {
      const before = known.find((folder) => folder.path === path);
      if (!before)
        await tx
          .insertInto('mail_folders')
          .values({ mailbox: box.id, path, role, closed: 0 })
          .onConflict((row) => row.doNothing())
          .execute();
      else if (before.role !== role) await rows.where('path', '=', path).set({ role }).execute();
    }
    let dropped = false;
    for (const folder of known) {
      const role = roles.get(folder.path);
      if (!role)
        await tx.deleteFrom('mail_folders').where('mailbox', '=', box.id).where('path', '=', folder.path).execute();
      if (folder.remaining === null || (role && isRead(box, { ...folder, role }))) continue;
      await tx.deleteFrom('mail_places').where('mailbox', '=', box.id).where('folder', '=', folder.path).execute();
      await rows.where('path', '=', folder.path).set({ cursor: null, remaining: null }).execute();
      dropped = true;
    }
    if (renamed.length > 0) {
      const folders = [...box.preferences.folders, ...renamed];
      await revise(tx, box, { preferences: JSON.stringify({ ...box.preferences, folders }) });
    }
    return dropped;
  });
  if (renamed.length === 0) return hasDropped;
  const fates = renamed.map(([path, isOn]) => `I ${isOn ? 'read' : 'leave out'} ${path}`).join(', and ');
  await tell(
    core,
    box.ownerId,
    aboutMailbox(core, box, `A folder of ${box.address} seems to have been renamed, so ${fates}.`),
  );
  // `box` is out of date now, and a new watcher takes over.
  throw new Fault('Its folders have changed, and it is being opened anew.');
}

/**
 * IMAP does not say that a folder was renamed. When an excluded one goes, whatever appears at the same time may be it, and
 * is excluded too. An included one is known again by its UIDVALIDITY.
 */
async function choicesAfterRenames(
  box: Mailbox,
  client: ImapFlow,
  known: readonly Folder[],
  roles: ReadonlyMap<string, Folder['role']>,
): Promise<[string, boolean][]> {
  const { folders: choices } = box.preferences;
  const gone = known.filter(
    (folder) => !roles.has(folder.path) && isReadable(folder) && choices.some(([path]) => path === folder.path),
  );
  const chosen = gone.filter((folder) => isWanted(box, folder) === (folder.role === 'other'));
  const added: [string, boolean][] = [];
  for (const [path, role] of chosen.length > 0 ? roles : []) {
    if (known.some((folder) => folder.path === path) || choices.some(([one]) => one === path)) continue;
    const status = await client.status(path, { uidValidity: true });
    const isSame = ({ cursor }: Folder): boolean =>
      status !== false && cursorOf(cursor)?.validity === String(status.uidValidity);
    if (chosen.some((folder) => !isWanted(box, folder))) added.push([path, false]);
    else if (role === 'other' && chosen.some(isSame)) added.push([path, true]);
  }
  return added;
}
