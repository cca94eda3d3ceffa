import { z } from 'zod';
import { carriedBy, unreadableAtAny } from '../../../bot/gate/judge.js';
import { ours, type Run } from '../../../bot/run/run.js';
import type { Call, Tool } from '../../../bot/tool.js';
import { Fault } from '../../../guard/fault.js';
import { OURS } from '../../../guard/label.js';
import { checkLines } from '../../../guard/outgoing/check.js';
import { printPlain } from '../../../guard/outgoing/print.js';
import type { Plan } from '../../../guard/plan.js';
import { addressIn } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { aboutMailboxes } from '../kept/content.js';
import type { KeptMail } from '../kept/mails.js';
import { describeMail, keptText, readableMail } from '../kept/mails.js';
import { fetchMail, spotsOf } from '../kept/on-server.js';
import { fileOnce, isFiled, openAt } from '../link/folder-work.js';
import { NO_SMTP } from '../link/smtp.js';
import type { Office } from '../office.js';
import { oneLine } from '../read/heading.js';
import { contactScope, mailScope } from '../scopes.js';
import type { Composed, Enclosure } from '../write/compose.js';
import { asReplyTo, compose, messageIdOf, quotationOf } from '../write/compose.js';
import type { Enclosed } from '../write/enclosures.js';
import { gather } from '../write/enclosures.js';
import { languageWarning } from '../write/language.js';
import { post } from '../write/post.js';
import { copyIn, parseRecipients, recipientsIn, traceRecipients } from '../write/recipients.js';

const MAX_RECIPIENTS = 50;

const Addresses = z.array(z.string().max(320)).max(MAX_RECIPIENTS);
const Id = z.string().max(100).nullish();
const Input = z.object({
  to: Addresses.min(1).describe('Mail addresses. Find them with people_find'),
  subject: z.string().max(300).nullish(),
  body: z
    .string()
    .max(30_000)
    .describe('Without a signature. A forward may have none')
    .nullish()
    .transform((text) => text || undefined),
  cc: Addresses.nullish(),
  bcc: Addresses.nullish(),
  from: z.string().max(320).nullish().describe("A shared mailbox's address. Usually left out"),
  inReplyTo: Id.describe('The id of the mail that it answers'),
  forward: Id.describe('The id of a mail to forward'),
  attachments: z.array(z.string().max(100)).max(20).nullish().describe('Their ids'),
});
type Args = z.infer<typeof Input>;

export function mailSend(office: Office): Tool<Args> {
  return {
    name: 'mail_send',
    title: 'Send a mail',
    description: 'Send a new mail, a reply or a forward. Write a reply in the language of the mail that it answers.',
    input: Input,
    outgoing: 'body',
    draftedBy: 'mail_draft',
    // A crash can come between the send and its copy in Sent.
    wasDone: async (call) => (await isInAnyBox(office, 'sent', call)) || undefined,
    async plan(args, run) {
      const draft = await resolve(office, run, args);
      if (!draft.box.servers.smtp) throw new Fault(`${NO_SMTP} It can still hold a draft.`);
      return { ...(await planOf(office, run, args, draft)), effect: 'irreversible' };
    },
    async execute(args, call) {
      const draft = await resolve(office, call.run, args);
      const shortfalls = await post(office, draft.box, await letterOf(office, draft, call));
      if (draft.parent) await markAnswered(office, draft.parent);
      for (const sentence of shortfalls) call.run.notes.add(sentence);
      return [
        shortfalls.length > 0
          ? await aboutMailboxes(office, call.run, [draft.box], shortfalls.join(' '))
          : ours('Sent.'),
      ];
    },
  };
}

export function mailDraft(office: Office): Tool<Args> {
  const { core, links } = office;
  return {
    name: 'mail_draft',
    title: 'Save a draft',
    description:
      'Save a mail in Drafts, for the asker to send. Write a reply in the language of the mail that it answers.',
    input: Input,
    outgoing: 'body',
    wasDone: (call) => isInAnyBox(office, 'drafts', call),
    async plan(args, run) {
      const plan: Plan = { ...(await planOf(office, run, args, await resolve(office, run, args))), effect: 'write' };
      // In a shared mailbox a draft does reach somebody.
      const exposed = plan.copyAt ? await core.directory.unreadableAt(plan.copyAt, carriedBy(run, plan)) : [];
      return exposed.length > 0 ? plan : { ...plan, staysAs: 'draft' };
    },
    async execute(args, call) {
      const { run, plan } = call;
      const draft = await resolve(office, run, args);
      const letter = await letterOf(office, draft, call);
      await links.use(draft.box, (client) => fileOnce(client, 'drafts', letter.own));
      // A draft needs no card, so the answer says what a card would have.
      const exposed = await core.directory.describe(await unreadableAtAny(core, run, plan));
      const lines = [
        ...plan.destinations.map(({ name, caution }) => `A draft to ${name} is in Drafts. ${caution ?? ''}`.trim()),
        ...(plan.remarks ?? []),
        ...(exposed.length > 0
          ? [`I read this for it, which they could not otherwise see: ${exposed.join('; ')}.`]
          : []),
      ];
      for (const line of lines) run.notes.add(line);
      const scopes = [...(plan.carries ?? []), ...plan.destinations.map(({ id }) => contactScope(draft.box.id, id))];
      return [{ text: 'Saved in Drafts. Nothing was sent.', label: { ...OURS, scopes } }];
    },
  };
}

