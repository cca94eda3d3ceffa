import { MAX_CHARACTERS } from './limits.js';

/** `reason` and `note` are written by code and hold nothing from the file, so they may be shown outside an envelope. */
export type DocumentText =
  | { readonly kind: 'text'; readonly text: string; readonly note?: string }
  | { readonly kind: 'skipped'; readonly reason: string };

export function skipped(reason: string): DocumentText {
  return { kind: 'skipped', reason };
}

/** Cuts the text to the limit and says so. `gap` names anything else that is missing from it. */
export function extracted(whole: string, gap?: string): DocumentText {
  if (whole.trim() === '') return skipped('it holds no text');
  const notes = gap === undefined ? [] : [gap];
  let text = whole;
  if (whole.length > MAX_CHARACTERS) {
    // Half of a surrogate pair is not valid text, and some model APIs refuse it.
    text = whole.slice(0, MAX_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
    notes.push(`only the first ${MAX_CHARACTERS.toLocaleString('en-US')} characters were read`);
  }
  return notes.length === 0 ? { kind: 'text', text } : { kind: 'text', text, note: notes.join(', and ') };
}
