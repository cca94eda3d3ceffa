import type { Heading, Mailbox } from './mail.js';

/** The headers that a mail program shows above a message. */
export function headerLines({ from, to, cc, date, subject }: Heading): string {
  return Object.entries({
    From: mailboxLine([from]),
    To: mailboxLine(to),
    Cc: mailboxLine(cc),
    Date: date === undefined ? '' : new Date(date).toUTCString(),
    Subject: subject,
  })
    .filter(([, value]) => value !== '')
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}

export function mailboxLine(mailboxes: readonly Mailbox[]): string {
  return mailboxes.map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address)).join(', ');
}