type Draft = Enclosed & {
  readonly box: Mailbox;
  readonly subject: string;
  readonly parent?: { readonly mail: KeptMail; readonly box: Mailbox };
};

/** What the arguments mean, with the asker's rights. */
async function resolve(office: Office, run: Run, args: Args): Promise<Draft> {
  const { core, mailboxes } = office;
  const [inReplyTo, forward] = [args.inReplyTo?.trim(), args.forward?.trim() || undefined];
  if (inReplyTo && forward) throw new Fault('Give `inReplyTo` or `forward`, not both.');
  if (!args.body && !forward) throw new Fault('Give a `body`.');
  const parent = inReplyTo ? await readableMail(office, run.person, inReplyTo) : undefined;
  const enclosed = await gather(office, run.person, forward, args.attachments ?? []);
  const original = forward ? enclosed.from[0] : undefined;
  const boxes = await mailboxes.readBy(run.person);
  const usual = (parent?.mail ?? original)?.mailbox ?? boxes[0]?.id;
  const box = boxes.find(({ id, address }) =>
    args.from?.includes('@') ? address === addressIn(args.from) : id === usual,
  );
  if (!box) throw new Fault("`from` is none of the asker's mailboxes. Leave it out to use their own.");
  // The model's subject is outgoing text like any other, and a line of it.
  const own = printPlain(checkLines([oneLine(args.subject ?? '')], core.scrubber).blocks);
  const subject = parent ? asReplyTo(parent.mail).subject : own || (original && `Fwd: ${original.subject}`);
  if (!subject) throw new Fault('Give a `subject`.');
  return { ...enclosed, box, subject, parent };
}

async function planOf(office: Office, run: Run, args: Args, draft: Draft): Promise<Omit<Plan, 'effect'>> {
  const { box, subject, enclosures, from, forwarded } = draft;
  const parent = draft.parent?.mail;
  const original = forwarded === undefined ? undefined : from[0];
  const sizeOf = ({ name, bytes }: Enclosure): string =>
    `${name || 'no name'} (${Math.ceil(bytes.length / 1_000).toLocaleString('en')} kB)`;
  const others = (await office.mailboxes.readersOf(box.id)).filter(({ id }) => id !== run.person.id);
  const copy = copyIn(box, others);
  const remarks = [
    `It is from ${box.address}, with the subject “${subject}”${box.preferences.signature ? " and that mailbox's signature" : ''}.`,
    ...copy.remarks,
    ...(parent ? [`It answers and quotes ${describeMail(parent)}.`] : []),
    ...(original ? [`It forwards all of ${describeMail(original)}.`] : []),
    ...(enclosures.length > 0 ? [`Attached: ${enclosures.map(sizeOf).join(', ')}.`] : []),
    ...(parent ? await languageWarning(await keptText(office.core.store.db, parent, 1), args.body ?? '') : []),
  ];
  const carries = [...(parent ? [parent] : []), ...from].map(mailScope);
  return {
    ...(await traceRecipients(office, run, box, parseRecipients(args), parent)),
    inReplyTo: parent?.id,
    copyAt: copy.copyAt,
    carries,
    remarks,
  };
}

async function isInAnyBox(
  { mailboxes, links }: Office,
  role: 'sent' | 'drafts',
  { key, run }: Pick<Call, 'key' | 'run'>,
): Promise<boolean> {
  for (const box of await mailboxes.readBy(run.person))
    if (await links.use(box, (client) => isFiled(client, role, messageIdOf(box, key)))) return true;
  return false;
}

async function letterOf(office: Office, draft: Draft, { key, plan, text }: Call): Promise<Composed> {
  const { box, subject, parent, enclosures, forwarded } = draft;
  const { core } = office;
  const below = parent ? quotationOf(await fetchMail(office, parent.box, parent.mail), core.scrubber) : forwarded;
  const threading = parent && asReplyTo(parent.mail);
  return compose(box, {
    key,
    ...recipientsIn(plan),
    ...threading,
    subject,
    text,
    below,
    enclosures,
    date: core.clock(),
  });
}

/** As a mail program would, so that the owner's shows it. The mail has gone by now, so nothing here may fail the call. */
async function markAnswered({ core, links }: Office, { mail, box }: NonNullable<Draft['parent']>): Promise<void> {
  try {
    const [spot] = await spotsOf(core.store.db, mail);
    await links.use(
      box,
      async (client) =>
        spot &&
        (await openAt(client, spot, false)) &&
        client.messageFlagsAdd([spot.uid], ['\\Answered'], { uid: true }),
    );
  } catch (error) {
    core.log.warn({ err: error, mail: mail.id }, 'A mail could not be marked as answered');
  }
}
