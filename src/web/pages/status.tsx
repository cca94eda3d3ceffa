import { Hono } from 'hono';
import { spending, USAGE_DAYS, workload, workloadCheck } from '../../bot/workload.js';
import type { Env, Section } from '../site.js';
import { figure } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Checks, Empty } from '../ui/parts.js';

const routes = new Hono<Env>().get('/', async (visit) => {
  const { core, person, site } = visit.var;
  const load = await workload(core);
  const spent = await spending(core, person);
  const tiles = [
    [load.runs, 'Requests in hand'],
    [load.deliveries, 'Messages on their way out'],
    [
      spent.reduce((sum, { today }) => sum + today, 0),
      person.role === 'admin' ? 'Tokens spent today' : 'Your tokens today',
    ],
  ] as const;
  return page(
    visit,
    {
      title: 'Status',
      lead: (
        <>
          Sayso {site.version}. For live checks of every connection, run <code>sayso doctor</code>.
        </>
      ),
    },
    <>
      <div class="tiles">
        {tiles.map(([count, words]) => (
          <p class="card">
            <span class="figure">{figure(count)}</span>
            {words}
          </p>
        ))}
      </div>
      <section>
        <h2>Connections</h2>
        <Checks checks={[...(await site.connections(person)), workloadCheck(load)]} />
      </section>
      <section>
        <h2>Tokens</h2>
        {spent.length === 0 ? (
          <Empty title="None spent yet">Each call to the model is counted here, by the day in UTC.</Empty>
        ) : (
          <div class="card flush">
            <table>
              <thead>
                <tr>
                  <th>Person</th>
                  <th class="number">Today</th>
                  <th class="number">Last {USAGE_DAYS} days</th>
                </tr>
              </thead>
              <tbody>
                {spent.map(({ name, today, lately }) => (
                  <tr>
                    <td>
                      <bdi>{name}</bdi>
                    </td>
                    <td class="number">{figure(today)}</td>
                    <td class="number">{figure(lately)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </section>
    </>,
  );
});

export const status: Section = { path: '/status', label: 'Status', icon: 'M3 12h4l2.5-7 5 14 2.5-7h4', routes };
