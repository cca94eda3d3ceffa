import { stemmer } from 'stemmer';
import { TRANSLATIONS } from './translations.js';
import * as words from './vocabulary.js';

const TRAIT_LISTS = [
  ['change', words.CHANGE],
  ['former', words.FORMER],
  ['replacing', words.REPLACING],
  ['light', words.LIGHT],
  ['placing', words.PLACING],
  ['adding', words.ADDING],
  ['ending', words.ENDING],
  ['attribute', words.ATTRIBUTES],
  ['office', words.OFFICES],
  ['numbered', words.NUMBERED],
] as const;

export type Trait = (typeof TRAIT_LISTS)[number][0];
export type Meaning = {
  /** The same for a word's forms, its synonyms and its opposites. */
  readonly key: string;
  readonly isOpposite: boolean;
  /** In the vocabulary, and so hardly a name. */
  readonly isKnown: boolean;
  readonly traits: ReadonlySet<Trait>;
};

/** Porter's rules would confuse each of these with another word: "officer" with "office", "stored" with "store". */
const UNSTEMMED = new Set(
  `officer approver organiser maintenance stored parked meets based hosted lives barred handed succeeds shifted lifted
  working personal allowance evening response customs secrets operating completely transferred leaves ones accountant
  accountants accounting confirmed fixed migration`.split(/\s+/),
);
const DENYING_PREFIX =
  /^un(?!der|i[tovqf]|less|til)(?=[a-z]{3,30}(?:ed|ble|ant|ent|ic|al|t|id|fe)$)|^non(?=[a-z]{4})|^in(?=valid|compat|secur|formal)/;
const NONE: ReadonlySet<Trait> = new Set();

const listOf = (text: string): string[] => text.trim().split(/\s+/);
const linesOf = (text: string): string[] => text.trim().split('\n');

export function stemOf(word: string): string {
  return /^[a-z]{1,40}$/.test(word) && !UNSTEMMED.has(word) ? stemmer(word) : word;
}

/** Without the endings of number and gender that the other six languages have. */
const rootOf = (word: string): string => word.replace(/(?<=[a-z]{3})(?:e{1,2}[ns]?|[aoi]s?|s)$/, '');

const SENSES = new Map<string, { key: string; isOpposite: boolean }>();
for (const line of [...linesOf(words.SYNONYMS), ...linesOf(words.OPPOSITES)]) {
  const [same = [], opposite = []] = line.split('|').map(listOf);
  const key = same[0] ?? '';
  for (const word of same) SENSES.set(stemOf(word), { key, isOpposite: false });
  for (const word of opposite) SENSES.set(stemOf(word), { key, isOpposite: true });
}

const TRAITS = new Map<string, Set<Trait>>();
for (const [trait, list] of TRAIT_LISTS) {
  for (const stem of listOf(list).map(stemOf)) TRAITS.getOrInsert(stem, new Set()).add(trait);
}

const IN_ENGLISH = new Map(
  linesOf(TRANSLATIONS).flatMap((line) => {
    const [english = '', ...others] = listOf(line);
    return others.map((word): [string, string] => [rootOf(word), english]);
  }),
);

export const PHRASES: ReadonlySet<string> = new Set(
  [...Object.values(words), TRANSLATIONS].flatMap(listOf).filter((word) => word.includes('_')),
);

function englishMeaning(word: string): Meaning {
  const prefix = SENSES.has(stemOf(word)) ? '' : (DENYING_PREFIX.exec(word)?.[0] ?? '');
  const stem = stemOf(word.slice(prefix.length));
  const sense = SENSES.get(stem);
  const key = sense?.key ?? stem;
  return {
    key,
    isOpposite: (sense?.isOpposite ?? false) !== (prefix !== ''),
    isKnown: sense !== undefined || TRAITS.has(stem),
    traits: TRAITS.get(stem) ?? (sense && TRAITS.get(stemOf(key))) ?? NONE,
  };
}

export function meaningOf(word: string, isEnglish: boolean): Meaning {
  return englishMeaning((isEnglish ? undefined : IN_ENGLISH.get(rootOf(word))) ?? word);
}

const groupsOf = (text: string): ReadonlyMap<string, number> =>
  new Map(
    linesOf(text).flatMap((line, group) =>
      listOf(line).map((word): [string, number] => [englishMeaning(word).key, group]),
    ),
  );
/** Keys with the same number name different things. */
export const RIVAL_GROUPS = groupsOf(words.RIVALS);
/** Keys with the same number exclude each other. */
export const CHOICE_GROUPS = groupsOf(words.CHOICES);
