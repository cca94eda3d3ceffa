import { Hono } from 'hono';
import { z } from 'zod';
import { waitingFor } from '../../bot/gate/approvals.js';
import { HOLD_HOURS } from '../../bot/gate/calls.js';
import { PageNumber, queryOf, withQuery } from '../input.js';
import type { Env, Section } from '../site.js';
import { HeldCall } from '../ui/held-call.js';
import { page } from '../ui/layout.js';
import { Empty, Pager } from '../ui/parts.js';

const PAGE_SIZE = 20;
const ICON = 'M12 3a9 9 0 100 18 9 9 0 000-18zM8 12.5l2.8 2.8L16 9.5';

const routes = new Hono<Env>().get('/', async (visit) => {
  const { core, person } = visit.var;
  const { page: number } = queryOf(visit, z.object({ page: PageNumber }));
  const waiting = await waitingFor(core, person);
  const shown = waiting.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  if (shown.length === 0 && number > 1)
    return visit.redirect(withQuery(visit, { page: Math.ceil(waiting.length / PAGE_SIZE) }));
  return page(
    visit,
    {
      title: 'Approvals',
      lead: 'What Sayso would like to do for you, and will not without your click. Nobody else can decide these.',
    },
    <>
      {waiting.length === 0 && (
        <Empty icon={ICON} title="Nothing is waiting for you">
          When the guard holds an action, it waits here for {HOLD_HOURS} hours. Past decisions are in{' '}
          <a href="/audit">the audit</a>.
        </Empty>
      )}
      {shown.map((item) => (
        <HeldCall item={item} now={core.clock()} />
      ))}
      <Pager visit={visit} page={number} size={PAGE_SIZE} total={waiting.length} />
    </>,
  );
});

export const approvals: Section = {
  path: '/approvals',
  label: 'Approvals',
  icon: ICON,
  routes,
  waiting: async (core, person) => (await waitingFor(core, person)).length,
};
