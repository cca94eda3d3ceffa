import { DUTCH } from './dutch.js';
import { ENGLISH } from './english.js';
import { FRENCH } from './french.js';
import { GERMAN } from './german.js';
import type { Grammar } from './grammar.js';
import { ITALIAN } from './italian.js';
import { PORTUGUESE } from './portuguese.js';
import { SPANISH } from './spanish.js';

/** By ISO 639-3 code, as franc names languages. */
export const GRAMMARS: Readonly<Record<string, Grammar>> = {
  eng: ENGLISH,
  deu: GERMAN,
  fra: FRENCH,
  spa: SPANISH,
  por: PORTUGUESE,
  ita: ITALIAN,
  nld: DUTCH,
};
