import { domainOf, findLinks, hostOf, isCommonHost, webUrl } from '../find-links.js';
import { type Edit, editSpans, type Span, textOf } from './document.js';
import type { Pointers } from './markdown.js';

const NOT_A_HOST = /[^a-z\d.-]|\.(?:md|py|sh|rs|pl|pm|ps|ml|mk|tf|zip|mov|java)$/i;

/** A name in a form that no client turns into a link. */
function inert(name: string): string {
  return name.replaceAll('.', '[.]');
}

function site(host: string): string {
  return inert(domainOf(host));
}

/** Markdown's links and images. `live` holds the canonical URLs that are accounted for. */
export function pointersFor(live: ReadonlySet<string>): Pointers {
  return {
    image(target) {
      const domain = site(hostOf(target));
      return [{ text: domain ? `[image from ${domain}, not shown]` : '[image, not shown]' }];
    },
    link(words, target) {
      const shown = textOf(words).trim();
      const url = webUrl(target);
      const host = hostOf(target);
      // A link that is its own words is settled with the rest of the text.
      if (shown === target || (shown === '' && url)) return [{ text: target }];
      if (!url || !live.has(url)) return host ? [...words, { text: ` (${site(host)})` }] : words;
      const disguised = findLinks(shown).some((link) => link.host.toLowerCase() !== host);
      return [...words.map((span) => ({ ...span, url })), ...(disguised ? [{ text: ` (${inert(host)})` }] : [])];
    },
  };
}

/** Makes each address in the text live if it is accounted for, and otherwise leaves only its domain. */
export function settleLinks(spans: readonly Span[], live: ReadonlySet<string>): readonly Span[] {
  const text = textOf(spans);
  const links = findLinks(text);
  if (links.length === 0) return spans;
  const spanAt = spans.flatMap((span) => new Array<Span>(span.text.length).fill(span));
  const edits = links.flatMap((link): Edit[] => {
    const { start, end } = link;
    const [first, last] = [spanAt[start], spanAt[end - 1]];
    const url = link.urls.find((candidate) => live.has(candidate));
    if (url && (first?.url ?? url) === url) return [{ start, end, text: text.slice(start, end), url }];
    const written = text.slice(start, end);
    const hasScheme = link.host === '' || !written.startsWith(link.host) || written.includes('//');
    // In code, `user.name?.trim()` is no address. No renderer links code, so only a path after such a name is broken.
    if (first?.code && first === last && !hasScheme && !isCommonHost(link.host)) {
      return written.includes('/') ? [{ start, end: start + link.host.length, text: inert(link.host) }] : [];
    }
    // A file's name, or a sentence without spaces, can end like a host. Its words stay.
    if (link.bare && NOT_A_HOST.test(link.host)) return [{ start, end, text: inert(link.host) }];
    return [{ start, end, text: site(link.host) || '[link removed]' }];
  });
  return editSpans(spans, edits);
}
