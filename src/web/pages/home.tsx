import { Hono } from 'hono';
import { jobsOf } from '../../jobs/job.js';
import type { Env, Section } from '../site.js';
import { figure } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Checks, Icon } from '../ui/parts.js';
import { approvals } from './approvals.js';
import { chat } from './chat.js';
import { memory } from './memory.js';
import { review } from './review.js';
import { Tour } from './tour.js';

const routes = new Hono<Env>().get('/', async (visit) => {
  const { core, person, site } = visit.var;
  const facts = await core.listings.browse({ filter: 'facts' }, core.directory.viewer(person), { offset: 0, limit: 0 });
  const tiles = [
    { section: approvals, count: await approvals.waiting?.(core, person), words: 'Waiting for your approval' },
    { section: review, count: await review.waiting?.(core, person), words: 'Waiting for review' },
    { section: memory, count: facts.total, words: 'Facts that you can read' },
  ];
  const open =
    person.role === 'admin' && !site.isDemo
      ? (await site.connections(person)).filter(({ state }) => state !== 'ok')
      : [];
  return page(
    visit,
    { title: 'Home', lead: "Sayso acts only on a person's say-so, and every memory says who stood behind it." },
    <>
      {site.isDemo && <Tour job={(await jobsOf(core.store.db, person))[0]} />}
      {open.length > 0 && (
        <section>
          <h2>What to connect next</h2>
          <Checks checks={open} />
        </section>
      )}
      <div class="tiles">
        {tiles.map(({ section, count, words }) => (
          <a class="card" href={section.path}>
            <Icon d={section.icon} />
            <span class="figure">{figure(count ?? 0)}</span>
            {words}
          </a>
        ))}
      </div>
      <section class="card split">
        <div>
          <h2>{facts.total === 0 ? 'Teach it something' : 'Ask it something'}</h2>
          <p class="muted">
            {facts.total === 0 ? (
              <>
                It works as it is. Type <code>remember the offsite is in Lisbon</code>, and then ask where the offsite
                is.
              </>
            ) : (
              'A chat is private, and draws on all that you may read.'
            )}
          </p>
        </div>
        <a class="button primary" href={chat.path}>
          Start a chat
        </a>
      </section>
    </>,
  );
});

export const home: Section = { path: '/', label: 'Home', icon: 'M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z', routes };
