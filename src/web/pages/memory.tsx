import { Hono } from 'hono';
import { z } from 'zod';
import { exportLines } from '../../memory/json.js';
import { FILTERS, MAX_LISTED_HITS } from '../../memory/listings.js';
import { download } from '../download.js';
import { PageNumber, queryOf } from '../input.js';
import type { Env, Section, Visit } from '../site.js';
import { counted } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Origin, Standing } from '../ui/memory-parts.js';
import { Choice, Empty, Pager, Row, When } from '../ui/parts.js';
import { showMemory } from './one-memory.js';

const PAGE_SIZE = 30;
const ICON = 'M6 4h12v16l-6-4-6 4z';
const Query = z.object({ q: z.string().max(2_000).optional(), show: z.enum(FILTERS).default('all'), page: PageNumber });
const SHOW: Record<(typeof FILTERS)[number], string> = {
  all: 'Everything',
  facts: 'Facts',
  unverified: 'Unverified and held',
  orders: 'Standing orders',
  quotes: 'Quotes',
  mine: 'Saved by me',
};

const routes = new Hono<Env>()
  .get('/', async (visit) => {
    const { core, person } = visit.var;
    const { q, show, page: number } = queryOf(visit, Query);
    const viewer = core.directory.viewer(person);
    const isFiltered = Boolean(q) || show !== 'all';
    const size = isFiltered ? 0 : (await core.listings.shelfOf(viewer)).size;
    const quoted = size > 0 && (
      <>
        {' '}
        besides <a href="/memory?show=quotes">{counted(size, 'quote')}</a>, which a search also finds
      </>
    );
    const slice = { offset: (number - 1) * PAGE_SIZE, limit: PAGE_SIZE };
    const { total, memories } = await core.listings.browse({ filter: show, words: q?.trim() }, viewer, slice);
    return page(
      visit,
      {
        title: 'Memory',
        lead: 'All that Sayso knows and you may read, each with who stood behind it.',
        aside: (
          <a class="button" href="/memory/export.jsonl">
            Export
          </a>
        ),
      },
      <>
        <form class="filters" method="get" action="/memory">
          <label class="grow">
            Search
            <input type="search" name="q" value={q} maxlength={2_000} />
          </label>
          <Choice label="Show" name="show" chosen={show} options={SHOW} />
          <button type="submit">Search</button>
        </form>
        {total > 0 || quoted ? (
          <section>
            <p class="muted">
              {total >= MAX_LISTED_HITS && (q || show === 'quotes')
                ? `The ${q ? 'best' : 'latest'} ${total}`
                : counted(total, 'memory', 'memories')}
              {quoted}
            </p>
            <ul class="card rows" hidden={total === 0}>
              {memories.map((memory) => (
                <Row
                  title={
                    <a class="clamp" href={`/memory/${memory.id}`} dir="auto">
                      {memory.text}
                    </a>
                  }
                  note={
                    <>
                      <Origin memory={memory} />, <When time={memory.createdAt} now={core.clock()} />
                    </>
                  }
                >
                  <Standing memory={memory} />
                </Row>
              ))}
            </ul>
          </section>
        ) : isFiltered ? (
          <Empty icon={ICON} title="Nothing matches">
            Try other words, or <a href="/memory">show everything</a>.
          </Empty>
        ) : (
          <Empty icon={ICON} title="Sayso knows nothing yet">
            In Slack or <a href="/chat">a chat</a>, type <code>remember</code> and what it should know.
          </Empty>
        )}
        <Pager visit={visit} page={number} size={PAGE_SIZE} total={total} />
      </>,
    );
  })
  .get('/export.jsonl', (visit) => download(visit, 'sayso-memory.jsonl', 'application/jsonl', linesOf(visit)))
  .get('/:id', showMemory);

async function* linesOf({ var: { core, person } }: Visit): AsyncGenerator<string> {
  for await (const memories of core.listings.everything(core.directory.viewer(person))) yield exportLines(memories);
}

export const memory: Section = { path: '/memory', label: 'Memory', icon: ICON, routes };
