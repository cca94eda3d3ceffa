import { createRoute } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { Id } from '../input.js';
import { Progress } from './progress.js';
import { Question } from './requests.js';
import { answer, apiRoutes, json, PROBLEMS } from './shapes.js';

const MAX_WAIT = 300;

const waiting = (seconds: number) =>
  z.object({
    wait: z.coerce
      .number()
      .min(0)
      .max(MAX_WAIT)
      .default(seconds)
      .meta({ description: 'How many seconds to wait while it is working.' }),
  });
const Run = Progress.meta({ id: 'Run' });

const make = createRoute({
  method: 'post',
  path: '/runs',
  operationId: 'createRun',
  summary: 'Ask Sayso',
  request: {
    query: waiting(60),
    headers: z.object({
      'idempotency-key': z
        .string()
        .regex(/^[!-~]{1,200}$/)
        .optional()
        .meta({ description: 'A repeat with the same key gives the first run. Another request with it gets 422.' }),
    }),
    body: json('The request', Question),
  },
  responses: { 200: answer('It has an answer', Run), 202: answer('It is still working', Run), ...PROBLEMS },
});

const show = createRoute({
  method: 'get',
  path: '/runs/{id}',
  operationId: 'getRun',
  summary: 'How a run of this token stands',
  request: { params: z.object({ id: Id }), query: waiting(0) },
  responses: { 200: answer('The run', Run), ...PROBLEMS },
});

function found(progress: Progress | undefined): Progress {
  if (!progress) throw new HTTPException(404, { message: 'This token has made no such request.' });
  return progress;
}

export const runRoutes = apiRoutes()
  .openapi(make, async (visit) => {
    const { site, caller } = visit.var;
    const id = await site.requests.make(
      caller,
      'api',
      visit.req.valid('json'),
      visit.req.valid('header')['idempotency-key'],
    );
    const run = found(await site.requests.progress(caller, id, visit.req.valid('query').wait, visit.req.raw.signal));
    return visit.json(run, run.state === 'working' ? 202 : 200);
  })
  .openapi(show, async (visit) => {
    const { site, caller } = visit.var;
    const { id } = visit.req.valid('param');
    return visit.json(
      found(await site.requests.progress(caller, id, visit.req.valid('query').wait, visit.req.raw.signal)),
      200,
    );
  });
