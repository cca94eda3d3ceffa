import type { Mailbox } from '../boxes/mailbox.js';
import { providerAt } from '../boxes/providers.js';
import { fileOnce } from '../link/folder-work.js';
import { isGmail } from '../link/imap.js';
import type { Office } from '../office.js';
import type { Composed } from './compose.js';

/** Sends a mail, and leaves one copy in Sent. Gives sentences on what fell short. It throws as `sendRaw` does. */
export async function post(office: Office, box: Mailbox, letter: Composed): Promise<string[]> {
  const refused = await office.links.send(box, letter.envelope, letter.raw);
  return [
    ...(refused.length > 0 ? [`The mail server refused ${refused.join(', ')}. The others got the mail.`] : []),
    ...((await keepCopy(office, box, letter)) ? [] : ['The mail was sent, but I could not put a copy into Sent.']),
  ];
}

/** Says whether it could. */
export async function keepCopy({ core, links, wake }: Office, box: Mailbox, letter: Composed): Promise<boolean> {
  try {
    // Such a provider may take its time, so finding no copy there would prove nothing.
    if (!providerAt(box.servers.imap).filesSent)
      await links.use(box, async (client) => isGmail(client) || (await fileOnce(client, 'sent', letter.own)));
    return true;
  } catch (error) {
    core.log.warn({ err: error, mailbox: box.id }, 'A mail was sent, and no copy could be put into Sent');
    return false;
  } finally {
    wake(box.id);
  }
}
