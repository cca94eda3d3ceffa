import type { ListResponse } from 'imapflow';
import type { MailFoldersTable } from '../../../store/mail-schema.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';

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
export function roleOf({ path, specialUse, flags }: ListResponse): Folder['role'] {
  if (path.toUpperCase() === 'INBOX') return 'inbox';
  // Two mail programs often keep a Sent folder each, and imapflow names only one.
  const uses = [
    specialUse ?? '',
    ...flags,
    /^(?:INBOX[./])?Sent(?: Items| Messages| Mail)?$/i.test(path) ? '\\Sent' : '',
  ];
  return uses.map((use) => ROLES[use]).find(Boolean) ?? 'other';
}

/** Whether the owner can have a folder read at all. */
export function isReadable({ role }: Folder): boolean {
  return role !== 'drafts' && role !== 'trash' && role !== 'junk';
}

export function isWanted({ preferences }: Mailbox, folder: Folder): boolean {
  const choice = preferences.folders.find(([path]) => path === folder.path)?.[1];
  const isInExcluded = preferences.folders.some(
    ([path, isOn]) =>
      !isOn && path !== 'INBOX' && ['/', '.'].some((delimiter) => folder.path.startsWith(path + delimiter)),
  );
  return isReadable(folder) && (choice ?? (folder.role !== 'other' && !isInExcluded));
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
    .select(['path', 'role', 'cursor', 'remaining', 'closed'])
    .where('mailbox', '=', mailbox)
    .orderBy('path')
    .execute();
}
