import { z } from 'zod';
import type { Roster } from '../../bot/directory.js';
import type { Destination } from '../../guard/destination.js';
import { Fault } from '../../guard/fault.js';
import { findLinks, hostOf, pageAt, webUrl } from '../../guard/find-links.js';
import type { Plan } from '../../guard/plan.js';
import { fetchPlan, UNDECLARED } from '../../guard/plan.js';
import type { Catalogued } from './catalog.js';
import { type Classification, valuesAt } from './classification.js';

const ADDRESS = z.email();

/** A place's id holds its server, so that a name from one server traces nothing on another. */
export function placeId(server: string, name: string): string {
  return `${server}:${name}`;
}

export function addressIn(text: string): string | undefined {
  return ADDRESS.safeParse(text.trim().toLowerCase()).data;
}

/** What a call would do, by its classification alone. */
export function planOf({ server, classification }: Catalogued, args: Readonly<Record<string, unknown>>): Plan {
  if (!classification)
    return {
      ...UNDECLARED,
      remarks: [
        `It goes to ${server}. No admin has classified this tool, so I cannot say what it does or who receives it.`,
      ],
    };
  const { effect, destinations } = classification;
  const remarks = [`It goes to ${server}.`];
  if (effect === 'read') return { effect, destinations: [] };
  if (effect === 'lookup') return { ...lookupOf(args), remarks };
  return {
    effect,
    remarks,
    destinations: Object.entries(destinations).flatMap(([field, kind]) =>
      Object.values(valuesAt(args, field))
        .flat()
        .map((value) => ({ ...destinationOf(server, kind, value, field), field })),
    ),
  };
}

/** A URL alone is a fetch. With anything beside it, all of the arguments are a query. */
function lookupOf(args: Readonly<Record<string, unknown>>): Plan {
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const [[field, value] = ['', '']] = given;
  const url = given.length === 1 && typeof value === 'string' ? webUrl(value) : undefined;
  // The server gets the fragment too, so such a URL is more than the page that it names.
  if (url && url === pageAt(url) && [value, `${value}/`].includes(url)) return fetchPlan(url, field);
  const query = given.map(([, one]) => (typeof one === 'string' ? one : JSON.stringify(one))).join(' ');
  const isWholeValue = (host: string): boolean => given.some(([, one]) => [one].flat().includes(host));
  const pages = findLinks(query).flatMap(({ urls: [page], bare, host }) =>
    page && (!bare || isWholeValue(host)) ? [page] : [],
  );
  const destinations = pages.flatMap((page) => fetchPlan(page, 'arguments').destinations);
  return { effect: 'read', destinations, lookup: { kind: 'search', query, pages } };
}

function destinationOf(
  server: string,
  kind: Classification['destinations'][string],
  value: unknown,
  field: string,
): Destination {
  if (typeof value !== 'string' && typeof value !== 'number')
    throw new Fault(`\`${field}\` must be a text or a number, or a list of those.`);
  const text = String(value);
  if (kind === 'address') {
    const address = addressIn(text);
    if (!address) throw new Fault(`Each value of \`${field}\` must be one plain mail address.`);
    return { kind, system: 'mail', id: address, name: address };
  }
  if (kind === 'site') {
    const host = hostOf(webUrl(text) ?? '');
    // Parsers disagree on where the host ends in a URL with a backslash or a user in it.
    if (!host || /^[^?#]*[\\@\s]/.test(text))
      throw new Fault(`Each value of \`${field}\` must be a plain http or https URL.`);
    return { kind, system: 'web', id: host, name: host };
  }
  return { kind: 'channel', system: kind === 'inside' ? INSIDE : 'mcp', id: placeId(server, text), name: text };
}

const INSIDE = 'mcp-inside';

/** Who is at a place on a server is not known, unless an admin has said that only members can be. */
export const mcpRoster: Roster = {
  audienceAt: async ({ system }) => (system === INSIDE ? { open: true, readers: [] } : undefined),
  holdersOf: async () => undefined,
  nameOf: async () => undefined,
};
