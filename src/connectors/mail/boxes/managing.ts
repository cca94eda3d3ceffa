import type { Person } from '../../../bot/people.js';
import { notice } from '../../../bot/say.js';
import { tell } from '../../../bot/tell.js';
import { Fault } from '../../../guard/fault.js';
import { stripInvisible } from '../../../guard/invisible.js';
import { plainAddress } from '../address.js';
import { sweepMail } from '../kept/sweep.js';
import { NO_SMTP } from '../link/smtp.js';
import type { Office } from '../office.js';
import { readersIn } from './form.js';
import type { Mailbox } from './mailbox.js';
import { Preferences } from './mailbox.js';
import { revise, setReaders, tellReaders } from './mailboxes.js';
import { HEALTHY } from './saving.js';

export type MailboxChange = Partial<Preferences> & { readonly readers?: string };

const NAMES: Partial<Record<PropertyKey, string>> = {
  name: 'The name has at most 100 characters.',
  signature: 'The signature has at most 2,000 characters.',
  rules: 'The rules have at most 4,000 characters.',
  tokens: 'Give the tokens for a day as a whole number, in digits only.',
  days: 'Give the days as a whole number from 1 to 36500.',
};

/** Only its owner changes a mailbox. An admin who could would make themselves a reader. */
export async function changeMailbox(
  office: Office,
  person: Person,
  box: Mailbox,
  { readers, ...change }: MailboxChange,
): Promise<void> {
  const { core } = office;
  if (box.ownerId !== person.id) throw new Fault('Only the person who connected a mailbox can change it.');
  const given = Object.entries(change).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, typeof value === 'string' ? stripInvisible(value).trim() : value]],
  );
  const parsed = Preferences.safeParse({ ...box.preferences, ...Object.fromEntries(given) });
  if (!parsed.success) throw new Fault(NAMES[parsed.error.issues[0]?.path[0] ?? ''] ?? 'A value is too long.');
  const { name, signature, rules, assistant, stampedBy } = parsed.data;
  if (core.scrubber.find(`${name}\n${signature}\n${rules}`).length > 0)
    throw new Fault(
      'The name, the signature or the rules hold a credential, and those are never passed on. Take it out.',
    );
  const preferences = {
    ...parsed.data,
    assistant: assistantAddress(box, assistant),
    stampedBy: stampedBy.toLowerCase(),
  };
  if (!/^(?:\*\.)?[\w.-]*$/.test(stampedBy) || (preferences.assistant && !stampedBy && box.kind !== 'assistant'))
    throw new Fault(
      "Name the server whose Authentication-Results header I may believe. It is that header's first word, in a mail that you have received.",
    );
  if (readers?.trim() && box.kind !== 'shared') throw new Fault('Only a shared mailbox has readers.');
  const ids = readers === undefined ? undefined : await readersIn(core, readers);
  const added = await core.store.transaction(async (tx) => {
    await revise(tx, box, { preferences: JSON.stringify(preferences) });
    const entry = { personId: person.id, subject: 'mailbox', verdict: 'changed', reason: 'Its owner said so.' };
    await core.audit.record(tx, { ...entry, detail: { address: box.address, readers } });
    return ids ? setReaders(tx, box.id, [person.id, ...ids]) : [];
  });
  await tellReaders(core, person, box.address, added);
  office.wake();
}

export function plusAddress({ address }: Mailbox): string {
  return address.replace('@', '+sayso@');
}

function assistantAddress(box: Mailbox, typed: string): string {
  if (box.kind === 'assistant') return box.address;
  if (typed === '') return '';
  const address = plainAddress(typed);
  if (address === box.address || address?.replace(/\+[^@]+/, '') !== box.address)
    throw new Fault(`Sayso's address must be a plus-address of this mailbox, such as ${plusAddress(box)}.`);
  if (!box.servers.smtp) throw new Fault(NO_SMTP);
  return address ?? '';
}

/** Reconnects now, and reads again what could not be read. */
export async function tryAgain(office: Office, person: Person, box: Mailbox): Promise<void> {
  if (box.ownerId !== person.id) throw new Fault('Only the person who connected a mailbox can change it.');
  await office.core.store.transaction(async (tx) => {
    await tx.deleteFrom('mail_places').where('mailbox', '=', box.id).where('problem', 'is not', null).execute();
    await revise(tx, box, HEALTHY);
  });
  office.wake();
}

/** Deletes its password and all that Sayso has read of it. The mail on the server is not touched. */
export async function disconnect(office: Office, person: Person, box: Mailbox): Promise<void> {
  const { core } = office;
  if (box.ownerId !== person.id && person.role !== 'admin')
    throw new Fault('Only its owner or an admin can disconnect a mailbox.');
  if (office.credentials.isGiven(box.id))
    throw new Fault(
      'SAYSO_IMAP_URL names this mailbox, so it would be back at the next start. Unset that and restart first.',
    );
  await core.store.transaction(async (tx) => {
    await tx.deleteFrom('mailboxes').where('id', '=', box.id).execute();
    await tx.deleteFrom('mailbox_readers').where('mailbox', '=', box.id).execute();

    const entry = {
      personId: person.id,
      subject: 'mailbox',
      verdict: 'disconnected',
      detail: { address: box.address },
    };
    await core.audit.record(tx, {
      ...entry,
      reason: box.ownerId === person.id ? 'Its owner said so.' : 'An admin said so.',
    });
  });
  office.wake();
  if (box.ownerId !== person.id)
    await tell(core, box.ownerId, notice(core.scrubber, `${person.name} has disconnected ${box.address}.`));
  await sweepMail(core);
  await core.store.emptyJournal();
}
