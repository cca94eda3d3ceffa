import type { Run } from '../../../bot/run/run.js';
import type { Destination, Trace } from '../../../guard/destination.js';
import { Fault } from '../../../guard/fault.js';
import type { Plan } from '../../../guard/plan.js';
import { addressIn, domainPart, wireAddress } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { knownDomains, writtenTo } from '../kept/correspondents.js';
import type { KeptMail } from '../kept/mails.js';
import type { Office } from '../office.js';
import type { Party } from '../read/mail.js';
import { boxScope, parseScope } from '../scopes.js';
import { lookAlikeOf } from './look-alike.js';

const FIELDS = ['to', 'cc', 'bcc'] as const;
export type Field = (typeof FIELDS)[number];
export type Recipients = Readonly<Record<Field, readonly string[]>>;

/** A display name is dropped: it could show the card's reader another address than the one that gets the mail. */
export function parseRecipients(typed: Partial<Record<Field, readonly string[] | null>>): Recipients {
  const seen = new Set<string>();
  const parse = (field: Field): string[] =>
    (typed[field] ?? []).flatMap((text) => {
      const address = addressIn(text);
      if (!address)
        throw new Fault(`Each item of \`${field}\` must be one mail address. Find it with people_find or mail_search.`);
      return seen.size < seen.add(address).size ? address : [];
    });
  return { to: parse('to'), cc: parse('cc'), bcc: parse('bcc') };
}

/** Each recipient with its warnings, and all that the mailbox can say of where an address comes from. */
export async function traceRecipients(
  { core }: Office,
  run: Run,
  box: Mailbox,
  recipients: Recipients,
  parent?: KeptMail,
): Promise<{ destinations: Destination[]; traces: Trace[] }> {
  const { db } = core.store;
  const all = FIELDS.flatMap((field) => recipients[field]);
  const known = await writtenTo(db, box.id, all);
  const domains = all.every((address) => known.has(address)) ? new Set<string>() : await knownDomains(db, box);
  const trace = (id: string, from: string, onlyInReplyTo?: string): Trace => ({
    kind: 'address',
    id,
    from,
    onlyInReplyTo,
  });
  const read = run.reading.scopes.flatMap((scope) => parseScope(scope) ?? []);
  const readIds = ['', ...read.flatMap(({ mail }) => mail ?? [])];
  const senders = await db
    .selectFrom('mails')
    .select('sender')
    .where('id', 'in', readIds)
    .where('sender', 'in', all)
    .execute();
  // Those whom the run has looked up in another of the asker's mailboxes.
  const lookedUp = read.flatMap(({ mailbox, address }) =>
    address && all.includes(address) ? [{ mailbox, address }] : [],
  );
  const contacts = (
    await Promise.all(lookedUp.map(({ mailbox, address }) => writtenTo(db, mailbox, [address])))
  ).flatMap((found) => [...found]);
  const inReply = (parties: readonly Party[], header: string): Trace[] =>
    parties.map(({ address }) => trace(address, `the ${header} header of the mail that it answers`, parent?.id));

  const cautionOn = (address: string): string | undefined => {
    const twin = known.has(address) ? undefined : lookAlikeOf(domainPart(address), domains);
    const isRedirected =
      parent && address !== parent.sender && parent.replyTo.some((party) => party.address === address);
    const cautions = [
      !known.has(address) && address !== box.address && 'This mailbox has not written to that address before.',
      isRedirected && `It is that mail's Reply-To, and differs from its sender, ${parent.sender}.`,
      twin && `Its domain looks like ${twin}, and is not the same.`,
    ];
    return cautions.filter(Boolean).join(' ') || undefined;
  };

  return {
    destinations: FIELDS.flatMap((field) =>
      recipients[field].map((address) => ({
        kind: 'address',
        system: 'mail',
        id: address,
        name: field === 'to' ? wireAddress(address) : `${wireAddress(address)} (${field})`,
        // A grant pins the field, and so the mailbox that sends.
        field: `${field} from ${box.id}`,
        caution: cautionOn(address),
      })),
    ),
    traces: [
      trace(box.address, "the mailbox's own address"),
      ...[...known, ...contacts].map((address) => trace(address, 'earlier mail to them')),
      ...(parent ? [...inReply([parent.from], 'From'), ...inReply(parent.replyTo, 'Reply-To')] : []),
      ...senders.map(({ sender }) => trace(sender, 'the From header of a mail that I read')),
      ...(parent ? [...inReply(parent.to, 'To'), ...inReply(parent.cc, 'Cc')] : []),
    ],
  };
}

export function recipientsIn({ destinations }: Plan): Recipients {
  const inField = (field: Field): string[] =>
    destinations.filter((to) => to.field?.startsWith(`${field} `)).map(({ id }) => id);
  return { to: inField('to'), cc: inField('cc'), bcc: inField('bcc') };
}

/** A copy of what is sent stays in its mailbox, where `others` can read it besides the sender. */
export function copyIn(
  box: Mailbox,
  others: readonly { readonly name: string }[],
): Required<Pick<Plan, 'copyAt' | 'remarks'>> {
  return {
    copyAt: { kind: 'folder', system: 'mail', id: box.id, name: box.address, scope: boxScope(box.id) },
    remarks:
      others.length > 0
        ? [`A copy stays in ${box.address}, for ${others.map(({ name }) => name).join(', ')} to read.`]
        : [],
  };
}
