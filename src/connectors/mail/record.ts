import { hash } from 'node:crypto';
import type { SourceRecord } from '../../memory/quotes/quote.js';
import type { Mailbox } from './boxes/mailbox.js';
import { partyLine } from './read/header-lines.js';
import type { Mail } from './read/mail.js';

const MAX_ID = 250;
const MAX_RECIPIENTS = 10;

/** A reply's quoted history is left out, since each of those mails is a quote of its own. */
export function recordOf(mail: Mail, now: number): SourceRecord {
  const { messageId, inReplyTo, references, date, from, to, cc, subject, fresh } = mail;
  // An id can be missing, repeated or forged, so a mail is known again by what it says.
  const said = [messageId, from.address, subject, date, fresh.replace(/\s+/g, ' ').trim()];
  const copy = hash('sha256', JSON.stringify(said), 'base64url').slice(0, 22);
  const ref = idOf(messageId) ?? copy;
  const recipients = partyLine([...to, ...cc].slice(0, MAX_RECIPIENTS));
  const heading = Object.entries({ Subject: subject, From: from.address, To: recipients }).flatMap(([field, value]) =>
    value ? `${field}: ${value}` : [],
  );
  return {
    ref,
    copy,
    thread: idOf(references[0]) ?? idOf(inReplyTo) ?? ref,
    at: Math.min(Math.max(date ?? 0, 0), now) * 1_000,
    version: 0,
    // Anybody can put any name on a mail, so the address stands beside it.
    author: from.name && from.address ? `${from.name.slice(0, 50)} (${from.address})` : from.name || from.address,
    account: `mail:${from.address.slice(0, MAX_ID)}`,
    text: `${heading.join('\n')}\n\n${fresh}`,
  };
}

/** A message id that is fit to be stored, and to be written into a header. */
export function idOf(id?: string): string | undefined {
  return id && /^[!-~]+$/.test(id) ? id.slice(0, MAX_ID) : undefined;
}

/**
 * The same in every folder, so a moved mail stays one mail. It covers all that a forward would carry, so that nobody can
 * slip another mail in under it. Nobody outside can work it out, since the mailbox's id is in it.
 */
export function mailIdOf(box: Mailbox, mail: Mail): string {
  const { messageId, from, to, cc, replyTo, subject, date, body, attachments, digest } = mail;
  return `e_${hash('sha256', JSON.stringify([box.id, messageId, from, to, cc, replyTo, subject, date, body, attachments, digest])).slice(0, 16)}`;
}

/** A record's text without the headers that stand above it. */
export function withoutHeading(text: string): string {
  return text.replace(/^(?:(?:Subject|From|To): .*(?:\n|$))+\n?/, '');
}
