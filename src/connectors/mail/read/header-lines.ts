import type { Heading, Party } from './mail.js';

/** The headers that a mail program shows above a message. */
export function headerLines({ from, to, cc, date, subject }: Heading): string {
  return Object.entries({
    From: partyLine([from]),
    To: partyLine(to),
    Cc: partyLine(cc),
    Date: date === undefined ? '' : new Date(date).toUTCString(),
    Subject: subject,
  })
    .filter(([, value]) => value !== '')
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}

export function partyLine(parties: readonly Party[]): string {
  return parties.map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address)).join(', ');
}
