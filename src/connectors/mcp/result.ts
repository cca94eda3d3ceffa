import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Person } from '../../bot/people.js';
import type { Incoming } from '../../guard/content.js';
import type { Trace } from '../../guard/destination.js';
import { webUrl } from '../../guard/find-links.js';
import { jsonIn } from '../../guard/json.js';
import type { Scope } from '../../guard/label.js';
import { partScope } from '../../guard/label.js';
import { findSigns } from '../../guard/signs.js';
import type { Catalogued } from './catalog.js';
import { UNCLASSIFIED, valuesAt } from './classification.js';
import { addressIn, placeId } from './plan.js';

const MAX_IDENTIFIERS = 500;

/** Who may read what a tool gives this person. */
export function scopeOf({ server, classification }: Catalogued, person: Person): Scope {
  const { readers } = classification ?? UNCLASSIFIED;
  return readers === 'asker' ? partScope(person.id, `mcp_${server}`) : readers;
}

/** A result, labelled as an admin has classified its tool. */
export function contentOf(
  entry: Catalogued,
  person: Person,
  { content, structuredContent, isError }: CallToolResult,
): Incoming {
  const { server, classification, isOwn } = entry;
  const texts = content.map(textOf);
  const hasText = content.some(({ type }) => type === 'text');
  const text =
    [...(structuredContent !== undefined && !hasText ? [JSON.stringify(structuredContent)] : []), ...texts].join(
      '\n\n',
    ) || 'It gave nothing back.';
  const paths = isError ? [] : (classification?.identifiers ?? []);
  const data = paths.length > 0 ? (structuredContent ?? texts.map(jsonIn)) : undefined;
  const named = paths
    .flatMap((path) => valuesAt(data, path).found)
    .flatMap((value) => (typeof value === 'string' || typeof value === 'number' ? [String(value)] : []))
    .slice(0, MAX_IDENTIFIERS);
  const from = `a record in ${server}`;
  // Even the team's own server can repeat a stranger, so an error or a flagged text marks the run all the same.
  const isTeams = isOwn && classification && !isError && findSigns(text).length === 0;
  return {
    text,
    title: isError ? 'tool error' : `result of ${entry.name}`,
    label: {
      origin: isTeams ? 'team' : 'outside',
      system: server,
      author: { name: server },
      scopes: [scopeOf(entry, person)],
    },
    traces: named.flatMap((value): Trace[] => {
      const address = addressIn(value);
      return [
        { kind: 'channel', id: placeId(server, value), from },
        ...(address ? [{ kind: 'address', id: address, from } as const] : []),
      ];
    }),
    links: named.flatMap((value) => (webUrl(value) ? [{ url: value, from: 'record' } as const] : [])),
  };
}

function textOf(block: CallToolResult['content'][number]): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `[It also gave ${{ image: 'an image', audio: 'a recording', resource: 'a file' }[block.type]}, which I cannot read.]`;
}
