import type { Fields, Value } from './reader.js';

export type Relation = 'equal' | 'differs' | 'unrelated';

/** How far from "about 100" a number may be. */
const ROUGHLY = 0.1;
/** A smaller bare number is no phone number or sort code. */
const LEAST_IDENTIFIER = 10_000;
const CURRENCY = /^(?:eur|usd|gbp|chf|jpy|brl)$/;
const family = (unit: Fields[string]): Fields[string] => (CURRENCY.test(`${unit}`) ? 'money' : unit);

function withinBound({ bound, number }: Fields, other: Fields): boolean {
  const ratio = Number(other.number) / Number(number);
  if (!bound || Number.isNaN(ratio)) return true;
  return bound === 'over' ? ratio >= 1 : bound === 'under' ? ratio <= 1 : Math.abs(ratio - 1) <= ROUGHLY;
}

/** A head count says nothing against an account number or a phone number. */
function areOfOneSort(one: Fields, other: Fields): boolean {
  const isIdentifier = ({ unit, number }: Fields): boolean => !unit && Number(number) >= LEAST_IDENTIFIER;
  if (one.sort !== other.sort) return isIdentifier(one) && isIdentifier(other);
  const sizes = [Number(one.number), Number(other.number)];
  const areFarApart = Math.min(...sizes) < 1_000 && Math.max(...sizes) > 1_000_000;
  return !areFarApart || (one.unit !== undefined && other.unit !== undefined);
}

/** An account "ending 3390" may be 61723390. Round numbers are amounts, and end alike by chance. */
const endsIn = (long: Fields, { number, unit }: Fields): boolean =>
  !unit && /^\d{3}[1-9]$|^\d\d[1-9]0$/.test(`${number}`) && new RegExp(`\\d{4}${number}$`).test(`${long.number}`);

function relateFields(one: Fields, other: Fields): Relation {
  if (one.unit && other.unit && family(one.unit) !== family(other.unit)) return 'unrelated';
  if (one.zone && other.zone && one.zone !== other.zone && one.minute !== other.minute) return 'unrelated';
  if (endsIn(one, other) || endsIn(other, one)) return 'unrelated';
  if (!areOfOneSort(one, other)) return 'unrelated';
  if (one.bound !== other.bound && one.number !== undefined && other.number !== undefined) {
    return withinBound(one, other) && withinBound(other, one) ? 'equal' : 'differs';
  }
  const common = Object.keys(one).filter(
    (field) => field !== 'spelling' && one[field] !== undefined && other[field] !== undefined,
  );
  if (common.length === 0) return 'unrelated';
  return common.every((field) => `${one[field]}` === `${other[field]}`) ? 'equal' : 'differs';
}

/** Values are compared on the parts that both give, so "in May" equals "12 May", and "Monday" is unrelated to it. */
export function relate(one: Value, other: Value): Relation {
  // Two ambiguous dates are taken to follow one convention, so 05/12 is not 12/05.
  const inStep = one.readings.length === other.readings.length;
  const relations = one.readings.flatMap((a, index) =>
    other.readings.filter((_, at) => !inStep || at === index).map((b) => relateFields(a, b)),
  );
  return relations.includes('equal') ? 'equal' : relations.includes('differs') ? 'differs' : 'unrelated';
}
