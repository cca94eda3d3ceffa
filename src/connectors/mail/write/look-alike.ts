import { domainOf } from '../../../guard/find-links.js';

/** Among shorter names, one letter's difference is chance. */
const SHORTEST = 5;
const TWINS: readonly (readonly [RegExp, string])[] = [
  [/rn/g, 'm'],
  [/vv/g, 'w'],
  [/0/g, 'o'],
  [/[1i]/g, 'l'],
  [/-/g, ''],
];

/** The known domain that this one could be taken for. */
export function lookAlikeOf(domain: string, known: ReadonlySet<string>): string | undefined {
  const own = domainOf(domain);
  const sites = new Set([...known].map(domainOf));
  if (sites.has(own)) return undefined;
  const name = nameIn(own);
  return [...sites].find((site) => {
    const other = nameIn(site);
    const isDressedUp =
      `.${domain}`.includes(`.${site}.`) || (other.length >= 4 && own.split(/[.-]/).includes(site.split('.')[0] ?? ''));
    return (
      isDressedUp ||
      readsAs(name, other) ||
      (Math.min(name.length, other.length) >= SHORTEST && isOneSlipFrom(name, other))
    );
  });
}

/** The part before the suffix, with letters that look the same made the same. */
function nameIn(site: string): string {
  const plain = (site.split('.')[0] ?? '').normalize('NFKD').replace(/\p{M}/gu, '');
  return TWINS.reduce((name, [shape, twin]) => name.replace(shape, twin), plain);
}

/** A letter of another alphabet may be drawn like any Latin one. */
function readsAs(name: string, other: string): boolean {
  return (
    name.length === other.length &&
    [...name].every((letter, at) => letter === other[at] || (letter > '~' && (other[at] ?? '') <= '~'))
  );
}

/** One letter added, dropped or changed, or two swapped. */
function isOneSlipFrom(first: string, second: string): boolean {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  const [a, b] = [first.slice(same), second.slice(same)];
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || `${a[1]}${a[0]}${a.slice(2)}` === b;
}
