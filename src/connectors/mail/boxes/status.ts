import type { Check } from '../../../bot/check.js';
import type { Person } from '../../../bot/people.js';
import { isMember } from '../../../bot/people.js';
import type { Db } from '../../../store/schema.js';
import type { Office } from '../office.js';
import { foldersOf, isRead } from '../sync/folders.js';
import { OWNER_HAS_LEFT } from './health.js';
import type { Mailbox } from './mailbox.js';

/** An admin sees that a mailbox works or fails, and nothing of what is in it. */
export async function visibleTo({ mailboxes }: Office, person: Person): Promise<Mailbox[]> {
  const read = new Set((await mailboxes.readBy(person)).map(({ id }) => id));
  return (await mailboxes.all()).filter(
    ({ id, ownerId }) => read.has(id) || ownerId === person.id || person.role === 'admin',
  );
}

export async function checkOf({ core }: Office, box: Mailbox): Promise<Check> {
  const name = box.address;
  const owner = await core.people.get(box.ownerId);
  if (!owner || !isMember(owner)) return { name, state: 'warning', detail: OWNER_HAS_LEFT };
  const problem = box.readProblem ?? box.sendProblem;
  if (problem) return { name, state: 'failing', detail: problem };
  const folders = (await foldersOf(core.store.db, box.id)).filter((folder) => isRead(box, folder));
  if (folders.length === 0 || folders.some(({ remaining }) => remaining === null))
    return { name, state: 'ok', detail: 'Connected. `sayso start` reads it shortly.' };
  const remaining = folders.reduce((sum, folder) => sum + (folder.remaining ?? 0), 0);
  if (remaining > 0)
    return { name, state: 'ok', detail: `Being read, newest first. Still to come: ${remaining.toLocaleString('en')}.` };
  const failed = (await failedMails(core.store.db, box.id)).length;
  if (failed > 0)
    return {
      name,
      state: 'warning',
      detail: 'Up to date, but for mail that could not be read. Its owner finds the list on the Mail page.',
    };
  return { name, state: 'ok', detail: 'Up to date.' };
}

const MAX_LISTED = 50;

export function failedMails(
  db: Db,
  mailbox: string,
): Promise<{ folder: string; uid: number; problem: string | null }[]> {
  const failed = db.selectFrom('mail_places').where('mailbox', '=', mailbox).where('problem', 'is not', null);
  return failed
    .select(['folder', 'uid', 'problem'])
    .where('tries', '=', 0)
    .orderBy('uid', 'desc')
    .limit(MAX_LISTED)
    .execute();
}
