import { Hono } from 'hono';
import { z } from 'zod';
import { mayForget, readableMemory } from '../../bot/memory/clicks.js';
import { reviewItem } from '../../bot/memory/review.js';
import { wideningButtons } from '../../bot/memory/saved.js';
import { FILTERS } from '../../memory/search.js';
import { idOf, PageNumber, queryOf } from '../input.js';
import type { Env, Section } from '../site.js';
import { capitalised, counted } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { DaysLeft, Origin, Passage, ReviewButtons, Standing } from '../ui/memory-parts.js';
import { Act, Choice, Empty, Pager, Row, When } from '../ui/parts.js';

const PAGE_SIZE = 30;
const ICON = 'M6 4h12v16l-6-4-6 4z';
const Query = z.object({ q: z.string().max(2_000).optional(), show: z.enum(FILTERS).default('all'), page: PageNumber });
const SHOW: Record<(typeof FILTERS)[number], string> = {
  all: 'Everything',
  facts: 'Facts',
  unverified: 'Unverified and held',
  orders: 'Standing orders',
  mine: 'Saved by me',
};

const routes = new Hono<Env>()
  .get('/', async (visit) => {
    const { core, person } = visit.var;
    const { q, show, page: number } = queryOf(visit, Query);
    const slice = { offset: (number - 1) * PAGE_SIZE, limit: PAGE_SIZE };
    const { total, memories } = await core.search.browse(
      { filter: show, words: q?.trim() },
      core.directory.viewer(person),
      slice,
    );
    return page(
      visit,
      { title: 'Memory', lead: 'All that Sayso knows and you may read, each with who stood behind it.' },
      <>
        <form class="filters" method="get" action="/memory">
          <label class="grow">
            Search
            <input type="search" name="q" value={q} maxlength={2_000} />
          </label>
          <Choice label="Show" name="show" chosen={show} options={SHOW} />
          <button type="submit">Search</button>
        </form>
        {total > 0 ? (
          <section>
            <p class="muted">{counted(total, 'memory', 'memories')}</p>
            <ul class="card rows">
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
        ) : q || show !== 'all' ? (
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
  .get('/:id', async (visit) => {
    const { core, person } = visit.var;
    const memory = await readableMemory(core, person, idOf(visit));
    const { id, standing } = memory;
    const item = await reviewItem(core, memory);
    const mayPublish = standing === 'trusted' && memory.personId === person.id && !memory.scopes.includes('anyone');
    return page(
      visit,
      { title: 'A memory', lead: <a href="/memory">Back to all memories</a> },
      <>
        <article class="card stack">
          <div class="meta">
            <Standing memory={memory} />
            {standing !== 'trusted' && <DaysLeft item={item} />}
            <code>{id}</code>
          </div>
          <p class="statement" dir="auto">
            {memory.text}
          </p>
          <Passage memory={memory} />
          <p class="muted">
            <Origin memory={memory} />. Readable by {item.readers}.
          </p>
          {standing !== 'trusted' ? (
            <ReviewButtons memory={memory} back={visit.req.path} afterReject="/memory" />
          ) : mayForget(person, memory) ? (
            <div class="buttons">
              {wideningButtons(person, memory).map((button) => (
                <Act button={button} />
              ))}
              {mayPublish && <Act button={{ label: 'Share with anyone, guests too', verb: 'publish', target: id }} />}
              <Act button={{ label: 'Forget', verb: 'forget', target: id }} fields={{ back: '/memory' }} />
            </div>
          ) : (
            <p class="muted">Only its author or an admin can forget it.</p>
          )}
        </article>
        <section>
          <h2>History</h2>
          <ol class="card rows">
            {(await core.memories.history(id)).map(({ at, change, by }) => (
              <Row
                title={capitalised(change)}
                note={
                  <>
                    <bdi>{by ?? 'Somebody'}</bdi>, <When time={at} now={core.clock()} />
                  </>
                }
              />
            ))}
          </ol>
        </section>
      </>,
    );
  });

export const memory: Section = { path: '/memory', label: 'Memory', icon: ICON, routes };
