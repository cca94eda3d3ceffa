import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about again all also am an and any anyone anything are as at be been being but by can could d did do does doing
  for from had has have he hello her here hers hey hi him his how i if in into is it its just know ll m me mine my of ok
  okay on or our ours please re remind s sayso she should so some t tell than thank thanks that the their them then
  there these they this those to too us ve very was we were what whats when where which who whom whose why will with
  would you your yours`.split(/\s+/),
);
const MAX_TERM = 60;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** The words of a text, without case, Latin accents or punctuation. */
export function wordsOf(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
  return (folded.match(/[\p{L}\p{N}\p{M}]{1,500}/gu) ?? []).flatMap((run) => {
    if (!UNSPACED.test(run)) return run;
    segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
}

/** What a text is found by. Terms are letters and digits only, so they are safe in any index's query. */
export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => (/^[a-z]+$/.test(word) ? stemmer(word) : word))
    .map((term) => (term.length > MAX_TERM ? [...term].slice(0, MAX_TERM).join('') : term));
}
