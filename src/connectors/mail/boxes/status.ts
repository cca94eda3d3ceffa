import type { Check } from '../../../bot/check.js';
import type { Person } from '../../../bot/people.js';
import { isMember } from '../../../bot/people.js';
import type { Office } from '../office.js';
import { failedMails } from '../sync/failures.js';
import { foldersOf, isRead } from '../sync/folders.js';
import { OWNER_HAS_LEFT } from './health.js';
import type { Mailbox } from './mailbox.js';

const OVERDUE_MS = 10 * 60_000;
const A_FEW = 10;

/** An admin sees that a mailbox works or fails, and nothing of what is in it. */
export async function visibleTo({ mailboxes }: Office, person: Person): Promise<Mailbox[]> {
  const read = new Set((await mailboxes.readBy(person)).map(({ id }) => id));
  return (await mailboxes.all()).filter(
    ({ id, ownerId }) => read.has(id) || ownerId === person.id || person.role === 'admin',
  );
}

export async function checkOf(
  { core, settings }: Office,
  box: Mailbox,
): Promise<Check & { readonly isUpToDate?: boolean }> {
  const check = (state: Check['state'], detail: string): Check => ({ name: box.address, state, detail });
  const owner = await core.people.get(box.ownerId);
  if (!owner || !isMember(owner)) return check('warning', OWNER_HAS_LEFT);
  if (box.readProblem) return check('failing', box.readProblem);
  if (box.sendProblem) return { ...check('failing', box.sendProblem), isUpToDate: true };
  if (!box.lookedAt) return check('ok', 'Connected, and not read yet. `sayso start` reads it.');
  const when = `${new Date(box.lookedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  if (core.clock() - box.lookedAt > OVERDUE_MS + settings.pollSeconds * 1_000)
    return check('warning', `Last read at ${when}. It is read only while \`sayso start\` runs.`);
  const folders = (await foldersOf(core.store.db, box.id)).filter((folder) => isRead(box, folder));
  const remaining = folders.reduce((sum, folder) => sum + (folder.remaining ?? 0), 0);
  if (remaining > 0)
    return {
      ...check('ok', `Being read, newest first. Still to come: ${remaining.toLocaleString('en')}.`),
      isUpToDate: remaining < A_FEW,
    };
  if (folders.some(({ closed }) => closed))
    return check('warning', "The server will not open one of its folders. The mailbox's settings say which.");
  if ((await failedMails(core.store.db, box.id)).length > 0)
    return {
      ...check('warning', "Up to date, but for mail that could not be read. The mailbox's settings list it."),
      isUpToDate: true,
    };
  return { ...check('ok', `Up to date as of ${when}.`), isUpToDate: true };
}
