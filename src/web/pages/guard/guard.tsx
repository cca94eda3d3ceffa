import { Hono } from 'hono';
import type { Child, FC } from 'hono/jsx';
import { z } from 'zod';
import { AuditTrail } from '../../../bot/audit-trail.js';
import { waitingFor } from '../../../bot/gate/approvals.js';
import { grantsOf } from '../../../bot/gate/grants.js';
import { MAX_REPORT_DAYS, reportModeUntil, setReportMode } from '../../../bot/gate/report-mode.js';
import { trustedFlags } from '../../../bot/run/flags.js';
import { formOf } from '../../input.js';
import { goTo } from '../../session.js';
import type { Env, Section, Visit } from '../../site.js';
import { counted } from '../../ui/format.js';
import { GrantRow } from '../../ui/grant-row.js';
import { page } from '../../ui/layout.js';
import { Act, Choice, Post, Row, When } from '../../ui/parts.js';
import { AuditTable, VERDICTS } from '../../ui/verdicts.js';
import { AlwaysOn, Rules } from './rules.js';
import { serverRoutes, serverSection } from './servers.js';
import { shellSection, waiverRoutes } from './shell.js';
import { siteRoutes, siteSection } from './sites.js';
import { toolRoutes } from './tool.js';

const MAX_LISTED = 20;

const Listing: FC<{ title: string; none: string; rows: Child[] }> = ({ title, none, rows }) => (
  <section>
    <h2>{title}</h2>
    {rows.length > 0 ? <ul class="card rows">{rows}</ul> : <p class="card muted">{none}</p>}
  </section>
);

async function reportMode({ var: { core, person } }: Visit): Promise<Child> {
  const until = await reportModeUntil(core);
  const lifted = await (await AuditTrail.for(core, person)).rows({ verdicts: VERDICTS.reported.verdicts }, MAX_LISTED);
  const lengths = Object.fromEntries([1, 3, MAX_REPORT_DAYS].map((days) => [days, counted(days, 'day')]));
  return (
    <section id="report-mode">
      <h2>Report mode</h2>
      <div class="card stack">
        <p>
          <strong>
            {until ? (
              <>
                On, and ends <When time={until} now={core.clock()} />.
              </>
            ) : (
              'Off: the guard enforces.'
            )}
          </strong>{' '}
          In report mode, a call that rule 2 or 8 would stop is recorded and then runs. It never lets through a
          credential, something that cannot be undone, or anything that its readers may not see.
        </p>
        {person.role !== 'admin' ? (
          <p class="muted">Only an admin can change it.</p>
        ) : until ? (
          <Post to="/guard/report-mode" fields={{ days: 0 }} look="primary">
            Turn off
          </Post>
        ) : (
          <form class="filters" method="post" action="/guard/report-mode">
            <Choice label="For" name="days" chosen="1" options={lengths} />
            <button type="submit" class="danger">
              Turn on
            </button>
          </form>
        )}
      </div>
      {lifted.length > 0 && (
        <>
          <p class="muted">
            The latest that the guard would have stopped. <a href="/audit?verdict=reported">See all</a>
          </p>
          <AuditTable rows={lifted} now={core.clock()} />
        </>
      )}
    </section>
  );
}

const routes = new Hono<Env>()
  .get('/', async (visit) => {
    const { core, person } = visit.var;
    const now = core.clock();
    const grants = (await grantsOf(core, person.id)).map((grant) => <GrantRow core={core} grant={grant} />);
    const unspent = (await waitingFor(core, person))
      .slice(0, MAX_LISTED)
      .map(({ id, title, recipients, expiresAt }) => (
        <Row
          title={<a href="/approvals">{[title, recipients.join(', ')].filter(Boolean).join(': ')}</a>}
          note={
            <>
              Lapses <When time={expiresAt} now={now} />.
            </>
          }
        >
          <Act button={{ label: 'Renew', verb: 'extend', target: id }} />
          <Act button={{ label: 'Revoke', verb: 'deny', target: id }} />
        </Row>
      ));
    const flags = (await trustedFlags(core, person)).map(({ id, about }) => (
      <Row title="Trusted by you" note={about}>
        <Act button={{ label: 'Un-trust', verb: 'untrust', target: id }} />
      </Row>
    ));
    return page(
      visit,
      {
        title: 'Guard',
        lead: 'A model obeys whatever it reads, so code decides what may happen. These are its rules, and your exceptions to them.',
      },
      <>
        <Rules />
        <Listing
          title="Your grants"
          rows={grants}
          none="None. “Always allow” on a card makes one, for that tool and destination alone."
        />
        <Listing
          title="Your unspent approvals"
          rows={unspent}
          none="None. A held call is listed here until you decide it, or it lapses."
        />
        <Listing
          title="Flags that you trust"
          rows={flags}
          none="None. When you trust content that was flagged, you can take that back here."
        />
        {await serverSection(visit)}
        {await siteSection(visit)}
        {await shellSection(visit)}
        {await reportMode(visit)}
        <AlwaysOn />
      </>,
    );
  })
  .route('/servers', serverRoutes)
  .route('/tools', toolRoutes)
  .route('/sites', siteRoutes)
  .route('/waivers', waiverRoutes)
  .post('/report-mode', async (visit) => {
    const { days } = await formOf(visit, z.object({ days: z.coerce.number().int() }));
    await setReportMode(visit.var.core, visit.var.person, days);
    return goTo(visit, '/guard', days > 0 ? undefined : 'Report mode is off. The guard enforces again.');
  });

export const guard: Section = {
  path: '/guard',
  label: 'Guard',
  icon: 'M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6z',
  routes,
};
