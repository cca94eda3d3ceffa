import { stripInvisible } from '../../guard/invisible.js';
import { wordsOf } from '../terms.js';
import { type Grammar, grammarOf } from './grammar.js';
import type { Role } from './languages.js';
import { type Meaning, meaningOf, PHRASES } from './meanings.js';
import { keyOf, type Value, valueAt } from './values.js';

/** `text` is the same for every way of writing the token. */
export type Token = { readonly text: string } & (
  | { readonly role: Role | 'mark' | 'owning' }
  | ({ readonly role: 'word'; readonly isName: boolean } & Meaning)
  | { readonly role: 'value'; readonly value: Value }
);
export type Word = Extract<Token, { role: 'word' }>;
export type Sentence = readonly Token[];

const WORD = /[a-z]+|(?:(?![a-z])[\p{L}\p{M}])+/uy;
const LATIN_WORD = /[\p{sc=Latin}]+/uy;
const NEXT_WORDS = /[ -]([a-z]{1,12})\b(?:[ -]([a-z]{1,12})\b)?/y;
/** A plural or an adjective, whose capital only starts the sentence: "Backups are", "Frozen goods". */
const COMMON_START =
  /[A-Z][a-z]{1,20}(?:[^aeiuos]s|[^m]es|ed|ing) (?!is |has |[A-Z]|[a-z]{1,20}s )|[A-Z][a-z]{1,20}[ -][a-z]{1,20} (?:is|are) /y;
const SILENT = /[\s"'`*_“”«»\-–]/;
const SPELLED_OUT: readonly (readonly [RegExp, string])[] = [
  [/[‘’]/g, "'"],
  [/[^\S\n]+/g, ' '],
  [/ß/g, 'ss'],
  [/\b(?:can't|cannot)/gi, 'can not'],
  [/\bwon't/gi, 'will not'],
  [/n't\b/gi, ' not'],
  [/(?<=\b(?:it|that|there|he|she|here))'s\b|'re\b|'m\b/gi, ' is'],
  [/(\bne [a-z]{1,20}|\bn'[a-z]{1,20}) plus\b/gi, '$1 pas'],
  [/\bany more\b/gi, 'anymore'],
  [/\bre-(?=[a-z])/gi, 'newly '],
  [/\b(day|week|phase|stage|step|floor|level|room|tier) one\b/gi, '$1 1'],
  [/\b(\d{1,3})p\b/g, '$1 pence'],
  [/'ve\b/gi, ' have'],
  [/'ll\b/gi, ' will'],
  [/(?<=\b(?:mr|mrs|ms|dr|st|inc|ltd|approx|ext|nr|no(?=\. ?\d)))\./gi, ''],
  [/\bno(?= ?\d{3})|#(?=\d)/gi, ''],
  [/ [-–—] |—/g, ', '],
];

function plainly(text: string): string {
  const unaccented = stripInvisible(text)
    .normalize('NFC')
    // Without its accent, the Portuguese and Italian "is" would be "and".
    .replace(/(?<!\p{L})[éèÉÈ](?!\p{L})/gu, 'eh')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  return SPELLED_OUT.reduce((result, [pattern, words]) => result.replace(pattern, words), unaccented);
}

function matchAt(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

/** The word here, or the longest known phrase that starts with it. It is as long as its text. */
function phraseAt(lower: string, start: number, word: string, { roles }: Grammar): string {
  const [, second, third] = matchAt(NEXT_WORDS, lower, start + word.length) ?? [];
  const phrases = [`${word}_${second}_${third}`, `${word}_${second}`];
  return phrases.find((phrase) => roles.has(phrase) || PHRASES.has(phrase)) ?? word;
}

function wordToken(text: string, isName: boolean, { language }: Grammar): Token {
  return { role: 'word', text, isName, ...meaningOf(text, language === 'eng') };
}

/** The sentences of a text as words, values and marks. */
export function sentencesOf(text: string): Sentence[] {
  const plain = plainly(text);
  const grammar = grammarOf(plain.toLowerCase().match(/(?<![\w'@.])[a-z]+(?![\w@])/g) ?? []);
  const written = plain.replace(/\b[a-z]+\b(?!-feira)/gi, (word) => grammar.digits.get(word.toLowerCase()) ?? word);
  // Only ASCII is lowered here, so that a place in one text is the same place in the other.
  const lower = written.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  const sentences: Token[][] = [];
  let tokens: Token[] = [];
  for (let at = 0; at < lower.length; ) {
    const character = lower.charAt(at);
    const found = character === ' ' ? undefined : valueAt(lower, written, at);
    const word = (matchAt(LATIN_WORD, lower, at) ?? matchAt(WORD, lower, at))?.[0];
    if (found) {
      tokens.push({ role: 'value', text: keyOf(found.value), value: found.value });
      at = found.end;
    } else if (word && /^\p{sc=Latin}/u.test(word)) {
      const phrase = phraseAt(lower, at, word, grammar);
      const isCapital = /\p{Lu}/u.test(written.charAt(at));
      const before = tokens.at(-1)?.role;
      // "IT", "US" and the A of "Building A" are names. German gives every noun a capital.
      const isInitials = isCapital && word.length <= 2 && before === 'word' && !/[a-z]/.test(written.slice(at, at + 2));
      const isNoun =
        (grammar.language === 'deu' && (before === 'the' || before === 'a')) ||
        (!before && matchAt(COMMON_START, written, at) !== null);
      const role = isInitials || /^(?:IT|US)\b/.test(written.slice(at, at + 3)) ? undefined : grammar.roles.get(phrase);
      if (phrase === 's' && lower.charAt(at - 1) === "'") tokens.push({ role: 'owning', text: "'s" });
      else tokens.push(role ? { role, text: phrase } : wordToken(phrase.toLowerCase(), isCapital && !isNoun, grammar));
      at += phrase.length;
    } else if (word) {
      for (const piece of wordsOf(word)) tokens.push(wordToken(piece, false, grammar));
      at += word.length;
    } else {
      if (!SILENT.test(character) && !/[.!;。]/.test(character)) tokens.push({ role: 'mark', text: character });
      if (/[.!?;。\n]/.test(character) && tokens.length > 0) {
        sentences.push(tokens);
        tokens = [];
      }
      at += 1;
    }
  }
  return tokens.length > 0 ? [...sentences, tokens] : sentences;
}
