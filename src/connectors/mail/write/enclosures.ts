import type { Person } from '../../../bot/people.js';
import { Fault } from '../../../guard/fault.js';
import type { KeptMail } from '../kept/mails.js';
import { readableMail } from '../kept/mails.js';
import { fetchMail } from '../kept/on-server.js';
import type { Office } from '../office.js';
import type { Enclosure } from './compose.js';
import { forwardOf } from './compose.js';

/** Once encoded, this is more than most servers take. */
const MAX_BYTES = 35 * 1024 * 1024;

export type Enclosed = { readonly enclosures: Enclosure[]; readonly from: KeptMail[]; readonly forwarded?: string };

/** The forwarded mail with its files, and the other files that were named by id. */
export async function gather(
  office: Office,
  person: Person,
  forward: string | undefined,
  ids: readonly string[],
): Promise<Enclosed> {
  const { scrubber } = office.core;
  const picked = ids.map((id) => id.trim().split('.'));
  const enclosures: Enclosure[] = [];
  const from: KeptMail[] = [];
  let forwarded: string | undefined;
  for (const id of new Set([forward ?? [], ...picked.map(([mailId = '']) => mailId)].flat())) {
    const { mail: kept, box } = await readableMail(office, person, id);
    const mail = await fetchMail(office, box, kept, true);
    const indexes = new Set([
      ...(id === forward ? mail.files.flatMap(({ isNested }, index) => (isNested ? [] : index)) : []),
      ...picked.flatMap(([mailId, number]) => (mailId === id ? Number(number) - 1 : [])),
    ]);
    for (const index of indexes) {
      const [file, about] = [mail.files[index], kept.attachments[index]];
      if (!file || !about) throw new Fault('There is no attachment with that id. mail_read lists those of a mail.');
      // A file cannot be scrubbed, so it goes whole or not at all.
      if (scrubber.find(file.text).length > 0)
        throw new Fault(
          'An attachment holds a credential, and those are never passed on. Send it from your own mail program.',
        );
      enclosures.push({ name: about.name, mediaType: about.mediaType, bytes: file.bytes });
    }
    if (enclosures.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_BYTES)
      throw new Fault(`The attachments are over ${MAX_BYTES / 1024 / 1024} MB together.`);
    if (id === forward) forwarded = forwardOf(mail, scrubber);
    from.push(kept);
  }
  return { enclosures, from, forwarded };
}
