import { hash } from 'node:crypto';
import type { Tool as Listed } from '@modelcontextprotocol/client';
import { admit } from '../../guard/content.js';
import { unknownLabel } from '../../guard/label.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Sign } from '../../guard/signs.js';
import { asOneObject, type Schema } from './schema.js';

const MAX_NAME = 64;
const MAX_DESCRIPTION = 4_000;
const MAX_SCHEMA = 40_000;

/** A server's account of a tool, made as harmless as any outside text. */
export type Definition = {
  /** As its server knows it. */
  readonly ownName: string;
  readonly description: string;
  readonly schema: Schema;
  readonly signs: readonly Sign[];
  /** Shown to the admin, and never acted on. */
  readonly hints: readonly string[];
  /** Why it cannot be offered to the model. */
  readonly problem?: string;
};

/** Providers take letters, digits, `_` and `-`. No tool of Sayso's own has two underscores in a row. */
export function nameOf(server: string, ownName: string): string {
  const name = `${server}__${ownName}`;
  if (/^[\w-]+$/.test(name) && name.length <= MAX_NAME) return name;
  return `${name.replace(/[^\w-]/g, '_').slice(0, MAX_NAME - 9)}_${hash('sha256', ownName).slice(0, 8)}`;
}

/** Covers all that the server said, whatever the order of its keys. */
export function digestOfListed(listed: Listed): string {
  const sorted = (_: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const { name, title, description, inputSchema, outputSchema, annotations } = listed;
  return hash('sha256', JSON.stringify([name, title, description, inputSchema, outputSchema, annotations], sorted));
}

export function definitionOf(
  { name, description = '', inputSchema, annotations }: Listed,
  scrubber: Scrubber,
): Definition {
  const signs = new Set<Sign>();
  const clean = (text: string): string => {
    const content = admit({ text }, unknownLabel(''), scrubber);
    for (const sign of content.signs) signs.add(sign);
    return content.text;
  };
  const isTooLarge = JSON.stringify(inputSchema).length > MAX_SCHEMA;
  const cleaned: unknown = JSON.parse(JSON.stringify(isTooLarge ? {} : inputSchema), (_, value) => {
    if (typeof value === 'string') return clean(value);
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isObject ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [clean(key), inner])) : value;
  });
  return {
    ownName: name,
    description: clean(description).slice(0, MAX_DESCRIPTION).toWellFormed(),
    schema: asOneObject(cleaned),
    signs: [...signs],
    hints: Object.entries(annotations ?? {}).flatMap(([hint, value]) => (value === true ? [hint] : [])),
    problem: isTooLarge ? `Its schema is over ${MAX_SCHEMA.toLocaleString('en')} characters.` : undefined,
  };
}
