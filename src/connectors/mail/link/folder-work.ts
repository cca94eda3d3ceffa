import type { ImapFlow } from 'imapflow';
import { roleOf } from '../sync/folders.js';
import { answered } from './imap.js';

/** A mail on the server. Its UID means something only while the folder's UIDVALIDITY is this one. */
export type Spot = { readonly folder: string; readonly validity: string; readonly uid: number };

const USUAL_NAMES = { sent: 'Sent', drafts: 'Drafts' };

/** Opens the folder of a spot. Says whether its UIDs still mean what they did. */
export async function openAt(
  client: ImapFlow,
  { folder, validity }: Omit<Spot, 'uid'>,
  readOnly: boolean,
): Promise<boolean> {
  return String((await client.mailboxOpen(folder, { readOnly })).uidValidity) === validity;
}

/** Puts a mail into Sent or Drafts, unless the server or an earlier try has done so. Not every server says where it went. */
export async function fileOnce(
  client: ImapFlow,
  role: keyof typeof USUAL_NAMES,
  { messageId, raw }: { readonly messageId: string; readonly raw: Buffer },
): Promise<Spot | undefined> {
  const folder = (await folderFor(client, role)) ?? (await client.mailboxCreate(USUAL_NAMES[role])).path;
  // A folder that is open read-only takes no flags.
  const validity = String((await client.mailboxOpen(folder)).uidValidity);
  const [known] = (await client.search({ header: { 'message-id': messageId } }, { uid: true })) || [];
  if (known) return { folder, validity, uid: known };
  const flags = role === 'drafts' ? ['\\Draft', '\\Seen'] : ['\\Seen'];
  const appended = await client.append(folder, raw, flags).catch((error: unknown) => {
    if (client.usable) return false as const;
    throw error;
  });
  const { uid } = answered(
    appended,
    `The mail server did not take it into ${USUAL_NAMES[role]}. The mailbox may be full.`,
  );
  return uid ? { folder, validity, uid } : undefined;
}

/** Whether Sent or Drafts holds the mail with this id. */
export async function isFiled(client: ImapFlow, role: keyof typeof USUAL_NAMES, messageId: string): Promise<boolean> {
  const folder = await folderFor(client, role);
  if (!folder) return false;
  await client.mailboxOpen(folder, { readOnly: true });
  const found = await client.search({ header: { 'message-id': messageId } }, { uid: true });
  return answered(found, 'The mail server refused to search a folder.').length > 0;
}

async function folderFor(client: ImapFlow, role: keyof typeof USUAL_NAMES): Promise<string | undefined> {
  const fitting = (await client.list()).filter((one) => roleOf(one) === role);
  return (fitting.find(({ specialUse }) => specialUse) ?? fitting[0])?.path;
}

/** Without UIDPLUS, deleting one mail would also purge every other that its owner has marked as deleted. */
export function canDeleteSingly(client: ImapFlow): boolean {
  return client.capabilities.has('UIDPLUS') || client.capabilities.has('IMAP4rev2');
}
