import { z } from 'zod';
import type { Person } from '../../bot/people.js';
import { Fault } from '../../guard/fault.js';
import type { Definition } from './definition.js';
import { argumentsOf } from './schema.js';

const Path = z.string().min(1).max(200);

/** An admin's word on a tool. Nothing that its server says of it enters here. */
export const Classification = z.object({
  /** A `lookup` reads, and passes its arguments on to others, as a search engine or a fetcher does. */
  effect: z.enum(['read', 'lookup', 'write', 'irreversible']),
  /** By the path of each argument that decides who receives something. Only members can see a place that is `inside`. */
  destinations: z.record(Path, z.enum(['address', 'site', 'place', 'inside'])),
  /** The paths of the arguments that name a file. */
  files: z.array(Path).max(50),
  /** The argument that holds text for people to read. */
  text: Path.optional(),
  /** The paths of the result's fields that identify somebody, or link to a record. */
  identifiers: z.array(Path).max(50),
  users: z.union([z.enum(['nobody', 'admins', 'members']), z.array(z.string()).max(1_000)]),
  readers: z.enum(['asker', 'workspace', 'anyone']),
});
export type Classification = z.infer<typeof Classification>;

/** A server works with an admin's credentials, so nobody else gets its tools before an admin has said so. */
export const UNCLASSIFIED: Classification = {
  effect: 'irreversible',
  destinations: {},
  files: [],
  identifiers: [],
  users: 'admins',
  readers: 'asker',
};

export function mayUse({ users }: Classification, { id, role }: Person): boolean {
  return typeof users === 'string'
    ? users === 'members' || (users === 'admins' && role === 'admin')
    : users.includes(id);
}

/** Throws for a classification that would leave a way out unguarded. */
export function checkClassification(
  { effect, destinations, files, text, users }: Classification,
  definition: Definition,
): void {
  if (users.length === 0) throw new Fault('Tick at least one person, or choose “Nobody”.');
  const named = [...Object.keys(destinations), ...(text ? [text] : [])];
  const known = argumentsOf(definition.schema);
  if ([...named, ...files].some((path) => !known.includes(path))) throw new Fault('The tool has no such argument.');
  if (text && !Object.hasOwn(definition.schema.properties ?? {}, text))
    throw new Fault('Only an argument at the top level can be the text for people.');
  if (named.length > 0 && (effect === 'read' || effect === 'lookup'))
    throw new Fault(
      'A tool that only reads has no destination and no text for people. Leave its arguments as they are, or make it a write.',
    );
}

/**
 * The values at a path such as `issues.assignee.email`. A list stands for each of its items. A name may hold dots of its own,
 * so every way of reading the path counts. `short` holds what stands where the path should go on.
 */
export function valuesAt(data: unknown, path: string): { found: unknown[]; short: unknown[] } {
  const [found, short]: [unknown[], unknown[]] = [[], []];
  const walk = (value: unknown, rest?: string): void => {
    if (value === undefined || value === null || value === '') return;
    if (Array.isArray(value)) for (const item of value) walk(item, rest);
    else if (rest === undefined) found.push(value);
    else if (typeof value !== 'object') short.push(value);
    else
      for (const [key, inner] of Object.entries(value)) {
        if (key === rest) walk(inner);
        else if (rest.startsWith(`${key}.`)) walk(inner, rest.slice(key.length + 1));
      }
  };
  walk(data, path);
  return { found, short };
}
