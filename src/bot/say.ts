import { checkLines, type Phrase } from '../guard/outgoing/check.js';
import type { Scrubber } from '../guard/secrets.js';
import type { Button, Message, Offer } from './message.js';

/** A line from code, checked like all text that leaves. */
export function offer(scrubber: Scrubber, line: Phrase | readonly Phrase[], ...buttons: Button[]): Offer {
  return { text: checkLines([line], scrubber), buttons };
}

export function notice(scrubber: Scrubber, line: Phrase | readonly Phrase[], ...offers: Offer[]): Message {
  return { kind: 'message', text: checkLines([line], scrubber), offers };
}

/** The start of somebody's text, on one line and in quotation marks. */
export function excerpt(text: string, length = 80): string {
  const characters = [
    ...text
      .slice(0, length * 4)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  if (characters.length <= length) return `“${characters.join('')}”`;
  // Cut between words, since half of a URL would read as another address.
  return `“${characters.slice(0, length).join('').replace(/ \S*$/, '')}…”`;
}

/** Markdown that shows a text as it is, on one line. */
export function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_~[\]<>&#|]|^[-+]|(?<=^\d+)[.)]/g, '\\$&');
}
