import type { Person } from '../../../bot/people.js';
import { Fault } from '../../../guard/fault.js';
import { newId } from '../../../store/ids.js';
import { plainAddress } from '../address.js';
import type { MailSettings, Office } from '../office.js';
import type { Secret } from './credentials.js';
import type { Mailbox } from './mailbox.js';
import { mailboxOf, Preferences } from './mailbox.js';
import { setReaders, sourceOfBox, tellReaders } from './mailboxes.js';
import { providerAt } from './providers.js';

type Draft = Pick<Mailbox, 'address' | 'kind' | 'servers'> & {
  /** Undefined when the password stands in the settings. */
  readonly secret?: Secret;
  readonly readers?: readonly string[];
};

export const HEALTHY = { read_problem: null, send_problem: null, read_told: 0, send_told: 0 } as const;

/** A mailbox that its owner has connected before keeps its kind, its preferences and its mail. */
export async function saveMailbox(office: Office, owner: Person, draft: Draft): Promise<Mailbox> {
  const { core, mailboxes, credentials } = office;
  const { address, kind, servers, secret, readers = [] } = draft;
  const known = (await mailboxes.all()).find((box) => box.ownerId === owner.id && box.address === address);
  if (known && kind !== known.kind && kind !== 'personal')
    throw new Fault(`That mailbox is connected as a ${known.kind} one. To change that, disconnect it first.`);
  const id = known?.id ?? newId('b');
  const values = { servers: JSON.stringify(servers), secret: secret ? credentials.seal(id, secret) : null, ...HEALTHY };
  const preferences = Preferences.parse({
    name:
      kind === 'assistant'
        ? 'Sayso'
        : kind === 'personal' && !/^Admin$|@/.test(owner.name)
          ? owner.name.slice(0, 100)
          : '',
    assistant: kind === 'assistant' ? address : '',
    stampedBy: providerAt(servers.imap).stampedBy,
  });
  const added: string[] = [];
  const row = await core.store.transaction(async (tx) => {
    if (!known || readers.length > 0) added.push(...(await setReaders(tx, id, [owner.id, ...readers])));
    const { host, port, user } = servers.imap;
    const before = known?.servers.imap;
    // Another server's UIDs say nothing of this one's.
    if (before && (before.host !== host || before.port !== port || before.user !== user))
      await tx.updateTable('mail_folders').set({ cursor: null }).where('mailbox', '=', id).execute();
    const entry = { personId: owner.id, subject: 'mailbox', verdict: 'connected', reason: 'Its owner said so.' };
    await core.audit.record(tx, { ...entry, detail: { address } });
    return tx
      .insertInto('mailboxes')
      .values({
        ...values,
        id,
        person_id: owner.id,
        address,
        kind,
        preferences: JSON.stringify(preferences),
        revision: 1,
        created_at: core.clock(),
      })
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet((set) => ({ ...values, revision: set('mailboxes.revision', '+', 1) })),
      )
      .returningAll()
      .executeTakeFirstOrThrow();
  });
  // Whoever set Sayso up may have no address yet, and none of their mail to Sayso could then be answered.
  const isNameless = kind === 'personal' && !owner.address && owner.id === (await core.people.firstAdmin()).id;
  if (isNameless && !(await core.directory.personAt(address))) await core.people.firstAdmin(address);
  if (row.kind !== 'assistant') await sourceOfBox(core, mailboxOf(row));
  await tellReaders(core, owner, address, added);
  office.wake();
  return mailboxOf(row);
}

/** The mailbox that the settings name. Its password stays there, unless it is to be kept. */
export async function adoptFromSettings(office: Office, keepsPassword = false): Promise<void> {
  const { core, credentials, settings } = office;
  if (!settings.mailbox) return;
  const { owner: ownerAddress, servers, secret } = settings.mailbox;
  // The account keeps an admin from inviting themselves into this person's place.
  const newcomer = {
    account: `mailbox:${ownerAddress}`,
    name: ownerAddress,
    role: 'member',
    address: ownerAddress,
  } as const;
  const owner = (await core.directory.personAt(ownerAddress)) ?? (await core.people.identify(newcomer));
  const address = addressInSettings(settings.mailbox);
  const theirs = core.store.db.selectFrom('mailboxes').select('id').where('person_id', '=', owner.id);
  const known = await theirs
    .where('address', '=', address)
    .where('servers', '=', JSON.stringify(servers))
    .executeTakeFirst();
  const draft = { address, kind: 'personal', servers, secret: keepsPassword ? secret : undefined } as const;
  const { id } = known && !keepsPassword ? known : await saveMailbox(office, owner, draft);
  credentials.give(id, servers, secret);
}

export function addressInSettings({ servers, owner }: NonNullable<MailSettings['mailbox']>): string {
  return plainAddress(servers.imap.user ?? '') ?? owner;
}
