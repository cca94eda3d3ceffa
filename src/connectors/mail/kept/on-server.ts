import { Fault } from '../../../guard/fault.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { Spot } from '../link/folder-work.js';
import { openAt } from '../link/folder-work.js';
import type { Office } from '../office.js';
import type { Mail } from '../read/mail.js';
import { cursorOf } from '../sync/folders.js';
import type { KeptMail } from './mails.js';

const NOT_THERE = 'That mail is no longer where I last saw it. Try again in a minute.';

/** Where a mail stands, as of the last sync: in the Inbox first, and in Sent last. */
export async function spotsOf(db: Db, mail: KeptMail): Promise<Spot[]> {
  const rows = await db
    .selectFrom('mail_places')
    .innerJoin('mail_folders', (join) =>
      join.onRef('mail_folders.mailbox', '=', 'mail_places.mailbox').onRef('path', '=', 'folder'),
    )
    .select(['folder', 'uid', 'cursor', 'role'])
    .where('mail', '=', mail.id)
    .execute();
  const rank = (role: string): number => (role === 'inbox' ? 0 : role === 'sent' ? 2 : 1);
  return rows
    .sort((a, b) => rank(a.role) - rank(b.role))
    .map(({ folder, uid, cursor }) => ({ folder, uid, validity: cursorOf(cursor)?.validity ?? '' }));
}

/** The whole mail, from its server. Reading does not mark it as read. */
export async function fetchMail(
  { core, links, reader }: Office,
  box: Mailbox,
  mail: KeptMail,
  withFiles = false,
): Promise<Mail> {
  const spots = await spotsOf(core.store.db, mail);
  const source = await links
    .use(box, async (client) => {
      for (const spot of spots) {
        const found =
          (await openAt(client, spot, true)) && (await client.fetchOne(spot.uid, { source: true }, { uid: true }));
        if (found !== false && found?.source) return found.source;
      }
      throw new Fault(NOT_THERE);
    })
    .catch((error: unknown) => {
      throw error instanceof Fault
        ? error
        : new Fault('The mail server did not hand that mail over. Try again.', { cause: error });
    });
  const result = await reader.read(source, withFiles);
  if (result.kind === 'skipped') throw new Fault(`That mail cannot be read: ${result.reason}.`);
  return result.mail;
}
