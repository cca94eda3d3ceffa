import type { Roster } from '../../bot/directory.js';
import { isMember } from '../../bot/people.js';
import { personScope } from '../../guard/label.js';
import type { Reader } from '../../guard/readers.js';
import { describeMail, mailById, partiesOn } from './kept/mails.js';
import type { Office } from './office.js';
import { parseScope } from './scopes.js';

const accountOf = (address: string): string => `mail:${address}`;

export function mailRoster({ core, mailboxes }: Office): Roster {
  const readersAt = async (mailboxId: string, personId?: string): Promise<Reader[]> => {
    const ids = [...(await mailboxes.readersOf(mailboxId)).map(({ id }) => id), ...(personId ? [personId] : [])];
    return ids.map((id) => ({ account: personScope(id), member: true }));
  };
  return {
    async audienceAt(to) {
      if (to.system !== 'mail') return undefined;
      if (to.kind !== 'address') {
        // A folder, or a thread with Sayso, whose answers whoever holds the mailbox can find in Sent.
        const place = to.scope && parseScope(to.scope);
        return place && { open: false, readers: await readersAt(place.mailbox, place.personId) };
      }
      const person = await core.directory.personAt(to.id);
      const account = person?.active ? personScope(person.id) : accountOf(to.id);
      return {
        open: false,
        readers: [{ account, alias: accountOf(to.id), member: person !== undefined && isMember(person) }],
      };
    },
    // An address is never turned into a person here, or an admin could invite one and so read its mail.
    async holdersOf(scope) {
      const parsed = parseScope(scope);
      if (!parsed) return undefined;
      const readers = await readersAt(parsed.mailbox, parsed.personId);
      const mail = parsed.mail ? await mailById(core.store.db, parsed.mail) : undefined;
      const addresses = mail ? partiesOn(mail) : [parsed.address ?? []].flat();
      return [...readers.map(({ account }) => account), ...addresses.map(accountOf)];
    },
    async nameOf(scope) {
      const parsed = parseScope(scope);
      const box = parsed && (await mailboxes.get(parsed.mailbox));
      if (!parsed || !box) return undefined;
      if (parsed.address) return `the address ${parsed.address}`;
      if (parsed.personId) return `mail to Sayso at ${box.address}`;
      const mail = parsed.mail ? await mailById(core.store.db, parsed.mail) : undefined;
      return mail ? describeMail(mail) : `the mailbox ${box.address}`;
    },
  };
}
