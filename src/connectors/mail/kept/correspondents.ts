import type { AddressBook } from '../../../bot/people-find.js';
import type { Db } from '../../../store/schema.js';
import { domainPart, plainAddress } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { Office } from '../office.js';
import type { Party } from '../read/mail.js';
import { contactScope } from '../scopes.js';

const MAX_MATCHES = 20;

export async function noteCorrespondents(db: Db, mailbox: string, parties: readonly Party[]): Promise<void> {
  const rows = parties.flatMap(({ name, address: written }) => {
    const address = plainAddress(written);
    return address ? [[address, { mailbox, address, domain: domainPart(address), name }] as const] : [];
  });
  if (rows.length === 0) return;
  await db
    .insertInto('correspondents')
    .values([...new Map(rows).values()])
    .onConflict((row) =>
      row
        .columns(['mailbox', 'address'])
        .doUpdateSet(({ ref }) => ({ name: ref('excluded.name') }))
        .where('correspondents.name', '=', ''),
    )
    .execute();
}

/** Those of the addresses that a mailbox has written to. */
export async function writtenTo(db: Db, mailbox: string, addresses: readonly string[]): Promise<Set<string>> {
  const rows = db.selectFrom('correspondents').select('address').where('mailbox', '=', mailbox);
  return new Set((await rows.where('address', 'in', ['', ...addresses]).execute()).map(({ address }) => address));
}

/** The domains that a mailbox's owner knows: their own, their colleagues', and those that it has written to. */
export async function knownDomains(db: Db, box: Mailbox): Promise<Set<string>> {
  const written = await db
    .selectFrom('correspondents')
    .select('domain')
    .distinct()
    .where('mailbox', '=', box.id)
    .execute();
  const people = await db.selectFrom('people').select('address').where('role', '!=', 'guest').execute();
  const own = [box.address, ...people.flatMap(({ address }) => address ?? [])];
  return new Set([...own.map(domainPart), ...written.map(({ domain }) => domain)]);
}

export function mailContacts({ core, mailboxes }: Office, isFor: AddressBook['isFor']): AddressBook {
  return {
    isFor,
    async find(matches, person) {
      const boxes = (await mailboxes.readBy(person)).map(({ id }) => id);
      const all = await core.store.db
        .selectFrom('correspondents')
        .selectAll()
        .where('mailbox', 'in', ['', ...boxes])
        .execute();
      return all
        .filter(({ name, address }) => matches(`${name} ${address}`))
        .slice(0, MAX_MATCHES)
        .map(({ mailbox, name, address }) => ({
          text: `${name && `name: ${name}\n`}email: ${address}`,
          title: 'somebody whom the mailbox has written to',
          label: {
            origin: 'outside',
            system: 'mail',
            author: { name: name || address },
            scopes: [contactScope(mailbox, address)],
          },
        }));
    },
  };
}
