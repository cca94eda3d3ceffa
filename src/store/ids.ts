import { randomInt } from 'node:crypto';

const ALPHABET = 'abcdefghijkmnpqrstuvwxyz23456789';

/** An id that can be read out and typed. At 60 bits it is unique, but it is no secret. */
export function newId(prefix: string): string {
  return `${prefix}_${Array.from({ length: 12 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')}`;
}
