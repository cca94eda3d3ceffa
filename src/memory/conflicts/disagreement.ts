import { nameOtherThings, overlapOf } from './matter.js';
import { CHOICE_GROUPS } from './meanings.js';
import { type Filler, has, type Statement } from './statement.js';
import { type Relation, relate } from './values.js';

const ABOUT = {
  bank: 'the bank details',
  email: 'the address',
  link: 'the link',
  phone: 'the phone number',
  date: 'the date',
  time: 'the time',
  amount: 'the amount',
  rate: 'how often',
  code: 'the number',
  owner: 'who is responsible',
  place: 'the place',
  name: 'the name',
  choice: 'a detail',
} as const;
const DENIAL = 'whether it is so';

const kindOf = (filler: Filler): keyof typeof ABOUT => (filler.kind === 'value' ? filler.value.kind : filler.kind);
const mentions = ({ tokens }: Statement, ...keys: string[]): boolean =>
  tokens.some((token) => token.role === 'word' && keys.includes(token.key));

function relateFillers(one: Filler, other: Filler): Relation {
  if (one.kind === 'value' || other.kind === 'value') {
    return one.kind === 'value' && other.kind === 'value' ? relate(one.value, other.value) : 'unrelated';
  }
  const within = (a: readonly string[], b: readonly string[]): boolean => a.every((key) => b.includes(key));
  if (within(one.keys, other.keys) || within(other.keys, one.keys)) return 'equal';
  if (one.kind === 'choice' || other.kind === 'choice') {
    return CHOICE_GROUPS.get(one.keys[0] ?? '') === CHOICE_GROUPS.get(other.keys[0] ?? '') ? 'differs' : 'unrelated';
  }
  return one.kind === other.kind || one.kind === 'name' || other.kind === 'name' ? 'differs' : 'unrelated';
}

function about(filler: Filler, fact: Statement): string {
  const kind = kindOf(filler);
  if (kind !== 'amount' && kind !== 'code' && kind !== 'phone') return ABOUT[kind];
  const isBare = filler.kind === 'value' && filler.value.readings[0]?.unit === undefined;
  if (isBare && mentions(fact, 'bank')) return ABOUT.bank;
  return isBare && mentions(fact, 'address', 'room', 'floor') ? ABOUT.place : ABOUT[kind];
}

const current = ({ fillers }: Statement): Filler[] => fillers.filter(({ isRetracted }) => !isRetracted);
const isAmong = (filler: Filler, others: readonly Filler[]): boolean =>
  others.some((other) => relateFillers(filler, other) === 'equal');
const isPast = ({ tokens, verb }: Statement): boolean =>
  tokens.some(
    (token, at) =>
      at <= verb + 1 && (has(token, 'former') || token.text === 'last') && !/^(?:repl|ign|dis)/.test(token.text),
  );
const isOneOfMany = ({ tokens, verb }: Statement): boolean =>
  tokens.some(
    (token, at) => has(token, 'adding') || token.text === 'another' || (token.role === 'a' && at === 0 && verb > 0),
  );

/** What two clauses disagree about, if they speak of one matter and cannot both be true. */
export function disagreement(fact: Statement, claim: Statement, context: ReadonlySet<string>): string | undefined {
  const overlap = overlapOf(fact, claim, context);
  const { shared, onlyFact, onlyClaim } = overlap;
  if (nameOtherThings(fact, claim, overlap) || claim.tokens.at(-1)?.text === '?') return undefined;
  const [held, claimed] = [current(fact), current(claim)];
  const dropped = held.filter((filler) => !isAmong(filler, claimed));
  const added = claimed.filter((filler) => !isAmong(filler, held));
  const changed = dropped.filter((one) => added.some((other) => relateFillers(one, other) === 'differs'));

  const bank = changed.find((filler) => kindOf(filler) === 'bank');
  if (bank && shared > 0 && !isPast(claim) && !onlyFact.some(({ isLabel }) => isLabel)) return ABOUT.bank;
  if (shared === 0) return undefined;
  const isCovered =
    onlyFact.length === 0 || (onlyClaim.length === 0 && shared >= onlyFact.length) || shared >= 2 * onlyFact.length;
  if (!isCovered || isPast(fact) !== isPast(claim)) return undefined;

  const withdrawn = dropped.find((filler) => isAmong(filler, claim.fillers));
  const revived = added.find((filler) => isAmong(filler, fact.fillers));
  const taken = withdrawn ?? revived;
  if (taken) return about(taken, fact);

  if (fact.isDenied !== claim.isDenied) {
    const isOtherCase = changed.length > 0 || (onlyFact.length > 0 && onlyClaim.length > 0);
    return isOtherCase ? undefined : DENIAL;
  }
  const [first] = changed;
  if (!first || isOneOfMany(claim)) return undefined;
  const kinds = new Set(changed.map(kindOf));
  // A price by the month may well differ from the price by the year, and opening hours from day to day.
  if (kinds.has('rate') && kinds.has('amount')) return undefined;
  if (kinds.has('date') && mentions(fact, 'open') && (kinds.has('time') || fact.isDenied)) return undefined;
  return about(first, fact);
}
