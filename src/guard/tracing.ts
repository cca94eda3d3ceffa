import { type Destination, destinationKey, type Trace } from './destination.js';
import { findLinks, hostOf } from './find-links.js';
import type { Reading } from './reading.js';

const WORD = String.raw`[\p{L}\p{N}\p{M}_-]`;
const ADDRESS =
  /(?<![\p{L}\p{N}.!#$%&'*+/=?^_{|}~-])[\p{L}\p{N}.!#$%&'*+/=?^_{|}~-]+@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;

/** Whether a text names a destination. Names and addresses are compared whole, never as a part of a longer one. */
export function names(text: string, destination: Destination): boolean {
  switch (destination.kind) {
    case 'address':
      return (text.match(ADDRESS) ?? []).some((found) => found.replace(/^['*]+/, '').toLowerCase() === destination.id);
    case 'site':
      return findLinks(text).some(({ urls }) => urls.some((url) => hostOf(url) === destination.id));
    case 'person':
      // People choose their own display names, so only the id identifies one.
      return hasWord(text, destination.id);
    case 'channel':
      return hasWord(text, destination.id) || hasWord(text, destination.name);
    case 'folder':
      return hasWord(text, destination.name);
  }
}

export function hasWord(text: string, word: string): boolean {
  return word !== '' && new RegExp(`(?<!${WORD})${RegExp.escape(word)}(?!${WORD})`, 'iu').test(text);
}

/**
 * Where a destination came from, as words that complete "traced from …", or undefined when only a stranger's text can
 * have given it. `more` are the traces that the call's plan and the live grants add.
 */
export function traceOf(
  destination: Destination,
  reading: Reading,
  more: readonly Trace[],
  inReplyTo?: string,
): string | undefined {
  const stated = reading.trusted.find(({ text }) => names(text, destination));
  if (stated) return stated.from;
  if (destination.kind === 'site' && names(reading.dictated, destination)) return 'your request';
  const sites = reading.links.map(
    ({ url, from }): Trace => ({
      kind: 'site',
      id: hostOf(url),
      from: from === 'search' ? 'a web search' : "a record's link",
    }),
  );
  return [...reading.traces, ...sites, ...more].find(
    (trace) =>
      destinationKey(trace) === destinationKey(destination) &&
      (trace.onlyInReplyTo === undefined || trace.onlyInReplyTo === inReplyTo),
  )?.from;
}
