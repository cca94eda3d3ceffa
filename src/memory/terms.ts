import { stem } from './words/stem.js';
import { STOP_WORDS } from './words/stop-words.js';

const MAX_TERM = 60;
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
/** Korean has spaces, but its particles cling to their words. */
const PAIRED = new RegExp(`([${UNSPACED}\\p{sc=Hangul}]+)`, 'u');
const RUN = /[\p{L}\p{N}\p{M}]{1,500}/gu;
/** An IBAN, a figure with its thousands set off, a ticket number, a mail address or a version: pieces that make one thing. */
const JOINED =
  /\b[a-z]{2}\d\d(?: [a-z\d]{4})(?: \d{4}){2,6}(?: \d{1,3}\b)?|\b\d{1,3}(?:,\d{3}){1,4}|(?<![a-z\d])[a-z\d]{1,40}(?:[-_.@+][a-z\d]{1,40}){1,8}/g;

let segmenter: Intl.Segmenter | undefined;

function fold(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f\u064b-\u0655]/g, '');
  return plain.normalize('NFC').toLowerCase().replaceAll('ß', 'ss');
}

/** The words of a text, without case, Latin accents or punctuation. */
export function wordsOf(text: string): string[] {
  return (fold(text).match(RUN) ?? []).flatMap((run) => {
    if (!HAS_UNSPACED.test(run)) return run;
    segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}

/** What a text asks for, once each. Terms are letters and digits only, so they are safe in any index's query. */
export function termsOf(text: string): string[] {
  return [...new Set([...wordsOf(text).flatMap((word) => termsOfWord(word)), ...joinedIn(text)])];
}

/**
 * What a text is found by, once each. Where a script has no spaces, the cut into words depends on the sentence around
 * them, so every pair of neighbouring characters is a term, and every Chinese character.
 */
export function indexTermsOf(text: string): Set<string> {
  const terms = new Set(joinedIn(text));
  for (const run of fold(text).match(RUN) ?? []) {
    for (const term of termsOfWord(run)) terms.add(term);
    if (run.charCodeAt(0) > 0x7f || PAIRED.test(run))
      for (const character of run.match(/\p{sc=Han}/gu) ?? []) terms.add(character);
  }
  return terms;
}

export function termsOfWord(word: string): string[] {
  if (STOP_WORDS.has(word)) return [];
  if (!PAIRED.test(word)) return [stem(word.length > MAX_TERM ? [...word].slice(0, MAX_TERM).join('') : word)];
  return word.split(PAIRED).flatMap((piece, index) => {
    if (index % 2 === 0) return piece ? termsOfWord(piece) : [];
    const characters = [...piece];
    return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
  });
}

/** The whole is a term beside its pieces, so that OPS-1234 is found before a text with "ops" and "1234" in it. */
function joinedIn(text: string): string[] {
  if (!/[\d@_]/.test(text)) return [];
  const wholes = (text.toLowerCase().match(JOINED) ?? []).filter((whole) => /[\d@_]/.test(whole));
  return wholes.map((whole) => stem(whole.replace(/[-_.@+, ]/g, '').slice(0, MAX_TERM)));
}
