import { createRoute } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { notesOf } from '../../bot/run/direct.js';
import { Fault } from '../../guard/fault.js';
import { jsonOf } from '../../memory/json.js';
import { MAX_MEMORY_LENGTH } from '../../memory/wording.js';
import { answer, apiRoutes, json, PROBLEMS, Time, throughGate } from './shapes.js';

const Found = z
  .object({
    id: z.string(),
    text: z.string().meta({ description: 'Unless it is trusted, anybody may have written it.' }),
    kind: z.enum(['fact', 'claim', 'quote']),
    standing: z.enum(['trusted', 'unverified', 'held']),
    author: z.string(),
    expiresAt: Time.nullable(),
    source: z.object({ system: z.string(), ref: z.string().nullable(), url: z.string().nullable() }),
  })
  .meta({ id: 'Memory' });

const search = createRoute({
  method: 'get',
  path: '/memory/search',
  operationId: 'searchMemory',
  summary: "Search the memory, within the token's scopes",
  request: {
    query: z.object({
      query: z.string().min(1).max(2_000),
      limit: z.coerce.number().int().min(1).max(100).default(10),
    }),
  },
  responses: { 200: answer('The best first', z.array(Found.extend({ score: z.number() }))), ...PROBLEMS },
});

const save = createRoute({
  method: 'post',
  path: '/memory',
  operationId: 'saveMemory',
  summary: 'Save an unverified claim',
  request: {
    body: json(
      'One statement',
      z.strictObject({
        text: z.string().trim().min(1).max(MAX_MEMORY_LENGTH),
        subject: z.string().max(200).optional(),
        readers: z
          .enum(['me', 'workspace'])
          .default('me')
          .meta({ description: 'Only a token that reads nothing but the workspace can save for it.' }),
      }),
    ),
  },
  responses: {
    201: answer('The claim, or the memory that said this already', Found.extend({ notes: z.array(z.string()) })),
    ...PROBLEMS,
  },
});

export const memoryRoutes = apiRoutes()
  .openapi(search, async (visit) => {
    const { core, caller } = visit.var;
    const { query, limit } = visit.req.valid('query');
    const hits = await core.search.find(query, core.directory.viewer(caller.person), limit);
    return visit.json(
      hits.map(({ memory, score }) => ({ ...jsonOf(memory), author: memory.author, score })),
      200,
    );
  })
  .openapi(save, async (visit) => {
    const { core, caller } = visit.var;
    const { readers, ...args } = visit.req.valid('json');
    // Whatever a program says may come from anything that its token can read.
    if (readers === 'workspace' && caller.token.reach.some((entry) => entry !== 'workspace'))
      throw new HTTPException(403, {
        message: 'This token reads more than the workspace, so what it saves stays private.',
      });
    const { run, message } = await throughGate(
      visit,
      'memory_save',
      args,
      readers === 'workspace' ? readers : undefined,
    );
    const [memory] = run.saved;
    if (!memory) throw new Fault(message);
    return visit.json({ ...jsonOf(memory), author: memory.author, notes: notesOf(core, run) }, 201);
  });
