import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { createRoute } from '@hono/zod-openapi';
import type { Context, MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { routePath } from 'hono/route';
import { z } from 'zod';
import { callerWith, NO_SUCH_TOKEN } from '../../bot/tokens.js';
import { Fault } from '../../guard/fault.js';
import { attemptsAt, RateLimit } from '../rate-limit.js';
import { ownHostOnly, securityHeaders, smallBodiesOnly } from '../security.js';
import type { Site } from '../site.js';
import { auditRoutes } from './audit.js';
import { jobRoutes } from './jobs.js';
import { memoryRoutes } from './memory.js';
import { Busy } from './requests.js';
import { runRoutes } from './runs.js';
import type { ApiEnv } from './shapes.js';
import { answer, apiRoutes, PROBLEMS, Time, timeOf } from './shapes.js';

const BASE = '/api/v1';
const NOT_JSON = 'The body is not valid JSON.';

const me = createRoute({
  method: 'get',
  path: `${BASE}/me`,
  operationId: 'getToken',
  summary: 'Whose token this is, and its scopes',
  responses: {
    200: answer(
      'The token',
      z.object({ person: z.string(), name: z.string(), scopes: z.array(z.string()), expiresAt: Time }),
    ),
    ...PROBLEMS,
  },
});

/** The doors for programs: the HTTP API and `/mcp`. They know no cookie, so no other site can act through them. */
export function listenerFor(site: Site): RequestListener {
  const { core } = site.bot;
  const app = apiRoutes();
  app.use(async (visit, next) => {
    visit.set('site', site);
    visit.set('core', core);
    const origin = visit.req.header('origin');
    if (origin && ![new URL(core.pageUrl).origin, new URL(visit.req.url).origin].includes(origin))
      throw new HTTPException(403, { message: "Another site's page may not call Sayso." });
    await next();
  });
  app.use(securityHeaders, ownHostOnly);
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  app.doc31(`${BASE}/openapi.json`, {
    openapi: '3.1.0',
    info: { title: 'Sayso', version: site.version },
    servers: [{ url: core.pageUrl }],
    security: [{ token: [] }],
  });

  // Whatever is added below this line needs a token.
  app.use(requireToken(site), smallBodiesOnly, jsonOnly);
  app.openapi(me, (visit) => {
    const { person, token } = visit.var.caller;
    return visit.json(
      { person: person.name, name: token.name, scopes: [...token.reach], expiresAt: timeOf(token.expiresAt) },
      200,
    );
  });
  for (const routes of [runRoutes, memoryRoutes, jobRoutes, auditRoutes]) app.route(BASE, routes);
  app.all('/mcp', async (visit) => (await import('./mcp-http.js')).serveMcp(visit));
  app.notFound((visit) => visit.json({ error: `There is no such route. ${BASE}/openapi.json lists them.` }, 404));
  app.onError(showProblem);
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}

function requireToken({ bot: { core }, apiPerMinute }: Site): MiddlewareHandler<ApiEnv> {
  const countTry = attemptsAt(core);
  const limit = new RateLimit(
    core.clock,
    apiPerMinute,
    `Your tokens have made over ${apiPerMinute} requests in this minute. Wait, and try again.`,
  );
  return async (visit, next) => {
    const secret = /^Bearer +(\S+)$/i.exec(visit.req.header('authorization') ?? '')?.[1];
    const caller = secret && (await callerWith(core, secret));
    if (!caller) {
      countTry(visit);
      visit.header('www-authenticate', `Bearer realm="Sayso"${secret ? ', error="invalid_token"' : ''}`);
      throw new HTTPException(401, {
        message: secret ? NO_SUCH_TOKEN : 'Send a token, in the header "Authorization: Bearer …".',
      });
    }
    limit.count(visit, caller.person.id);
    visit.set('caller', caller);
    return next();
  };
}

const jsonOnly: MiddlewareHandler<ApiEnv> = async (visit, next) => {
  if (visit.req.method !== 'POST' || (await visit.req.text()) === '') return next();
  if (!/^application\/json\b/i.test(visit.req.header('content-type') ?? ''))
    throw new HTTPException(415, {
      message: 'Send the body as JSON, with the header "Content-Type: application/json".',
    });
  await visit.req.json().catch(() => {
    throw new HTTPException(400, { message: NOT_JSON });
  });
  return next();
};

function showProblem(error: Error, visit: Context<ApiEnv>): Response {
  const { core } = visit.var;
  const status =
    error instanceof HTTPException ? error.status : error instanceof Busy ? 429 : error instanceof Fault ? 422 : 500;
  if (status === 500) core.log.error({ err: error, route: routePath(visit) }, 'A request to the API failed');
  const message =
    status === 500 ? 'That failed. An admin will find the cause in the log.' : core.scrubber.scrub(error.message);
  const code = error.message === NOT_JSON ? -32700 : -32000;
  return visit.json(
    visit.req.path === '/mcp' ? { jsonrpc: '2.0', id: null, error: { code, message } } : { error: message },
    status,
  );
}
