import { createRoute } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Person } from '../../bot/people.js';
import { isWithin, personScope } from '../../guard/label.js';
import { JOB_CHANGES } from '../../jobs/changes.js';
import type { Job } from '../../jobs/job.js';
import { jobsOf } from '../../jobs/job.js';
import { JobForm } from '../../jobs/proposal.js';
import { runsOf } from '../../jobs/record.js';
import { Id } from '../input.js';
import { answerOf, Progress } from './progress.js';
import type { ApiEnv } from './shapes.js';
import { answer, apiRoutes, json, PROBLEMS, Time, throughGate, timeOf } from './shapes.js';

const RUNS_SHOWN = 20;

const Listed = z
  .object({
    id: z.string(),
    name: z.string(),
    kind: z.enum(['digest', 'watch', 'task', 'reminder']),
    instructions: z.string(),
    schedule: z.string(),
    zone: z.string(),
    sources: z.array(z.string()),
    deliverTo: z.string(),
    paused: z.boolean(),
    nextAt: Time.nullable(),
  })
  .meta({ id: 'Job' });
const Ran = z.object({
  id: z.string(),
  startedAt: Time,
  state: z.enum(['running', 'done', 'failed']),
  delivery: z.enum(['none', 'waiting', 'delivered', 'failed']),
  report: Progress.shape.answers.element
    .nullable()
    .meta({ description: "Null where it drew on more than the token's scopes." }),
});
const Asked = z.object({ state: z.enum(['held', 'done']), message: z.string() }).meta({ id: 'Call' });
const ASKED = {
  200: answer('The same call has just been approved, and is done', Asked),
  202: answer("It waits for a click on its person's card", Asked),
  ...PROBLEMS,
};
const params = z.object({ id: Id });
const description = 'Needs the scope `private`.';

const list = createRoute({
  method: 'get',
  path: '/jobs',
  operationId: 'listJobs',
  summary: "The person's jobs",
  description,
  responses: { 200: answer('The jobs', z.array(Listed)), ...PROBLEMS },
});
const show = createRoute({
  method: 'get',
  path: '/jobs/{id}',
  operationId: 'getJob',
  summary: 'A job, with its latest runs',
  description,
  request: { params },
  responses: { 200: answer('The job', Listed.extend({ runs: z.array(Ran) })), ...PROBLEMS },
});
const make = createRoute({
  method: 'post',
  path: '/jobs',
  operationId: 'createJob',
  summary: 'Ask for a new job, or for an edit',
  description,
  request: {
    body: json(
      'A new job needs `name` and `schedule`, and `sources` or `instructions`. An edit needs `replaces`.',
      JobForm.strict(),
    ),
  },
  responses: ASKED,
});
const change = createRoute({
  method: 'post',
  path: '/jobs/{id}/{action}',
  operationId: 'changeJob',
  summary: 'Ask to pause, resume, run, try or delete a job',
  description,
  request: { params: params.extend({ action: z.enum(JOB_CHANGES) }) },
  responses: ASKED,
});

function ownerOf({ var: { caller } }: Context<ApiEnv>): Person {
  if (isWithin(personScope(caller.person.id), caller.token.reach)) return caller.person;
  throw new HTTPException(403, { message: 'Jobs are private to their owner. Use a token with the scope `private`.' });
}

async function ownJob(visit: Context<ApiEnv>, id: string): Promise<Job> {
  const job = (await jobsOf(visit.var.core.store.db, ownerOf(visit))).find((one) => one.id === id);
  if (!job) throw new HTTPException(404, { message: 'You have no job with that id.' });
  return job;
}

function listed(job: Job): z.infer<typeof Listed> {
  const { id, name, kind, instructions, schedule, zone, sources, outlet, paused, nextAt } = job;
  const places = { sources: sources.map((source) => source.name), deliverTo: outlet.typed };
  return {
    id,
    name,
    kind,
    instructions,
    schedule,
    zone,
    ...places,
    paused: paused !== undefined,
    nextAt: nextAt ? timeOf(nextAt) : null,
  };
}

async function ask(visit: Context<ApiEnv>, tool: string, args: object) {
  ownerOf(visit);
  const { state, message } = await throughGate(visit, tool, args);
  return state === 'held' ? visit.json({ state, message }, 202) : visit.json({ state: 'done' as const, message }, 200);
}

export const jobRoutes = apiRoutes()
  .openapi(list, async (visit) => visit.json((await jobsOf(visit.var.core.store.db, ownerOf(visit))).map(listed), 200))
  .openapi(show, async (visit) => {
    const job = await ownJob(visit, visit.req.valid('param').id);
    const runs = (await runsOf(visit.var.core, ownerOf(visit), job, RUNS_SHOWN)).map(
      ({ id, started_at, state, delivery, message }) => ({
        id,
        startedAt: timeOf(started_at),
        state,
        delivery,
        report: message ? answerOf(message) : null,
      }),
    );
    return visit.json({ ...listed(job), runs }, 200);
  })
  .openapi(make, (visit) => ask(visit, 'job_create', visit.req.valid('json')))
  .openapi(change, async (visit) => {
    const { id, action } = visit.req.valid('param');
    return ask(visit, 'job_change', { job: (await ownJob(visit, id)).id, action });
  });
