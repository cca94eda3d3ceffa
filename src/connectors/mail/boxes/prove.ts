import type { Check } from '../../../bot/check.js';
import { Fault } from '../../../guard/fault.js';
import { openImap } from '../link/imap.js';
import { proveSmtp } from '../link/smtp.js';
import type { MailSettings, Office } from '../office.js';
import type { Access } from './credentials.js';
import type { Mailbox } from './mailbox.js';
import { addressInSettings } from './saving.js';

/** Signs in to both servers, and sends nothing. A `Fault` names what is wrong. */
export async function proveAccess(access: Access): Promise<{ sendsForAnybody: boolean }> {
  (await openImap(access)).close();
  return { sendsForAnybody: access.servers.smtp !== undefined && !(await proveSmtp(access)) };
}

/** Tries every mailbox live: the one in the settings, and those that are stored. */
export async function proveMailboxes(given: MailSettings['mailbox'], office?: Office): Promise<Check[]> {
  const prove = async (name: string, accessTo: () => Promise<Access>): Promise<Check> => {
    try {
      const access = await accessTo();
      await proveAccess(access);
      return {
        name,
        state: 'ok',
        detail: access.servers.smtp
          ? 'IMAP and SMTP accept it.'
          : 'IMAP accepts it. It has no SMTP server, and sends nothing.',
      };
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return { name, state: 'failing', detail: error.message };
    }
  };
  const isGiven = (box: Mailbox): boolean => JSON.stringify(box.servers) === JSON.stringify(given?.servers);
  const stored = (await office?.mailboxes.live()) ?? [];
  return Promise.all([
    ...(given ? [prove(addressInSettings(given), async () => ({ servers: given.servers, login: given.secret }))] : []),
    ...stored.flatMap((box) =>
      office && !isGiven(box) ? prove(box.address, () => office.credentials.accessTo(box)) : [],
    ),
  ]);
}
