import { wordsOf } from '../terms.js';
import { type Grammar, grammarOf } from './grammar.js';
import type { Role } from './languages.js';
import { type Meaning, meaningOf, PHRASES } from './meanings.js';
import { plainly } from './plain.js';
import type { Value } from './reader.js';
import { keyOf, valueAt } from './values.js';

/** `text` is the same for every way of writing the token. */
export type Token = { readonly text: string } & (
  | { readonly role: Role | 'mark' | 'owning' }
  | ({ readonly role: 'word'; readonly isName: boolean } & Meaning)
  | { readonly role: 'value'; readonly value: Value }
);
export type Word = Extract<Token, { role: 'word' }>;
export type Sentence = readonly Token[];

const OTHER_WORD = /[\p{L}\p{M}]{1,500}/uy;
const NUMBER_WORD = /(?<![\w@./])[a-z]+\b(?!-feira|@|\.[a-z])/gi;
const LATIN_WORD = /[\p{sc=Latin}]+/uy;
const NEXT_WORDS = /[ -]([a-z]{1,12})\b(?:[ -]([a-z]{1,12})\b)?/y;
/** A plural or an adjective, whose capital only starts the sentence: "Backups are", "Frozen goods". */
const COMMON_START =
  /[A-Z][a-z]{1,20}(?:[^aeiuos]s|[^m]es|ed|ing) (?!is |has |[A-Z]|[a-z]{1,20}s )|[A-Z][a-z]{1,20}[ -][a-z]{1,20} (?:is|are) /y;
const SILENT = /[\s"'`*_“”«»\-–.!;。]/;
const SENTENCE_END = /[.!?;。\n]/;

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

/** A text as written and in lower case, with each place in one the same place in the other. */
type Source = { readonly written: string; readonly lower: string; readonly grammar: Grammar };

function sourceOf(text: string): Source {
  const plain = plainly(text);
  const grammar = grammarOf(plain.toLowerCase().match(/(?<![\w'@.])[a-z]+(?![\w@])/g) ?? []);
  const written = plain.replace(NUMBER_WORD, (word) => grammar.digits.get(word.toLowerCase()) ?? word);
  return { written, lower: written.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()), grammar };
}

function latinToken({ written, lower, grammar }: Source, at: number, text: string, before: Token | undefined): Token {
  if (text === 's' && lower.charAt(at - 1) === "'") return { role: 'owning', text: "'s" };
  const spelling = written.slice(at, at + text.length);
  // "IT", "US" and the A of "Building A" are names.
  const isInitials = /^(?:IT|US)$/.test(spelling) || (spelling === 'A' && before?.role === 'word');
  const role = isInitials ? undefined : grammar.roles.get(text);
  if (role) return { role, text };
  // German gives every noun a capital.
  const isNoun = before
    ? grammar.language === 'deu' && (before.role === 'the' || before.role === 'a')
    : matchAt(COMMON_START, written, at) !== null;
  return wordToken(text.toLowerCase(), /^\p{Lu}/u.test(spelling) && !isNoun, grammar);
}

/** The tokens that start at one place, and the place after them. */
function read(source: Source, at: number, before: Token | undefined): [Token[], number] {
  const { written, lower, grammar } = source;
  const character = lower.charAt(at);
  if (character === ' ') return [[], at + 1];
  const found = valueAt(lower, written, at);
  if (found) return [[{ role: 'value', text: keyOf(found.value), value: found.value }], found.end];
  const latin = matchAt(LATIN_WORD, lower, at)?.[0];
  if (latin) {
    const phrase = phraseAt(lower, at, latin, grammar);
    return [[latinToken(source, at, phrase, before)], at + phrase.length];
  }
  const other = matchAt(OTHER_WORD, lower, at)?.[0];
  if (other) return [wordsOf(other).map((word) => wordToken(word, false, grammar)), at + other.length];
  return [SILENT.test(character) ? [] : [{ role: 'mark', text: character }], at + 1];
}

/** The sentences of a text as words, values and marks. */
export function sentencesOf(text: string): Sentence[] {
  const source = sourceOf(text);
  const sentences: Token[][] = [[]];
  for (let at = 0; at < source.lower.length;) {
    const sentence = sentences.at(-1) ?? [];
    const [tokens, end] = read(source, at, sentence.at(-1));
    sentence.push(...tokens);
    if (SENTENCE_END.test(source.lower.charAt(at))) sentences.push([]);
    at = end;
  }
  return sentences.filter((sentence) => sentence.length > 0);
}
