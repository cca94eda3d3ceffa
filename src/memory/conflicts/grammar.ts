import { LANGUAGES, type Role, type Words } from './languages.js';

export type Grammar = {
  readonly language: string;
  readonly roles: ReadonlyMap<string, Role>;
  /** Numbers in words, as they are written in digits. */
  readonly digits: ReadonlyMap<string, string>;
};

function compile([language, { numbers, ordinals, ...classes }]: [string, Words]): Grammar {
  const roles = Object.entries(classes).flatMap(([role, words]) =>
    words.split(' ').map((word): [string, Role] => [word, role as Role]),
  );
  const digits = new Map<string, string>();
  for (const [index, word] of numbers.split(' ').entries()) digits.set(word, `${index + 2}`);
  for (const [index, word] of ordinals.split(' ').entries()) digits.set(word, `${index + 1}th`);
  return { language, roles: new Map(roles), digits };
}

const GRAMMARS = Object.entries(LANGUAGES).map(compile);

/**
 * The grammar with most of these words. One language must be chosen, because "no" denies in English and means "in the"
 * in Portuguese. franc is too slow for this, and poor on one short sentence.
 */
export function grammarOf(words: readonly string[]): Grammar {
  const score = ({ roles }: Grammar): number => words.reduce((sum, word) => sum + (roles.has(word) ? 1 : 0), 0);
  return GRAMMARS.reduce((best, grammar) => (score(grammar) > score(best) ? grammar : best));
}
