import type { Heading, Mailbox } from './mail.js';

/** The headers that a mail program shows above a message. */
export function headerLines({ from, to, cc, date, subject }: Heading): string {
  const list = (mailboxes: readonly Mailbox[]): string =>
    mailboxes.map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address)).join(', ');
  return Object.entries({
    From: list([from]),
    To: list(to),
    Cc: list(cc),
    Date: date === undefined ? '' : new Date(date).toUTCString(),
    Subject: subject,
  })
    .filter(([, value]) => value !== '')
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}
