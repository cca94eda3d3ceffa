import type { Outlet } from '../../../bot/door.js';
import type { Person } from '../../../bot/people.js';
import { unattendedRun } from '../../../bot/run/run.js';
import { Fault } from '../../../guard/fault.js';
import type { Plan } from '../../../guard/plan.js';
import { addressIn, wireAddress } from '../address.js';
import type { Office } from '../office.js';
import { copyIn, traceRecipients } from '../write/recipients.js';

/** A mail address as a place for a job's report. It is sent from the owner's own mailbox where they have one. */
export async function mailOutlet(office: Office, typed: string, person: Person): Promise<Outlet | undefined> {
  const isToSelf = /^(?:by |my )?e?-?mail$/i.test(typed);
  const address = isToSelf ? person.address : addressIn(typed);
  if (isToSelf && !address)
    throw new Fault('You have no mail address on record. Give the address that it should go to.');
  if (!address) return undefined;
  const { core, mailboxes } = office;
  const own = await mailboxes.readBy(person);
  const sayso = address === person.address ? (await mailboxes.live()).filter(({ kind }) => kind === 'assistant') : [];
  const box = [...own.filter(({ kind }) => kind === 'personal'), ...sayso, ...own].find(({ servers }) => servers.smtp);
  if (!box)
    throw new Fault('Sending a report by mail needs a mailbox with an SMTP server. Connect one on the Mail page.');
  const others = (await mailboxes.readersOf(box.id)).filter(({ id }) => id !== person.id);
  const outlet = {
    typed: isToSelf ? 'mail' : address,
    name: wireAddress(address),
    address: { door: 'mail', mailbox: box.id, personId: person.id, recipient: address },
  };
  if (address === person.address && others.length === 0) return outlet;
  const { destinations, traces } = await traceRecipients(office, unattendedRun(person, core.scrubber), box, {
    to: [address],
    cc: [],
    bcc: [],
  });
  const plan: Plan = {
    effect: 'irreversible',
    destinations,
    traces: isToSelf ? [{ kind: 'address', id: address, from: 'your address on record' }] : traces,
    ...copyIn(box, others),
  };
  return { ...outlet, as: { tool: 'mail_send', plan } };
}
