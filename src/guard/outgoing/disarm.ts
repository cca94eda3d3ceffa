import { editSpans, type Span, textOf } from './document.js';
import { settleLinks } from './links.js';

const GROUPS = '(?:channel|here|everyone|subteam|group)\\b';
// `me@here.com` is an address.
const PING = new RegExp(`<!${GROUPS}[^<>\\n]{0,80}>|<!${GROUPS}|@${GROUPS}(?![.-]\\w)|(?<![a-z\\d])@${GROUPS}`, 'gi');
const MAX_ROUNDS = 6;

/**
 * Takes pings and unaccounted links out of one line. What is left of one can join its neighbours into another, and a
 * renderer may set a link apart from the words around it, so this goes over the whole and its parts until neither changes.
 */
export function disarm(spans: readonly Span[], live: ReadonlySet<string>): readonly Span[] {
  const once = (part: readonly Span[]): readonly Span[] => settleLinks(withoutPings(part), live);
  let line = spans;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const parts = byLink(once(line));
    const next = parts.length > 1 ? parts.flatMap(once) : parts.flat();
    if (textOf(next) === textOf(line)) return next;
    line = next;
  }
  return [{ text: textOf(line).replace(/[.:@<]/g, ' ') }];
}

function withoutPings(spans: readonly Span[]): readonly Span[] {
  const edits = Array.from(textOf(spans).matchAll(PING), ({ 0: ping, index }) => ({
    start: index,
    end: index + ping.length,
    text: `＠${/\w+/.exec(ping)?.[0]}`,
  }));
  return editSpans(spans, edits);
}

function byLink(spans: readonly Span[]): Span[][] {
  const parts: Span[][] = [];
  for (const [index, span] of spans.entries()) {
    if (index === 0 || span.url !== spans[index - 1]?.url) parts.push([]);
    parts.at(-1)?.push(span);
  }
  return parts;
}
