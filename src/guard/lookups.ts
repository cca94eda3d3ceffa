import { domainOf, findLinks, hostOf, webUrl } from './find-links.js';
import type { Lookup } from './plan.js';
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
    const typed = new Set(wordsOf(reading.ownWords));
    // Whatever is neither a word nor everyday punctuation could spell out a secret.
    return wordsOf(lookup.query).every((word) => typed.has(word)) && !/[^\p{L}\p{N}\s]{3}/u.test(lookup.query);
  }
  const typed = findLinks(reading.ownWords).flatMap(({ urls }) => urls);
  const results = reading.links.filter(({ from }) => from === 'search').map(({ url }) => webUrl(url));
  const url = webUrl(lookup.url);
  return url !== undefined && [...typed, ...results].includes(url);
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
  const known = new Set([reading.ownWords, ...reading.publicText].flatMap(wordsOf));
  const sent = decodings(lookup.kind === 'fetch' ? lookup.url : lookup.query).flatMap(wordsOf);
  const secret = new Set(reading.privateText.flatMap(valuesOf).filter((value) => !known.has(value)));
  const figures = (word: string): string[] => word.match(/\d{3,}/g) ?? [];
  return sent.some((word) => secret.has(word) || figures(word).some((figure) => secret.has(figure)));
}

/** Figures lose their separators, so that 1,250,000 and 1250000 are one word. */
function rawWordsOf(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .replace(/(?<=\d)[,.'’](?=\d)/g, '')
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

function wordsOf(text: string): string[] {
  return rawWordsOf(text).map((word) => word.toLowerCase());
}

function valuesOf(text: string): string[] {
  const isValue = (word: string): boolean =>
    word.length >= 8 || (word.length >= 3 && /\d/.test(word)) || (word.length >= 4 && /^\p{Lu}/u.test(word));
  return rawWordsOf(text)
    .filter(isValue)
    .map((word) => word.toLowerCase());
}

function decodings(text: string): string[] {
  const plain = text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  const decode = (pattern: RegExp, encoding: 'base64' | 'hex'): string[] =>
    (plain.match(pattern) ?? []).map((run) => Buffer.from(run, encoding).toString());
  return [plain, ...decode(/[\w+-]{4,}/g, 'base64'), ...decode(/(?:[\da-f]{2}){3,}/gi, 'hex')];
}
