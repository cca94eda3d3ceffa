import { hash } from 'node:crypto';
import type { Tool as Listed } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { admit } from '../../guard/content.js';
import { unknownLabel } from '../../guard/label.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Sign } from '../../guard/signs.js';

const MAX_NAME = 64;
const MAX_DESCRIPTION = 4_000;
const MAX_SCHEMA = 40_000;
const MAX_PATH_DEPTH = 3;

const Schema = z.looseObject({
  description: z.string().optional().catch(undefined),
  properties: z.record(z.string(), z.unknown()).optional().catch(undefined),
  required: z.array(z.string()).optional().catch(undefined),
});
type Schema = z.infer<typeof Schema>;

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
  // Providers refuse a whole request for one schema that begins with a choice.
  const { anyOf: _any, oneOf: _one, allOf: _all, ...schema } = inputSchema;
  const cleaned: unknown = JSON.parse(JSON.stringify(isTooLarge ? {} : schema), (_, value) => {
    if (typeof value === 'string') return clean(value);
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isObject ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [clean(key), inner])) : value;
  });
  return {
    ownName: name,
    description: clean(description).slice(0, MAX_DESCRIPTION).toWellFormed(),
    schema: { properties: {}, ...Schema.parse(cleaned), type: 'object' },
    signs: [...signs],
    hints: Object.entries(annotations ?? {}).flatMap(([hint, value]) => (value === true ? [hint] : [])),
    problem: isTooLarge ? `Its schema is over ${MAX_SCHEMA.toLocaleString('en')} characters.` : undefined,
  };
}

/** Each argument, and those inside it, by its path. */
export function argumentsOf(
  { schema }: Pick<Definition, 'schema'>,
  above: readonly string[] = [],
): { path: string; about?: string }[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, value]) => {
    const own = Schema.safeParse(value).data ?? {};
    const path = [...above, name];
    const inner =
      path.length < MAX_PATH_DEPTH ? argumentsOf({ schema: Schema.safeParse(own.items).data ?? own }, path) : [];
    return inner.length > 0 ? inner : [{ path: path.join('.'), about: own.description }];
  });
}

/** Whether a value has a key that its schema does not list. An object for which none is listed may have any. */
export function hasUnlisted(value: unknown, schema: unknown, isTop = true): boolean {
  const { properties = {}, items } = Schema.safeParse(schema).data ?? {};
  if (Array.isArray(value)) return value.some((item) => hasUnlisted(item, items ?? schema, false));
  if (typeof value !== 'object' || value === null || (!isTop && Object.keys(properties).length === 0)) return false;
  return Object.entries(value).some(
    ([key, inner]) => !Object.hasOwn(properties, key) || hasUnlisted(inner, properties[key], false),
  );
}
