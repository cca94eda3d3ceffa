import { ADDRESSES } from './addresses.js';
import { CALENDAR } from './calendar.js';
import { QUANTITIES } from './quantities.js';

export type Kind = 'bank' | 'address' | 'email' | 'link' | 'phone' | 'date' | 'time' | 'amount' | 'rate' | 'code';
/** The parts of a value that the text gives: a date may lack its year, and a number its unit. */
export type Fields = Readonly<Record<string, string | number | undefined>>;
export type Value = { readonly kind: Kind; readonly readings: readonly Fields[] };
/** A sticky pattern over lower-case text, and how to read its match. Every repeat in it is bounded. */
export type Reader = readonly [Kind, RegExp, (match: RegExpExecArray, written: string) => Fields[] | undefined];

const compact = (text: string): string => text.replace(/[^a-z\d]/g, '');

const READERS: readonly Reader[] = [
  ['email', /[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,6}/y, ([email]) => [{ email }]],
  [
    'bank',
    /[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?:[ -][a-z]{4})?(?:[ -](?=[a-z]{0,3}\d)[a-z\d]{1,20}){2,8})\b/y,
    ([iban]) => (compact(iban).length >= 14 ? [{ iban: compact(iban) }] : undefined),
  ],
  ['bank', /\d\d-\d\d-\d\d\b(?!-)/y, ([code]) => [{ number: Number(compact(code)), sort: 'code' }]],
  [
    'bank',
    /(?<=\b(?:bic|swift)\b[^.\n]{1,60})[a-z]{6}[a-z\d]{2}(?:[a-z\d]{3})?\b/y,
    ([bic], written) => (written === bic.toUpperCase() ? [{ bic: bic.slice(0, 8) }] : undefined),
  ],
  [
    'link',
    /(?:https?:\/\/(?:www\.)?([^\s<>|)]{0,300}[^\s<>|).,;/])\/?|(?:www\.)?((?:[a-z\d-]{1,63}\.){1,6}[a-z]{2,12}\b(?:\/[^\s<>|)]{0,300}[^\s<>|).,;/])?))/y,
    ([, full, bare]) => [{ link: full ?? bare }],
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
    /(?:\+\d{1,3}|\(?0\d{1,4}\)?|\(?\d{3}(?:\)|(?=-)))(?:[ .-]?\(?\d{1,4}\)?){1,6}(?<=\d)\b/y,
    // The last digits only, so that a country code makes no difference.
    ([phone]) =>
      compact(phone).length >= 7
        ? [
            {
              number: Number(compact(phone).slice(/^\d+$/.test(phone) ? 0 : -9)),
              sort: /^\d+$/.test(phone) ? undefined : 'phone',
            },
          ]
        : undefined,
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

export type Relation = 'equal' | 'differs' | 'unrelated';

/** How far from "about 100" a number may be. */
const ROUGHLY = 0.1;
const CURRENCY = /^(?:eur|usd|gbp|chf|jpy|brl)$/;
const family = (unit: Fields[string]): Fields[string] => (CURRENCY.test(`${unit}`) ? 'money' : unit);

function withinBound({ bound, number }: Fields, other: Fields): boolean {
  const ratio = Number(other.number) / Number(number);
  if (!bound || Number.isNaN(ratio)) return true;
  return bound === 'over' ? ratio >= 1 : bound === 'under' ? ratio <= 1 : Math.abs(ratio - 1) <= ROUGHLY;
}

function relateFields(one: Fields, other: Fields): Relation {
  if (one.unit && other.unit && family(one.unit) !== family(other.unit)) return 'unrelated';
  if (one.zone && other.zone && one.zone !== other.zone && one.minute !== other.minute) return 'unrelated';
  if (
    one.sort !== other.sort &&
    (one.unit || other.unit || Math.min(Number(one.number), Number(other.number)) < 100_000)
  )
    return 'unrelated';
  if (one.bound !== other.bound && one.number !== undefined && other.number !== undefined)
    return withinBound(one, other) && withinBound(other, one) ? 'equal' : 'differs';
  const common = Object.keys(one).filter((field) => one[field] !== undefined && other[field] !== undefined);
  if (common.length === 0) return 'unrelated';
  return common.every((field) => `${one[field]}` === `${other[field]}`) ? 'equal' : 'differs';
}

/** Values are compared on the parts that both give, so "in May" equals "12 May", and "Monday" is unrelated to it. */
export function relate(one: Value, other: Value): Relation {
  const relations = one.readings.flatMap((a) => other.readings.map((b) => relateFields(a, b)));
  return relations.includes('equal') ? 'equal' : relations.includes('differs') ? 'differs' : 'unrelated';
}

/** The same for every way of writing a value with the same parts. */
export function keyOf({ readings }: Value): string {
  return JSON.stringify(readings.map((fields) => (fields.half === 'a' ? { ...fields, half: undefined } : fields)));
}
