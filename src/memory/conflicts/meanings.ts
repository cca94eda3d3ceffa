import { stemmer } from 'stemmer';
import * as words from './vocabulary.js';

export type Trait =
  'change' | 'former' | 'light' | 'placing' | 'adding' | 'ending' | 'attribute' | 'office' | 'numbered';
export type Meaning = {
  /** The same for a word's forms, its synonyms and its opposites. */
  readonly key: string;
  readonly isOpposite: boolean;
  readonly isKnown: boolean;
  readonly traits: ReadonlySet<Trait>;
};

const LONGEST_WORD = 40;
const listOf = (text: string): string[] => text.trim().split(/\s+/);
const linesOf = (text: string): string[] => text.trim().split('\n');

/** Porter's rules are for English, but taking off a plural and a final e serves the other six too. */
export function stemOf(word: string): string {
  return word.length <= LONGEST_WORD && /^[a-z]+$/.test(word) ? stemmer(word) : word;
}

const SENSES = new Map<string, { key: string; isOpposite: boolean }>();
function define(list: readonly string[], name: string, isOpposite: boolean): void {
  for (const word of list) if (!SENSES.has(stemOf(word))) SENSES.set(stemOf(word), { key: name, isOpposite });
}
for (const line of [...linesOf(words.SYNONYMS), ...linesOf(words.OPPOSITES)]) {
  const [same = [], opposite = []] = line.split('|').map(listOf);
  define(same, same[0] ?? '', false);
  define(opposite, same[0] ?? '', true);
}

const keyOf = (word: string): string => SENSES.get(stemOf(word))?.key ?? stemOf(word);
const LISTS: readonly (readonly [Trait, string])[] = [
  ['change', words.CHANGE],
  ['former', words.FORMER],
  ['light', words.LIGHT],
  ['placing', words.PLACING],
  ['adding', words.ADDING],
  ['ending', words.ENDING],
  ['attribute', words.ATTRIBUTES],
  ['office', words.OFFICES],
  ['numbered', words.NUMBERED],
];
const TRAITS = new Map<string, Set<Trait>>();
for (const [trait, list] of LISTS) {
  for (const key of listOf(list).map(keyOf)) TRAITS.set(key, (TRAITS.get(key) ?? new Set<Trait>()).add(trait));
}

const groupsOf = (text: string): ReadonlyMap<string, number> =>
  new Map(linesOf(text).flatMap((line, group) => listOf(line).map((word): [string, number] => [keyOf(word), group])));
/** Keys with the same number name different things. */
export const RIVAL_GROUPS = groupsOf(words.RIVALS);
/** Keys with the same number exclude each other. */
export const CHOICE_GROUPS = groupsOf(words.CHOICES);

export const PHRASES: ReadonlySet<string> = new Set(
  Object.values(words)
    .flatMap(listOf)
    .filter((word) => word.includes('_')),
);

const NONE: ReadonlySet<Trait> = new Set();
const DENYING_PREFIX =
  /^un(?!der|i[tovqf]|less|til)(?=[a-z]{3,}(?:ed|ble|ant|ent|ic|al|t|id|fe)$)|^non(?=[a-z]{4})|^in(?=valid|elig|compat|secur)/;

export function meaningOf(word: string): Meaning {
  const prefix = SENSES.has(stemOf(word)) ? '' : (DENYING_PREFIX.exec(word)?.[0] ?? '');
  const stem = stemOf(word.slice(prefix.length));
  const sense = SENSES.get(stem);
  const key = sense?.key ?? stem;
  return {
    key,
    isOpposite: (sense?.isOpposite ?? false) !== (prefix !== ''),
    isKnown: sense !== undefined || TRAITS.has(key),
    traits: TRAITS.get(key) ?? NONE,
  };
}
