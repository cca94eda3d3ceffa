import { parse } from 'tldts';

/** A stretch of text that some client could turn into a link. */
export type FoundLink = {
  readonly start: number;
  readonly end: number;
  /** The web addresses that it may stand for. Empty for other schemes, and for what does not parse. */
  readonly urls: readonly string[];
  /** Empty when it has no host. */
  readonly host: string;
  /** It is a dotted name and nothing more, which in code is most often not an address at all. */
  readonly bare: boolean;
};

// This must find more than any client links, so it is looser than a URL grammar on purpose.
const LABEL = String.raw`(?:[^\s\p{P}<>]|[_-])`;
const REST = String.raw`[^\s<>，。、；：！？（）「」]`;
const SCHEME = String.raw`(?:[a-z][a-z\d+.-]{0,20})?:[/\\]{2}|(?:https?|ftp|mailto|tel|sms|xmpp):(?=${REST})|(?<![\w:/])//(?=[^\s/]{0,250}(?:\.[^\s.]|localhost|\[))`;
const DOTTED = String.raw`(?<!${LABEL})${LABEL}+(?:\.${LABEL}+)+`;
// A plain mail address, standing alone, stays readable: opening it sends nothing.
const MAIL = String.raw`(?<![^\s(<"：，、])[a-z\d](?:[\w.+'-]{0,62}[a-z\d])?@(?:[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.){1,6}[a-z]{2,24}(?=[.,;:!?)>"]{0,3}(?:[\s，。、]|$))`;
const CANDIDATE = new RegExp(
  String.raw`${MAIL}|((?:${SCHEME})${REST}+)|(${DOTTED})(?::\d{1,5})?(?:[/?#]${REST}*)?`,
  'giu',
);
/** Endings that clients link, and that the public suffix list does not give by themselves. */
const UNLISTED_SUFFIX = /^(?:za|an|example|test|invalid|internal|onion)$/;

export function findLinks(text: string): FoundLink[] {
  const found: FoundLink[] = [];
  if (!/[.:/]\S/.test(text)) return found;
  CANDIDATE.lastIndex = 0;
  for (let match = CANDIDATE.exec(text); match; match = CANDIDATE.exec(text)) {
    const [whole, withScheme, dotted] = match;
    const start = match.index;
    if (dotted && !isHost(dotted)) {
      // What looked like this name's path may hold a link of its own.
      CANDIDATE.lastIndex = start + dotted.length;
      continue;
    }
    const written = trimPunctuation(whole);
    const end = start + written.length;
    if (withScheme) {
      const url = webUrl(written);
      const host = hostOf(written.replace(/^:?(?=\/\/)/, 'https:'));
      found.push({ start, end, urls: url ? [url] : [], host, bare: false });
    } else if (dotted) {
      const urls = ['https://', 'http://'].flatMap((scheme) => webUrl(scheme + written) ?? []);
      found.push({ start, end, urls, host: dotted, bare: written === dotted && !/^www\./i.test(dotted) });
    }
  }
  return found;
}

/** The URLs that somebody stated on purpose. `deploy.sh` is a file's name, whoever may own that domain. */
export function statedUrls(text: string): string[] {
  return findLinks(text).flatMap(({ bare, host, urls }) => (bare && !isCommonHost(host) ? [] : urls));
}

export function isCommonHost(host: string): boolean {
  return /^www\.|\.(?:com|net|org)$/.test(host);
}

/** The canonical form of an http or https URL. */
export function webUrl(text: string): string | undefined {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text).href : undefined;
}

/** What a server is asked for: a web URL without its fragment. */
export function pageAt(text: string): string | undefined {
  return webUrl(text)?.replace(/#.*/s, '');
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** The registrable domain: subdomains can carry data out, so they are dropped with the path. */
export function domainOf(host: string): string {
  const ascii = hostOf(`http://${host}`);
  return (
    parse(ascii).domain ??
    ascii
      .split('.')
      .slice(parse(ascii).isIp ? 0 : -2)
      .join('.')
  );
}

function isHost(dotted: string): boolean {
  const name = dotted.toLowerCase();
  if (name.startsWith('www.') || /(?:^|\D)\d{1,3}(?:\.\d{1,3}){3}(?!\d)/.test(name)) return true;
  // Clients end a name where it stops looking like one, so `example.io-x` and `example.io._` are links to them.
  const labels = name.split('.').slice(1);
  const endings = labels.filter((_, index) => !/^[a-z\d]+$/.test(labels[index + 1] ?? ''));
  const suffixes = endings.flatMap((label) =>
    [/^[\w-]+/, /^[a-z]+/, /^\p{L}+/u].flatMap((start) => start.exec(label) ?? []),
  );
  return (
    suffixes.some((suffix) => UNLISTED_SUFFIX.test(suffix) || parse(`a.${suffix}`).isIcann === true) ||
    /\.(?:com|net|org)(?![a-z\d])/.test(name)
  );
}

function trimPunctuation(link: string): string {
  let unopened = link.split(')').length - link.split('(').length;
  let end = link.length;
  for (; end > 0; end--) {
    const char = link.charAt(end - 1);
    if (char === ')' && unopened > 0) unopened--;
    else if (!'.,;:!?\'"`*]}’”…'.includes(char)) break;
  }
  return link.slice(0, end);
}
