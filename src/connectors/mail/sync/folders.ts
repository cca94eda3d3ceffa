import type { ImapFlow, ListResponse } from 'imapflow';
import type { Core } from '../../../bot/core.js';
import { Fault } from '../../../guard/fault.js';
import type { MailFoldersTable } from '../../../store/mail-schema.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { isGmail } from '../link/imap.js';

export type Folder = Omit<MailFoldersTable, 'mailbox'>;

/** UIDs below `floor` lie beyond the first sync's bound. Those below `firstNew` were there before Sayso was. */
export type Cursor = { readonly validity: string; readonly floor: number; readonly firstNew: number };

const ROLES: Record<string, Folder['role']> = {
  '\\Inbox': 'inbox',
  '\\Sent': 'sent',
  '\\Archive': 'archive',
  '\\Drafts': 'drafts',
  '\\Trash': 'trash',
  '\\Junk': 'junk',
};

export function cursorOf(stored: string | null): Cursor | undefined {
  return stored === null ? undefined : JSON.parse(stored);
}

/** Folders have other names in other languages, so the server's word for their use decides. */
export function roleOf({ path, specialUse }: ListResponse): Folder['role'] {
  return path.toUpperCase() === 'INBOX' ? 'inbox' : (ROLES[specialUse ?? ''] ?? 'other');
}

/** Whether the owner can have a folder read at all. */
export function isReadable({ role }: Folder): boolean {
  return role !== 'drafts' && role !== 'trash' && role !== 'junk';
}

export function isWanted({ preferences }: Mailbox, folder: Folder): boolean {
  const choice = preferences.folders.find(([path]) => path === folder.path)?.[1];
  return isReadable(folder) && (choice ?? folder.role !== 'other');
}

export function isRead(box: Mailbox, folder: Folder): boolean {
  return box.kind === 'assistant' ? folder.role === 'inbox' : folder.role !== 'label' && isWanted(box, folder);
}

/** In Gmail a mail stands in several folders at once, so an excluded one must be left out of all the others. */
export function excludedLabels(box: Mailbox, folders: readonly Folder[]): string[] {
  const excluded = folders.filter((folder) => !isWanted(box, folder));
  return excluded.flatMap(({ role, path }) =>
    role === 'label' ? path : role === 'inbox' || role === 'sent' ? role : [],
  );
}

export function foldersOf(db: Db, mailbox: string): Promise<Folder[]> {
  return db
    .selectFrom('mail_folders')
    .select(['path', 'role', 'cursor', 'remaining'])
    .where('mailbox', '=', mailbox)
    .orderBy('path')
    .execute();
}

/** Brings the stored list in line with the server's. Says whether a folder that held mail is no longer read. */
export async function listFolders({ store }: Core, box: Mailbox, client: ImapFlow): Promise<boolean> {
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
  return store.transaction(async (tx) => {
    const known = await foldersOf(tx, box.id);
    const rows = tx.updateTable('mail_folders').where('mailbox', '=', box.id);
    for (const [path, role] of roles) {
      const before = known.find((folder) => folder.path === path);
      if (!before)
        await tx
          .insertInto('mail_folders')
          .values({ mailbox: box.id, path, role })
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
    return dropped;
  });
}
