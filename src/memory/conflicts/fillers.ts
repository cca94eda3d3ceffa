import { isCountry } from './countries.js';
import { CHOICE_GROUPS } from './meanings.js';
import { type Relation, relate } from './relation.js';
import type { Filler, Statement } from './statement.js';

const ABOUT = {
  bank: 'the bank details',
  address: 'the address',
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

export type FillerKind = keyof typeof ABOUT;

export const mentions = ({ tokens }: Statement, ...keys: string[]): boolean =>
  tokens.some((token) => token.role === 'word' && keys.includes(token.key));

/** A bare number is of the kind that the words around it say. */
export function kindOf(filler: Filler, statement: Statement): FillerKind {
  if (filler.kind !== 'value') return filler.kind;
  const { kind, readings } = filler.value;
  if (!['amount', 'code', 'phone'].includes(kind) || readings[0]?.unit) return kind;
  if (mentions(statement, 'bank') && !readings[0]?.sort && !(Number(readings[0]?.number) < 100)) return 'bank';
  return kind !== 'phone' && mentions(statement, 'address', 'room', 'floor') && !mentions(statement, 'seat', 'staff')
    ? 'place'
    : kind;
}

export const aboutOf = (kind: FillerKind): string => ABOUT[kind];

type ValueFiller = Extract<Filler, { kind: 'value' }>;
/** "3 regions" says nothing against "40 minutes". */
const countsOther = ({ isCount }: ValueFiller, { value }: ValueFiller): boolean =>
  isCount && value.readings[0]?.unit === 'span';

function relateFillers(one: Filler, other: Filler): Relation {
  if (one.kind === 'value' && other.kind === 'value') {
    const relation = relate(one.value, other.value);
    return relation === 'differs' && (countsOther(one, other) || countsOther(other, one)) ? 'unrelated' : relation;
  }
  if (one.kind === 'value' || other.kind === 'value') {
    const kinds = [one, other].map((filler) => (filler.kind === 'value' ? filler.value.kind : filler.kind));
    return kinds.includes('code') && kinds.includes('name') ? 'differs' : 'unrelated';
  }
  const within = (a: readonly string[], b: readonly string[]): boolean => a.every((key) => b.includes(key));
  if (within(one.keys, other.keys) || within(other.keys, one.keys)) return 'equal';
  if (one.kind === 'choice' || other.kind === 'choice') {
    return CHOICE_GROUPS.get(one.keys[0] ?? '') === CHOICE_GROUPS.get(other.keys[0] ?? '') ? 'differs' : 'unrelated';
  }
  if (one.kind === 'place' && isCountry(one.keys) !== isCountry(other.keys)) return 'unrelated';
  return one.kind === other.kind || one.kind === 'name' || other.kind === 'name' ? 'differs' : 'unrelated';
}

export type Difference = {
  /** The fact's fillers that the claim does not uphold, and the claim's that the fact does not. */
  readonly dropped: readonly Filler[];
  readonly added: readonly Filler[];
  /** Those of `dropped` for which the claim gives another. */
  readonly changed: readonly Filler[];
  /** One that either text upholds and the other takes back. */
  readonly withdrawn: Filler | undefined;
};

const current = ({ fillers }: Statement): Filler[] => fillers.filter(({ isRetracted }) => !isRetracted);
const isAmong = (filler: Filler, others: readonly Filler[]): boolean =>
  others.some((other) => relateFillers(filler, other) === 'equal');
const isTopicOf = (filler: Filler, { topics }: Statement): boolean =>
  filler.kind !== 'value' && filler.keys.every((key) => topics.some((topic) => topic.key === key));
const isLabelOf = (filler: Filler, { topics }: Statement): boolean =>
  filler.kind !== 'value' && topics.some(({ key, isLabel }) => isLabel && key === filler.keys[0]);

export function differenceOf(fact: Statement, claim: Statement): Difference {
  const [held, claimed] = [current(fact), current(claim)];
  const dropped = held.filter((filler) => !isAmong(filler, claimed));
  const added = claimed.filter((filler) => !isAmong(filler, held) && !isTopicOf(filler, fact));
  return {
    dropped,
    added,
    changed: dropped.filter((one) => added.some((other) => relateFillers(one, other) === 'differs')),
    withdrawn:
      dropped.find((filler) => isAmong(filler, claim.fillers)) ??
      added.find((filler) => isAmong(filler, fact.fillers)) ??
      claim.fillers.find((filler) => filler.isRetracted && isLabelOf(filler, fact)),
  };
}
