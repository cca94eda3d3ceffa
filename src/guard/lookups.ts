import { domainOf, findLinks, hostOf, pageAt } from './find-links.js';
import type { Lookup } from './plan.js';
import { holdsValue, valuesOf, wordsOf } from './private-values.js';
import type { Reading } from './reading.js';

export const PAGES_PER_SITE = 5;
export const PAGES_PER_RUN = 10;

/** Whether a fetch or a search can go out unasked: the model had nothing private to put in it, or did not write it. */
export function lookupPasses(lookup: Lookup, reading: Reading): boolean {
  return reading.carried.length === 0 || isDictated(lookup, reading);
}

/** Whether the model had no hand in its text. */
function isDictated(lookup: Lookup, reading: Reading): boolean {
  if (lookup.kind === 'search') {
    const typed = new Set(wordsOf(reading.dictated));
    // Whatever is neither a word nor everyday punctuation could spell out a secret.
    const isPlain = !/[^\p{L}\p{N}\s]{3}/u.test(lookup.query) || reading.dictated.includes(lookup.query);
    return isPlain && wordsOf(lookup.query).every((word) => typed.has(word));
  }
  const typed = findLinks(reading.dictated).flatMap(({ urls }) => urls);
  const results = reading.links.filter(({ from }) => from === 'search').map(({ url }) => url);
  const page = pageAt(lookup.url);
  return page !== undefined && [...typed, ...results].some((url) => pageAt(url) === page);
}

export function isOverPageLimit(lookup: Lookup, fetched: readonly string[]): boolean {
  if (lookup.kind !== 'fetch') return false;
  const site = (url: string): string => domainOf(hostOf(url));
  const sameSite = fetched.filter((url) => site(url) === site(lookup.url));
  return fetched.length >= PAGES_PER_RUN || sameSite.length >= PAGES_PER_SITE;
}

/**
 * Whether a URL or a query holds a figure, a name or a rare word that the run can only have from non-public content.
 * An encoding that this misses is still not let through: such a lookup does not pass, so a person sees it first.
 */
export function carriesPrivateValue(lookup: Lookup, reading: Reading): boolean {
  if (isDictated(lookup, reading)) return false;
  const known = new Set([reading.dictated, ...reading.publicText].flatMap(wordsOf));
  const secret = new Set(reading.privateText.flatMap(valuesOf).filter((value) => !known.has(value)));
  return holdsValue(lookup.kind === 'fetch' ? lookup.url : lookup.query, secret);
}
