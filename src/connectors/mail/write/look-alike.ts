import { getDomain } from 'tldts';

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
  const siteOf = (host: string): string => getDomain(host, { allowPrivateDomains: true }) ?? host;
  const nameOf = (site: string): string => site.slice(0, site.indexOf('.'));
  const own = siteOf(domain);
  const sites = new Set([...known].map(siteOf));
  if (sites.has(own)) return undefined;
  const name = nameOf(own);
  return [...sites].find((site) => {
    const other = nameOf(site);
    const isDressedUp =
      `.${domain}`.includes(`.${site}.`) || (other.length >= SHORTEST - 1 && name.split('-').includes(other));
    const isSlip = Math.min(name.length, other.length) >= SHORTEST && isOneSlipFrom(name, other);
    return isDressedUp || isSlip || readsAs(shapeOf(name), shapeOf(other));
  });
}

/** Letters that look the same are made the same. */
function shapeOf(name: string): string {
  return TWINS.reduce(
    (shape, [letters, twin]) => shape.replace(letters, twin),
    name.normalize('NFKD').replace(/\p{M}/gu, ''),
  );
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
