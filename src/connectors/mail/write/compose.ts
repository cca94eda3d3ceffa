import { chunk } from '../../../guard/chunk.js';
import type { Checked } from '../../../guard/outgoing/check.js';
import { printPlain } from '../../../guard/outgoing/print.js';
import type { Scrubber } from '../../../guard/secrets.js';
import { domainPart, wireAddress } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { Envelope } from '../link/smtp.js';
import { REPLY_SUBJECT } from '../read/client-words.js';
import { headerLines, partyLine } from '../read/header-lines.js';
import type { Mail } from '../read/mail.js';

const MAX_QUOTED = 20_000;

export type Enclosure = { readonly name: string; readonly mediaType: string; readonly bytes: Uint8Array };

export type Letter = {
  /** The same on every try, so that the mail can be found again by its Message-ID. */
  readonly key: string;
  readonly to: readonly string[];
  readonly cc?: readonly string[];
  readonly bcc?: readonly string[];
  readonly subject: string;
  /** The ids of its thread, ending in that of the mail which it answers. */
  readonly references?: readonly string[];
  readonly inReplyTo?: string;
  readonly text?: Checked;
  /** The same text, printed from what has been checked. */
  readonly html?: string;
  /** A quoted or forwarded mail, scrubbed. */
  readonly below?: string;
  readonly enclosures?: readonly Enclosure[];
  readonly date: number;
  /** Sayso writes it in its own name, and no person has seen it. */
  readonly isAutomatic?: boolean;
};

/** `own` is the copy for Sent or Drafts. It alone shows Bcc. */
export type Composed = {
  readonly envelope: Envelope;
  readonly raw: Buffer;
  readonly own: { readonly messageId: string; readonly raw: Buffer };
};

/** How the Message-ID of every mail that Sayso writes starts, and that of an automatic one. */
export const OWN_ID = '<sayso.';
export const AUTOMATIC_ID = `${OWN_ID}auto.`;

export function messageIdOf({ address }: Mailbox, key: string, isAutomatic = false): string {
  return `${isAutomatic ? AUTOMATIC_ID : OWN_ID}${key.replace(/[^\w.]/g, '.')}@${domainPart(wireAddress(address))}>`;
}

export async function compose(box: Mailbox, letter: Letter): Promise<Composed> {
  const { default: MailComposer } = await import('nodemailer/lib/mail-composer');
  const { key, to, cc = [], bcc = [], isAutomatic } = letter;
  const { name, signature, assistant } = box.preferences;
  const messageId = messageIdOf(box, key, isAutomatic);
  const parties = (addresses: readonly string[]) => addresses.map((address) => ({ name: '', address }));
  const build = (keepBcc: boolean): Promise<Buffer> => {
    const node = new MailComposer({
      from: { name: isAutomatic ? 'Sayso' : name, address: box.address },
      to: parties(to),
      cc: parties(cc),
      bcc: parties(bcc),
      replyTo:
        isAutomatic && assistant && assistant !== box.address ? { name: 'Sayso', address: assistant } : undefined,
      subject: letter.subject,
      messageId,
      inReplyTo: letter.inReplyTo,
      references: letter.references && [...letter.references],
      date: new Date(letter.date),
      text: `${[printPlain(letter.text?.blocks ?? []), !isAutomatic && signature, letter.below].filter(Boolean).join('\n\n')}\n`,
      html: letter.html,
      attachments: letter.enclosures?.map(({ name, mediaType, bytes }) => ({
        filename: name || 'attachment',
        contentType: mediaType,
        contentDisposition: 'attachment',
        content: Buffer.from(bytes),
      })),
      headers: isAutomatic
        ? { 'Auto-Submitted': letter.html ? 'auto-generated' : 'auto-replied', 'X-Auto-Response-Suppress': 'All' }
        : undefined,
      newline: 'windows',
      disableFileAccess: true,
      disableUrlAccess: true,
    }).compile();
    node.keepBcc = keepBcc;
    return node.build();
  };
  const raw = await build(false);
  const envelope = { from: box.address, to: [...new Set([...to, ...cc, ...bcc])] };
  return { envelope, raw, own: { messageId, raw: bcc.length > 0 ? await build(true) : raw } };
}

/** What threads a reply: its parent's id after its parent's references, and the same subject. */
export function asReplyTo({
  subject,
  messageId,
  references,
}: Pick<Mail, 'subject' | 'messageId' | 'references'>): Pick<Letter, 'subject' | 'inReplyTo' | 'references'> {
  return {
    subject: REPLY_SUBJECT.test(subject) ? subject : `Re: ${subject}`.trim(),
    inReplyTo: messageId,
    references: [...references, ...(messageId ? [messageId] : [])],
  };
}

/** The line above it has no words, so that it suits any language. */
export function quotationOf({ from, date, body }: Mail, scrubber: Scrubber): string {
  const when = date === undefined ? '' : `${new Date(date).toISOString().slice(0, 16).replace('T', ' ')} UTC, `;
  const [start = '', ...more] = chunk(scrubber.scrub(body), MAX_QUOTED);
  return `${when}${scrubber.scrub(partyLine([from]))}:\n${`${start}${more.length > 0 ? '\n[…]' : ''}`.replace(/^/gm, '> ')}`;
}

export function forwardOf(mail: Mail, scrubber: Scrubber): string {
  return scrubber.scrub(`---------- Forwarded message ----------\n${headerLines(mail)}\n\n${mail.body}`);
}
