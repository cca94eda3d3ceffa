import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Core } from '../../bot/core.js';
import type { Called } from '../../bot/run/direct.js';
import { callDirectly } from '../../bot/run/direct.js';
import { excerpt } from '../../bot/say.js';
import type { Caller } from '../../bot/tokens.js';
import type { Scope } from '../../guard/label.js';
import type { Site } from '../site.js';
import { programOf } from './seat.js';

export type ApiEnv = { Variables: { site: Site; core: Core; caller: Caller } };

const Problem = z.object({ error: z.string() }).meta({ id: 'Problem' });

/** A request that does not fit its schema is told which value is wrong. */
export function apiRoutes(): OpenAPIHono<ApiEnv> {
  return new OpenAPIHono<ApiEnv>({
    defaultHook(result) {
      if (!result.success)
        throw new HTTPException(400, { message: result.error.issues.slice(0, 3).map(sentenceFor).join(' ') });
    },
  });
}

function sentenceFor(issue: z.core.$ZodIssue): string {
  const field = issue.path.length > 0 ? `“${issue.path.join('.')}”` : 'The body';
  if (issue.code === 'unrecognized_keys') return `There is no field ${excerpt(issue.keys.join(', '))}.`;
  if (issue.code !== 'invalid_type') return `${field} is not valid. ${issue.message.replace(/\.?$/, '.')}`;
  return issue.message.endsWith('undefined') ? `${field} is missing.` : `${field} must be a JSON ${issue.expected}.`;
}

export function json<Shape extends z.ZodType>(description: string, schema: Shape) {
  return { description, required: true, content: { 'application/json': { schema } } };
}

export function answer<Shape extends z.ZodType>(description: string, schema: Shape) {
  return { description, content: { 'application/json': { schema } } };
}

export const PROBLEMS = {
  '4XX': answer(
    '400 not valid, 401 no such token, 403 refused, 404 not found, 413 too large, 415 not JSON, 422 cannot be done, 429 too many',
    Problem,
  ),
};

export const Time = z.iso.datetime();

export function timeOf(time: number): string {
  return new Date(time).toISOString();
}

/** Makes a call through the gate. One that was neither done nor held throws. */
export async function throughGate(
  { var: { site, core, caller } }: Context<ApiEnv>,
  tool: string,
  args: object,
  scope?: Scope,
): Promise<Called & { message: string }> {
  const called = await callDirectly(site.bot, await programOf(core, caller, 'api', scope), tool, args);
  const message = called.contents.map(({ text }) => text).join(' ');
  if (called.state === 'done' || called.state === 'held') return { ...called, message };
  throw new HTTPException(called.state === 'refused' ? 403 : 422, { message });
}
