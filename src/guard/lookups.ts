import { domainOf, findLinks, hostOf, pageAt } from './find-links.js';
import type { Lookup } from './plan.js';
import { holdsValue, valuesOf, wordsOf } from './private-values.js';
import type { Reading } from './reading.js';

export const PAGES_PER_SITE = 5;
export const PAGES_PER_RUN = 10;
const FREE_MARKS = ['"', '"', '?', ','];

/** Whether a fetch or a search can go out unasked: the model had nothing private to put in it, or did not write it. */
export function lookupPasses(lookup: Lookup, reading: Reading): boolean {
  return reading.carried.length === 0 || isDictated(lookup, reading);
}

/** Whether the model had no hand in its text. */
function isDictated(lookup: Lookup, reading: Reading): boolean {
  if (lookup.kind === 'search') return isInWordsOf(lookup.query, reading.dictated);
  const typed = findLinks(reading.dictated).flatMap(({ urls }) => urls);
  const results = reading.links.filter(({ from }) => from === 'search').map(({ url }) => url);
  const page = pageAt(lookup.url);
  return page !== undefined && [...typed, ...results].some((url) => pageAt(url) === page);
}

/**
 * Whatever the model is free to choose can spell a secret: a sign, a look-alike letter, odd capitals, a repeat, or the order
 * of figures. It is left the choice and the order of words, and a few marks.
 */
function isInWordsOf(query: string, dictated: string): boolean {
  const pieces = (text: string): string[] => text.match(/[\p{L}\p{N}\p{M}]+|[^\p{L}\p{N}\p{M} ]/gu) ?? [];
  const left = [...pieces(dictated), ...FREE_MARKS];
  let lastFigure = -1;
  const isLeft = (piece: string): boolean => {
    const isFigure = /\p{N}/u.test(piece);
    const fits = (typed: string): boolean =>
      [
        typed,
        typed.toLowerCase(),
        typed.toUpperCase(),
        typed.charAt(0).toUpperCase() + typed.slice(1).toLowerCase(),
      ].includes(piece);
    const at = left.findIndex((typed, index) => (!isFigure || index > lastFigure) && fits(typed));
    if (isFigure) lastFigure = at;
    if (at >= 0) left[at] = '';
    return at >= 0;
  };
  return /[\p{L}\p{N}]/u.test(query) && !/^ | $| {2}/.test(query) && pieces(query).every(isLeft);
}

/** The pages that a lookup asks for. */
export function pagesOf(lookup: Lookup): readonly string[] {
  return lookup.kind === 'fetch' ? [lookup.url] : (lookup.pages ?? []);
}

export function isOverPageLimit(lookup: Lookup, fetched: readonly string[]): boolean {
  const site = (url: string): string => domainOf(hostOf(url));
  const all = [...fetched, ...pagesOf(lookup)];
  return pagesOf(lookup).some(
    (page) => all.length > PAGES_PER_RUN || all.filter((url) => site(url) === site(page)).length > PAGES_PER_SITE,
  );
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
