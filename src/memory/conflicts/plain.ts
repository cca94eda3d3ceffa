import { stripInvisible } from '../../guard/invisible.js';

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
  [/(?<!\b(?:is|are) )\bnon-(?=[a-z]{4})/gi, 'non'],
  [/\ba\/c\b/gi, 'account'],
  [/\bsucceed(ed|s)(?= [A-Z])/g, 'supersed$1'],
  [/\b(turned|switched|called|signed) ((?:[\w']{1,20} ){1,3})(down|off)\b/g, '$1 $3 $2'],
  [/(?<=\b(?:is|are|now|still) )(on|off)(?= in | for |[.,!]|$)/g, 'switched $1'],
  [/(?<=\b(?:is|are|now) )over(?=[.,!]|$)/g, 'ceased'],
  [/\bre-(?=[a-z])/gi, 'newly '],
  [/\b(day|week|phase|stage|step|floor|level|room|tier) one\b/gi, '$1 1'],
  [/\b(\d{1,3})p\b/g, '$1 pence'],
  [/'ve\b/gi, ' have'],
  [/'ll\b/gi, ' will'],
  [/(?<=\b(?:mr|mrs|ms|dr|st|inc|ltd|approx|ext|nr))\./gi, ''],
  [/\bno\. ?(?=\d)/gi, 'number '],
  [/#(?=\d)/g, ''],
  [/ [-–—] |—/g, ', '],
];

const ADDRESS = /@|\.[a-z]{2}/;

function withoutAccents(word: string): string {
  // An address with one accent more is another address, and a common forgery.
  if (ADDRESS.test(word)) return word;
  // Without its accent, the Portuguese and Italian "is" would be "and".
  if (/^[éè][,:]?$/i.test(word)) return `eh${word.slice(1)}`;
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

/** A text without accents, contractions, or full stops that end no sentence. It keeps its capitals. */
export function plainly(text: string): string {
  const visible = stripInvisible(text).normalize('NFKC');
  const unaccented = /[^\n -~]/.test(visible) ? visible.replace(/[^\s'’]+/g, withoutAccents) : visible;
  return SPELLED_OUT.reduce((result, [pattern, words]) => result.replace(pattern, words), unaccented);
}
