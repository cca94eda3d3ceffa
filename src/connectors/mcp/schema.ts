import { z } from 'zod';

const MAX_DEPTH = 8;
const MAX_ARGUMENTS = 300;

const Branches = z.array(z.unknown()).catch([]);
const Node = z.looseObject({
  properties: z.record(z.string(), z.unknown()).optional().catch(undefined),
  required: z.array(z.string()).optional().catch(undefined),
});
/** A tool's arguments, in JSON Schema. */
export type Schema = z.infer<typeof Node>;

/** Providers refuse a whole request for one schema that begins with a choice, so the choices' arguments are listed together. */
export function asOneObject(root: unknown): Schema {
  const { anyOf: _any, oneOf: _one, allOf: _all, $ref: _ref, ...own } = Node.parse(root);
  const properties = [...fieldsOf([root], root)].map(([name, [first, ...more]]) => [
    name,
    more.length > 0 ? { anyOf: [first, ...more] } : first,
  ]);
  return { ...own, type: 'object', properties: Object.fromEntries(properties) };
}

/** The path of each argument, down to those that list no fields of their own. */
export function argumentsOf(root: Schema): string[] {
  const paths = new Set<string>();
  let visits = 0;
  const walk = (schemas: readonly unknown[], above: readonly string[]): void => {
    const fields = above.length < MAX_DEPTH && visits++ < MAX_ARGUMENTS ? fieldsOf(schemas, root) : new Map();
    if (fields.size === 0 && above.length > 0) paths.add(above.join('.'));
    for (const [name, inner] of fields) walk(inner, [...above, name]);
  };
  walk([root], []);
  return [...paths];
}

/** Whether the arguments have a key that the schema does not list. An object for which none is listed may have any. */
export function hasUnlisted(args: unknown, root: Schema): boolean {
  const walk = (value: unknown, schemas: readonly unknown[]): boolean => {
    if (Array.isArray(value)) return value.some((item) => walk(item, schemas));
    if (typeof value !== 'object' || value === null) return false;
    const fields = fieldsOf(schemas, root);
    if (fields.size === 0 && value !== args) return false;
    return Object.entries(value).some(([key, inner]) => !fields.has(key) || walk(inner, fields.get(key) ?? []));
  };
  return walk(args, [root]);
}

/** The fields that these schemas list: themselves, in a list's items, in any of their choices, or by reference. */
function fieldsOf(schemas: readonly unknown[], root: unknown): Map<string, unknown[]> {
  const fields = new Map<string, unknown[]>();
  const seen = new Set(schemas);
  for (const schema of seen) {
    const node = Node.safeParse(schema).data;
    if (!node) continue;
    for (const [name, inner] of Object.entries(node.properties ?? {}))
      fields.set(name, [...(fields.get(name) ?? []), inner]);
    const branches = [node.anyOf, node.oneOf, node.allOf, node.prefixItems, [node.items].flat()].flatMap((list) =>
      Branches.parse(list),
    );
    for (const next of [...branches, referredTo(node.$ref, root)]) seen.add(next);
  }
  return fields;
}

function referredTo(ref: unknown, root: unknown): unknown {
  if (typeof ref !== 'string' || !ref.startsWith('#')) return undefined;
  const keys = ref
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.reduce((node, key) => Reflect.get(Object(node), key), root);
}
