import { wordsOf } from '../terms.js';
import { stemOf } from './meanings.js';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const SHORT_NAMES = ['uk', 'us', 'usa', 'england', 'scotland', 'wales', 'europe', 'asia', 'africa', 'america'];

let countries: ReadonlySet<string> | undefined;

function load(): ReadonlySet<string> {
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  const all = LETTERS.flatMap((first) => LETTERS.flatMap((second) => names.of(first + second) ?? []));
  return new Set([...all, ...SHORT_NAMES].map((name) => wordsOf(name).map(stemOf).join(' ')));
}

/** Whether these stems name a country, in English. A town may lie in it, so the two are no contradiction. */
export function isCountry(keys: readonly string[]): boolean {
  countries ??= load();
  return countries.has(keys.join(' '));
}
