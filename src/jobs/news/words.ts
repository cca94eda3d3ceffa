import { indexTermsOf, termsOf, wordsOf } from '../../memory/terms.js';
import type { Item } from './item.js';

const ONLY_ASKING = new Set(
  termsOf(
    'tell me let know notify alert watch when whenever anybody somebody comes back arrives mentions writes mail message',
  ),
);
const SHARE = 0.6;

/** What a watch looks for when there is no model. */
export function watchedWords(instructions: string): string[] {
  return wordsOf(instructions).filter((word) => termsOf(word).some((term) => !ONLY_ASKING.has(term)));
}

export function matchingByWords(instructions: string, items: readonly Item[]): Item[] {
  const wanted = watchedWords(instructions).flatMap(termsOf);
  return items.filter(({ author, text }) => {
    const held = indexTermsOf(`${author} ${text}`);
    return wanted.length > 0 && wanted.filter((term) => held.has(term)).length >= wanted.length * SHARE;
  });
}
