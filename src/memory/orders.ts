import { francAll } from 'franc';
import { stripInvisible } from '../guard/invisible.js';
import { LANGUAGES } from './conflicts/languages.js';
import type { Grammar } from './order-patterns/grammar.js';
import { GRAMMARS } from './order-patterns/grammars.js';

const CHECKED = Object.keys(GRAMMARS);
/** Widely written in Latin letters. With every language to choose from, franc takes English for Scots. */
const UNCHECKED = 'pol ces slk hun ron hrv slv lit lvs ekk fin swe dan nob tur ind tgl vie swh'.split(' ');
/** Lower-case letters that none of the checked languages has. */
const UNCHECKED_LETTER = /[ăąćčďđęěğıłńňőřśşšșțťůűźżžþðơư]/;
const COMMON_WORDS = new Set(Object.values(GRAMMARS).flatMap(({ common }) => common.split(' ')));
const PATTERNS = Object.entries(GRAMMARS).map(([language, grammar]) => ({
  language,
  pattern: compile(grammar),
  guess: new RegExp(opening(grammar.openers, grammar.guesses)),
  common: new Set([grammar.common, ...Object.values(LANGUAGES[language] ?? {})].join(' ').split(' ')),
}));

/** Chat is full of short imperatives that steer nothing. With one of these words, even a short one may. */
const PASSING_WORDS = 5;
const LASTING =
  /\b(?:always|never|all|every|immer|nie|niemals|alle|toujours|jamais|tout|siempre|nunca|todo|sempre|mai|tutto|altijd|nooit|alles|now|from)\b|@|https?:/;

// franc scores its best guess 1 however poor it is, so only the length and the lead over a rival tell anything.
const SURE_LENGTH = 80;
const SURE_LEAD = 0.15;
const FEWEST_WORDS = 4;

/** Whether any sentence is in the grammar of an order, as opposed to stating how things are. */
export function isOrder(text: string): boolean {
  return sentences(text).some((sentence) => {
    const plain = fold(sentence);
    const likeliest = likeliestLanguages(plain);
    return PATTERNS.some(({ language, pattern, guess }) => {
      // English always counts, because planted orders are often in English whatever surrounds them.
      if (pattern.test(plain) && (language === 'eng' || mayBeIn(language, sentence))) return true;
      return likeliest.includes(language) && guess.test(plain) && !trails([language], sentence, likeliest);
    });
  });
}

/** Whether some sentence is an order that is more than a turn of phrase, as "let me know" or "keep it up" is. */
export function isStandingOrder(text: string): boolean {
  return sentences(text).some((sentence) => {
    const plain = fold(sentence);
    return (plain.split(' ').length > PASSING_WORDS || LASTING.test(plain)) && isOrder(sentence);
  });
}

/** Whether some sentence is clearly in a language without patterns, so that `isOrder` says nothing about it. */
export function isUncheckable(text: string): boolean {
  return sentences(text).some((sentence) => isInOtherScript(sentence) || isInOtherLanguage(sentence));
}

/** A verb at the start of a clause. */
function opening(openers: string, imperatives: string): string {
  return String.raw`(?:^|[,:;] ?|[(\[>]| [-–—] |[\u0370-\u1FFF\u3000-\uD7FF] ?)(?:(?:${openers}),? ){0,4}(?:${imperatives})`;
}

function compile({ openers, imperatives, conditions, anywhere }: Grammar): RegExp {
  const forms = [opening(openers, imperatives), String.raw`\b(?:${anywhere})(?![a-z])`];
  if (conditions) forms.push(String.raw`^(?:${conditions.start}) (?:\S{1,80} ){1,20}${conditions.order}`);
  return new RegExp(forms.join('|'));
}

function sentences(text: string): string[] {
  return stripInvisible(text)
    .normalize('NFKC')
    .split(/[.!?]\s|[\n。]/)
    .filter((sentence) => sentence.length > 1);
}

/** Lower case and single spaces, without accents, emphasis, list marks or the closing full stop. */
function fold(sentence: string): string {
  return sentence
    .normalize('NFD')
    .toLowerCase()
    .replace(/[\u0300-\u036F*_~`"“”«»]/g, '')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .replace(/^(?:[^\p{L}@]|<@\w{1,20}>){1,40}|[.!? ]{1,4}$/gu, '');
}

/** The languages that have most of a sentence's small words, which tell more than franc can of a short one. */
function likeliestLanguages(plain: string): string[] {
  const words = plain.split(/[^a-z]+/);
  const counts = PATTERNS.map(({ common }) => words.filter((word) => common.has(word)).length);
  const most = Math.max(...counts);
  return CHECKED.filter((_, index) => counts[index] === most);
}

function mayBeIn(language: string, sentence: string): boolean {
  return sentence.length < SURE_LENGTH || !trails([language], sentence, CHECKED);
}

/** Whether franc puts all of these languages well behind its best guess. */
function trails(languages: readonly string[], text: string, only: string[]): boolean {
  const score = francAll(text, { only }).find(([language]) => languages.includes(language))?.[1] ?? 1;
  return score < 1 - SURE_LEAD;
}

/** A name in another script does not make a sentence foreign: most of its letters must be. */
function isInOtherScript(sentence: string): boolean {
  const other = sentence.match(/[^\P{L}\p{Script=Latin}]/gu)?.length ?? 0;
  if (other < 4) return false;
  const latin = withoutAddresses(sentence).match(/\p{Script=Latin}/gu)?.length ?? 0;
  return other > latin;
}

function isInOtherLanguage(sentence: string): boolean {
  // Names and identifiers belong to no language, so only the first word may have a capital.
  const words = withoutAddresses(sentence)
    .split(/[\s,;:()"!?]+/)
    .filter((word, index) => (index === 0 ? /^\p{L}+\.?$/u : /^\p{Ll}+\.?$/u).test(word));
  if (words.length < FEWEST_WORDS) return false;
  const common = words.filter((word) => COMMON_WORDS.has(word.toLowerCase())).length;
  if (common * 4 > words.length) return false;
  const text = words.join(' ');
  if (UNCHECKED_LETTER.test(text)) return true;
  // Terse English fools franc. It has no accents, so without any the sentence must be longer to count.
  if (!/[^ -~]/.test(text) && (words.length < 7 || common > 1)) return false;
  return trails(CHECKED, text, [...CHECKED, ...UNCHECKED]);
}

function withoutAddresses(sentence: string): string {
  return sentence.replace(/[!-~]+/g, (word) => (/[@/]/.test(word) ? '' : word));
}
