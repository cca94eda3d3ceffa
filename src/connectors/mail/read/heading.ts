import type { EmailAddress, HeaderValue } from 'mailparser';
import { stripInvisible } from '../../../guard/invisible.js';
import type { Heading, Party } from './mail.js';
import type { Parsed } from './parts.js';

const MAIL_HEADERS = new Set(['from', 'to', 'cc', 'subject', 'date', 'message-id', 'received', 'mime-version']);
const PROGRAM_HEADER = /^(?:list-.+|mailing-list|x-auto(?:reply|respond|-reply-from)|x-failed-recipients)$/;
const PROGRAM_SENDER =
  /(?:^|[._+-])(?:mailer-daemon|postmaster|no[._-]?reply|do[._-]?not[._-]?reply|bounces?|ne[._-]?pas[._-]?repondre|n(?:o|ao)[._-]?respond(?:er|a))(?:[._+\d-][^@]*)?@/;

/** Many kinds of file start with "name: value", so one header that is not From proves nothing. */
export function hasMailHeaders({ headerLines }: Parsed): boolean {
  const keys = new Set(headerLines.map(({ key }) => key).filter((key) => MAIL_HEADERS.has(key)));
  return keys.has('from') || keys.size >= 2;
}

export function headingOf(parsed: Parsed): Heading {
  const { headers } = parsed;
  const [from = { name: '', address: '' }] = partiesOf(headers.get('from'));
  return {
    messageId: idsOf(headers.get('message-id'))[0],
    inReplyTo: idsOf(headers.get('in-reply-to'))[0],
    references: idsOf(headers.get('references')),
    date: dateOf(rawHeaders(parsed, 'date')[0] ?? ''),
    from,
    to: partiesOf(headers.get('to')),
    cc: partiesOf(headers.get('cc')),
    replyTo: partiesOf(headers.get('reply-to')),
    subject: oneLine(stringsOf(headers.get('subject'))[0] ?? ''),
    automated: isAutomated(parsed, from),
    stamps: rawHeaders(parsed, 'authentication-results'),
    isDelivered: rawHeaders(parsed, 'delivered-to').length > 0,
    isViaList: rawHeaders(parsed, 'list-post').length > 0 && rawHeaders(parsed, 'auto-submitted').length === 0,
    isDoubtful:
      rawHeaders(parsed, 'from').length > 1 ||
      partiesOf(headers.get('from')).length > 1 ||
      rawHeaders(parsed, 'dkim-signature').some((signature) => /(?:^|;)\s*l\s*=/.test(signature)),
  };
}

/** The subject and the names as they arrived, invisible characters included. */
export function headerWords({ headers }: Parsed): string {
  const names = ['from', 'to', 'cc', 'reply-to'].flatMap((key) =>
    addressesOf(headers.get(key)).map(({ name }) => name),
  );
  return [...stringsOf(headers.get('subject')), ...names].join('\n');
}

export function oneLine(text: string): string {
  return stripInvisible(text)
    .replace(/[ \t\n]+/g, ' ')
    .trim();
}

function rawHeaders({ headerLines }: Parsed, name: string): string[] {
  return headerLines.filter(({ key }) => key === name).map(({ line }) => line.slice(line.indexOf(':') + 1).trim());
}

function stringsOf(value: HeaderValue | undefined): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

function addressesOf(value: HeaderValue | undefined): EmailAddress[] {
  return [value]
    .flat()
    .flatMap((item) => (typeof item === 'object' && 'value' in item && Array.isArray(item.value) ? item.value : []))
    .flatMap((entry) => entry.group ?? [entry]);
}

function partiesOf(value: HeaderValue | undefined): Party[] {
  const all = addressesOf(value).map(({ name, address }) => ({
    name: oneLine(name),
    address: oneLine(address ?? '').toLowerCase(),
  }));
  // An unquoted "Doe, Jane <…>" is parsed as two, of which the first has no address.
  return all.some(({ address }) => address !== '') ? all.filter(({ address }) => address !== '') : all;
}

/** Old programs put a sentence around the id. */
function idsOf(value: HeaderValue | undefined): string[] {
  const ids = stringsOf(value).flatMap((text) => text.match(/<[^<>\s]+>/g) ?? []);
  return ids.some((id) => id.includes('@')) ? ids.filter((id) => id.includes('@')) : ids;
}

/** The parser puts the present time in place of a date that it cannot read, and `Date` finds one in any number. */
function dateOf(header: string): number | undefined {
  const text = header
    .slice(0, 200)
    .replace(/\(.*?\)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (!/\d{4}|\d:\d\d/.test(text) || !/[a-z]{3}|\d-\d\d-\d/i.test(text)) return undefined;
  // Without a zone, the result would depend on where Sayso runs.
  const hasZone = /:\d\d(?:\.\d+)? ?(?:[ap]m ?)?[+-]\d|\dZ$|\b(?:UTC?|GMT|Z|[ECMP][SD]T)\b/i.test(text);
  const time = Date.parse(hasZone ? text : /\dT\d/.test(text) ? `${text}Z` : `${text} UTC`);
  return time > 0 ? time : undefined;
}

function isAutomated(parsed: Parsed, from: Party): boolean {
  const says = (name: string, pattern: RegExp): boolean => pattern.test(rawHeaders(parsed, name)[0] ?? '');
  return (
    says('auto-submitted', /^(?!no\b)./i) ||
    says('return-path', /^<\s*>$/) ||
    says('precedence', /^(?:bulk|list|junk|auto[_-]reply)/i) ||
    says('x-auto-response-suppress', /^all$/i) ||
    parsed.root.mediaType === 'multipart/report' ||
    parsed.headerLines.some(({ key }) => PROGRAM_HEADER.test(key)) ||
    PROGRAM_SENDER.test(`${(from.address || from.name).slice(0, 200).toLowerCase().split('@')[0]}@`)
  );
}
