import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Visit } from './site.js';

export const Id = z.string().regex(/^[\w:-]{1,80}$/);
/** A browser sends the lines of a text box with CRLF. */
export const Text = z.string().transform((text) => text.replaceAll('\r\n', '\n'));
export const PageNumber = z.coerce.number().int().min(1).max(100_000).default(1);
/** A path on this site, and never `//host`. */
export const OwnPath = z.string().regex(/^\/(?![/\\])[!-~]{0,2000}$/);

export async function fieldsOf(visit: Visit): Promise<URLSearchParams> {
  return new URLSearchParams(await visit.req.text());
}

export async function formOf<Shape extends z.ZodType>(visit: Visit, shape: Shape): Promise<z.infer<Shape>> {
  return parse(shape, Object.fromEntries(await fieldsOf(visit)));
}

/** An empty value is one that was not given. */
export function queryOf<Shape extends z.ZodType>(visit: Visit, shape: Shape): z.infer<Shape> {
  return parse(shape, Object.fromEntries(Object.entries(visit.req.query()).filter(([, value]) => value !== '')));
}

export function idOf(visit: Visit): string {
  return parse(z.object({ id: Id }), visit.req.param()).id;
}

export function parse<Shape extends z.ZodType>(shape: Shape, input: unknown): z.infer<Shape> {
  const parsed = shape.safeParse(input);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path[0];
  throw new HTTPException(400, {
    message: `The value for “${String(field ?? 'this request')}” is missing or not valid. Go back, and try again.`,
  });
}

/** The address of this page with some of its query changed. */
export function withQuery(
  visit: Visit,
  changes: Record<string, string | number | undefined>,
  path = visit.req.path,
): string {
  const pairs = Object.entries({ ...visit.req.query(), ...changes }).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}
