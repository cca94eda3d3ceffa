import { ADDRESSES } from './addresses.js';
import { CALENDAR } from './calendar.js';
import { QUANTITIES } from './quantities.js';
import type { Fields, Reader, Value } from './reader.js';

const compact = (text: string): string => text.replace(/[^a-z\d]/g, '');

function phone(written: string): Fields[] | undefined {
  const spelling = compact(written);
  if (spelling.length < 7) return undefined;
  // A bare run of digits may as well be an account. Of any other, the last nine leave out the country code.
  if (written === spelling) return [{ number: Number(spelling), spelling }];
  return [{ number: Number(spelling.slice(-9)), sort: 'phone', spelling }];
}

const READERS: readonly Reader[] = [
  ['email', /[\w\p{L}.+-]{1,64}@[\p{L}\d-]{1,63}(?:\.[\p{L}\d-]{1,63}){1,6}/uy, ([email]) => [{ email }]],
  [
    'bank',
    /[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?:[ -][a-z]{4})?(?:[ -](?=[a-z]{0,3}\d)[a-z\d]{1,20}){2,8})\b/y,
    ([iban]) => (compact(iban).length >= 14 ? [{ iban: compact(iban) }] : undefined),
  ],
  ['bank', /\d\d-\d\d-\d\d\b(?!-)/y, ([code]) => [{ number: Number(compact(code)), sort: 'code' }]],
  [
    'bank',
    /(?<=\b(?:bic|swift)\b[^.\n]{1,60})[a-z]{6}[a-z\d]{2}(?:[a-z\d]{3})?\b/y,
    ([bic], written) => (written === bic.toUpperCase() ? [{ bic: bic.slice(0, 8), spelling: bic }] : undefined),
  ],
  [
    'link',
    /(?:https?:\/\/(?:www\.)?([^\s<>|)]{0,300}[^\s<>|).,;/])\/?|(?:www\.)?((?:[a-z\u00e0-\u052f\d-]{1,63}\.){1,6}[a-z]{2,12}\b(?:\/[^\s<>|)]{0,300}[^\s<>|).,;/])?))/y,
    ([, full, bare], written) => [{ link: full ?? bare, spelling: written.replace(/^(?:https:\/\/)?[^/]*|\/$/g, '') }],
  ],
  [
    'code',
    /v?(\d{1,4}(?:\.\d{1,3}){2,3})(?!\.?\d)(?<!\.000)|v(\d{1,4}(?:\.\d{1,4})?)\b/y,
    ([, a, b]) => [{ number: a ?? b }],
  ],
  ...ADDRESSES,
  ...CALENDAR,
  [
    'phone',
    /(?:\+\d{1,3}|\(?0\d{1,4}\)?|\(?\d{3}(?:\)|(?=-|\.\d{3}\.\d{4})))(?:[ .-]?\(?\d{1,4}\)?){1,6}(?<=\d)\b/y,
    ([digits]) => phone(digits),
  ],
  ['code', /\d{4}(?: \d{4}){1,4}\b/y, ([digits]) => [{ number: compact(digits) }]],
  ...QUANTITIES,
  ['code', /(\d{1,3})(?:st|nd|rd|th|er|eme|e|o|a)\b/y, ([, number]) => [{ number }]],
  [
    'code',
    /#[a-z][\w-]{0,80}|\/[a-z][\w/-]{1,200}|(?=[a-z_-]{0,40}\d)[a-z\d]{1,80}(?:[-_/.][a-z\d]{1,40}){0,8}/y,
    ([code]) => [{ number: code.replace(/(?<=[a-z])-(?=\d)/g, '') }],
  ],
];

/** The value that starts at this place in a text, given in lower case and as written. */
export function valueAt(lower: string, written: string, start: number): { value: Value; end: number } | undefined {
  for (const [kind, pattern, read] of READERS) {
    pattern.lastIndex = start;
    const match = pattern.exec(lower);
    const end = start + (match?.[0].length ?? 0);
    const readings = match && read(match, written.slice(start, end));
    if (readings) return { value: { kind, readings }, end };
  }
  return undefined;
}

/** The same for every way of writing a value with the same parts. */
export function keyOf({ readings }: Value): string {
  return JSON.stringify(readings.map((fields) => (fields.half === 'a' ? { ...fields, half: undefined } : fields)));
}
