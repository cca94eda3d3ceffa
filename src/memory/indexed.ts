import type { Indexed } from '../store/schema.js';
import { indexTermsOf, wordsOf } from './terms.js';

/** What kind of thing a text says. The ranker weighs these. */
export const TRAITS = { asks: 1, tellsTime: 2, aboutSelf: 4, specific: 8 } as const;

const TELLS_TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:week|weekend|month|year|night|morning|summer|winter|spring|fall|autumn|quarter|sprint)|(?:mon|tues?|wednes|thurs?|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d|\d{1,2}(?::\d\d|st|nd|rd|th| ?[ap]m)|\w+ (?:days|weeks|months|years))\b/i;
const ABOUT_SELF = /\b(?:i|my|we|our|me)\b/i;
/** A figure, a title in quotation marks, or a name inside a sentence. */
const SPECIFIC = /\d|["“]\w|(?<!\b(?:[Hh]ey|[Hh]i|[Tt]hanks))(?<=[a-z]) [A-Z][a-z]{2}/;
const MAX_NAME_WORDS = 6;

/** A speaker's name and a day are terms too. Their marks keep them apart from every word. */
export function speakerTerm(word: string): string {
  return `§${word.slice(0, 40).toWellFormed()}`;
}

export function dateTerm(time: number, unit: 'day' | 'month'): string {
  return `¶${new Date(time)
    .toISOString()
    .slice(0, unit === 'day' ? 10 : 7)
    .replace(/\D/g, '')}`;
}

/** The columns by which a text is found. Its vector is made anew. */
export function indexed(text: string, author: string, time: number): Indexed {
  const speaker = wordsOf(author.replace(/ \(.*\)$/, '')).slice(0, MAX_NAME_WORDS);
  const terms = [
    ...indexTermsOf(text),
    ...new Set(speaker.map(speakerTerm)),
    dateTerm(time, 'day'),
    dateTerm(time, 'month'),
  ];
  const traits =
    (/[?？؟]/.test(text) ? TRAITS.asks : 0) |
    (TELLS_TIME.test(text) ? TRAITS.tellsTime : 0) |
    (SPECIFIC.test(text) ? TRAITS.specific : 0) |
    (ABOUT_SELF.test(text) ? TRAITS.aboutSelf : 0);
  return { terms: ` ${terms.join(' ')} `, traits, vector: null, embedded: 0 };
}

export const NOT_INDEXED: Indexed = { terms: '', traits: 0, vector: null, embedded: Number.MAX_SAFE_INTEGER };

/** The part of a row's terms that names its speaker. */
export function speakerOf(terms: string): string {
  const start = terms.indexOf('§');
  return start < 0 ? '' : terms.slice(start, terms.indexOf('¶', start));
}

/** How many of a row's terms are words of its text. */
export function wordCountOf(terms: string): number {
  const end = terms.search(/[§¶]/);
  let count = -1;
  for (let at = 0; at >= 0 && at < end; at = terms.indexOf(' ', at + 1)) count++;
  return Math.max(0, count);
}
