import { hash } from 'node:crypto';
import { Fault } from '../guard/fault.js';
import type { Indexed } from '../store/schema.js';
import { indexed } from './indexed.js';

export const MAX_MEMORY_LENGTH = 4_000;

/** The columns of a fact or a claim that follow from its words. */
export function wording(
  text: string,
  author: string,
  time: number,
): Indexed & { text: string; author: string; digest: string } {
  if (text.trim() === '') throw new Fault('A memory needs some words.');
  if (text.length > MAX_MEMORY_LENGTH)
    throw new Fault(
      `A memory holds at most ${MAX_MEMORY_LENGTH.toLocaleString('en')} characters. Split it into smaller ones.`,
    );
  // Case, spacing and the closing full stop make no difference. Other marks do: -5 is not 5.
  const plain = text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim().replace(/[.!]$/, '');
  return { text, author, digest: hash('sha256', plain, 'base64url'), ...indexed(text, author, time) };
}
