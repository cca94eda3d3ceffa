import { stringify } from 'csv-stringify/sync';
import { Hono } from 'hono';
import { z } from 'zod';
import { type AuditFilter, type AuditRow, AuditTrail } from '../../bot/audit-trail.js';
import { DAY } from '../../store/clock.js';
import { download } from '../download.js';
import { Id, queryOf, withQuery } from '../input.js';
import type { Env, Section, Visit } from '../site.js';
import { page } from '../ui/layout.js';
import { Choice, Empty } from '../ui/parts.js';
import { AuditTable, CHART_DAYS, VERDICTS, VerdictChart } from '../ui/verdicts.js';
import { showRun } from './run.js';

const PAGE_SIZE = 50;
const EXPORT_BATCH = 1_000;
const ICON = 'M5 20V11M12 20V4M19 20v-6';
const SUBJECTS = [
  'answer',
  'flag',
  'grant',
  'job',
  'mail',
  'mailbox',
  'memory',
  'person',
  'report mode',
  'shell rule',
  'sign-in',
  'sites',
  'token',
  'tool',
  'triage',
  'turn',
  'unknown tool',
];
const COLUMNS = ['time', 'person', 'run', 'subject', 'verdict', 'rule', 'reason', 'detail'];

const Query = z.object({
  verdict: z.enum(['allowed', 'held', 'refused', 'reported']).optional(),
  subject: z
    .string()
    .regex(/^[\w .-]{1,80}$/)
    .optional(),
  person: Id.optional(),
  days: z.coerce.number().int().min(1).max(3_650).optional(),
  before: z.coerce.number().int().min(1).optional(),
});

function filterOf(visit: Visit): AuditFilter {
  const { verdict, subject, person, days, before } = queryOf(visit, Query);
  return {
    verdicts: verdict && VERDICTS[verdict].verdicts,
    subject,
    personId: person,
    since: days && visit.var.core.clock() - days * DAY,
    before,
  };
}

async function* csvOf(trail: AuditTrail, filter: AuditFilter): AsyncGenerator<string> {
  const cells = (row: AuditRow): unknown[] => [
    new Date(row.at).toISOString(),
    row.person,
    row.runId,
    row.subject,
    row.verdict,
    row.rule,
    row.reason,
    row.detail,
  ];
  // People choose their own names. A cell that starts like a formula is marked as text, or a spreadsheet would run it.
  const options = { escape_formulas: true, quoted_string: true, record_delimiter: 'windows' } as const;
  yield stringify([COLUMNS], { ...options, bom: true });
  let rows = await trail.rows({ ...filter, before: undefined }, EXPORT_BATCH);
  while (rows.length > 0) {
    yield stringify(rows.map(cells), options);
    await new Promise(setImmediate);
    rows = await trail.rows({ ...filter, before: rows.at(-1)?.seq }, EXPORT_BATCH);
  }
}

const routes = new Hono<Env>()
  .get('/', async (visit) => {
    const { core, person } = visit.var;
    const filter = filterOf(visit);
    const trail = await AuditTrail.for(core, person);
    const rows = await trail.rows(filter, PAGE_SIZE + 1);
    const chosen = visit.req.query();
    const isAdmin = person.role === 'admin';
    const people = isAdmin ? await core.people.all() : [];
    const lead = isAdmin
      ? 'Every decision, with its reason, from the conversations that you may read.'
      : 'Every decision on your requests, with its reason.';
    const aside = (
      <a class="button" href={withQuery(visit, { before: undefined }, '/audit/export.csv')}>
        Export as CSV
      </a>
    );
    return page(
      visit,
      { title: 'Audit', lead, aside },
      <>
        <VerdictChart counts={await trail.verdictsByDay(filter, CHART_DAYS)} now={core.clock()} />
        <form class="filters" method="get" action="/audit">
          <Choice
            label="Verdict"
            name="verdict"
            chosen={chosen.verdict}
            options={{
              '': 'Any',
              ...Object.fromEntries(Object.entries(VERDICTS).map(([name, { words }]) => [name, words])),
            }}
          />
          <Choice
            label="What"
            name="subject"
            chosen={chosen.subject}
            options={{
              '': 'Anything',
              ...Object.fromEntries([...core.tools.names(), ...SUBJECTS].map((name) => [name, name])),
            }}
          />
          {isAdmin && (
            <Choice
              label="Who"
              name="person"
              chosen={chosen.person}
              options={{ '': 'Anybody', ...Object.fromEntries(people.map(({ id, name }) => [id, name])) }}
            />
          )}
          <Choice
            label="When"
            name="days"
            chosen={chosen.days}
            options={{ 1: 'Last 24 hours', 7: 'Last 7 days', 30: 'Last 30 days', '': 'Any time' }}
          />
          <button type="submit">Filter</button>
        </form>
        {rows.length === 0 ? (
          <Empty icon={ICON} title="No entries">
            Each answer, tool call and click is recorded here. Widen the filter, or{' '}
            <a href="/chat">ask Sayso something</a>.
          </Empty>
        ) : (
          <AuditTable rows={rows.slice(0, PAGE_SIZE)} now={core.clock()} />
        )}
        {(filter.before || rows.length > PAGE_SIZE) && (
          <nav class="pager" aria-label="Pages">
            {filter.before && <a href={withQuery(visit, { before: undefined })}>Newest</a>}
            {rows.length > PAGE_SIZE && <a href={withQuery(visit, { before: rows[PAGE_SIZE - 1]?.seq })}>Older</a>}
          </nav>
        )}
      </>,
    );
  })
  .get('/export.csv', async (visit) => {
    const csv = csvOf(await AuditTrail.for(visit.var.core, visit.var.person), filterOf(visit));
    return download(visit, 'sayso-audit.csv', 'text/csv', csv);
  })
  .get('/runs/:id', showRun);

export const audit: Section = { path: '/audit', label: 'Audit', icon: ICON, routes };
