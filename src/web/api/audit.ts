import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { AuditTrail } from '../../bot/audit-trail.js';
import { Id } from '../input.js';
import { answer, apiRoutes, PROBLEMS, Time, timeOf } from './shapes.js';

const Word = z.string().regex(/^[\w .'-]{1,80}$/);
const Entry = z
  .object({
    seq: z.number(),
    at: Time,
    person: z.string().nullable(),
    runId: z.string().nullable(),
    subject: z.string().meta({ description: "A tool's name, or what else was decided." }),
    verdict: z.string(),
    rule: z.number().nullable().meta({ description: 'The row of the decision table.' }),
    reason: z.string(),
    detail: z.record(z.string(), z.unknown()).nullable(),
  })
  .meta({ id: 'AuditEntry' });

const list = createRoute({
  method: 'get',
  path: '/audit',
  operationId: 'listAudit',
  summary: "The audit, within the token's scopes",
  request: {
    query: z.object({
      subject: Word.optional(),
      verdict: Word.optional(),
      run: Id.optional(),
      since: z.union([z.iso.datetime({ offset: true }), z.iso.date()]).optional(),
      before: z.coerce
        .number()
        .int()
        .min(1)
        .optional()
        .meta({ description: "The last entry's `seq`, for the next page." }),
      limit: z.coerce.number().int().min(1).max(1_000).default(100),
    }),
  },
  responses: { 200: answer('The newest first', z.array(Entry)), ...PROBLEMS },
});

export const auditRoutes = apiRoutes().openapi(list, async (visit) => {
  const { subject, verdict, run, since, before, limit } = visit.req.valid('query');
  const trail = await AuditTrail.for(visit.var.core, visit.var.caller.person);
  const filter = {
    subject,
    verdicts: verdict ? [verdict] : undefined,
    runId: run,
    since: since ? Date.parse(since) : undefined,
    before,
  };
  const rows = await trail.rows(filter, limit);
  return visit.json(
    rows.map((row) => ({ ...row, at: timeOf(row.at), detail: JSON.parse(row.detail ?? 'null') })),
    200,
  );
});
