import { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import { z } from 'zod';
import { confirm, type ReviewItem, reject, reviewQueue } from '../../bot/memory/review.js';
import { CLAIM_DAYS } from '../../memory/memories.js';
import { fieldsOf, formOf, Id, idOf, OwnPath, PageNumber, parse, queryOf, Text, withQuery } from '../input.js';
import { goTo } from '../session.js';
import type { Env, Section } from '../site.js';
import { counted } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Conflicts, DaysLeft, Origin, Passage, ReviewButtons, Standing } from '../ui/memory-parts.js';
import { Empty, Hidden, Pager } from '../ui/parts.js';

const PAGE_SIZE = 25;
const ICON = 'M4 13l2.5-8h11L20 13v6H4zM4 13h5l1 2.5h4l1-2.5h5';
const Back = z.object({ back: OwnPath.default('/review') });

const Item: FC<{ item: ReviewItem; back: string }> = ({ item, back }) => {
  const { memory, readers } = item;
  return (
    <li class="card stack">
      <div class="meta">
        <input type="checkbox" name="id" value={memory.id} form="bulk" aria-labelledby={`text-${memory.id}`} />
        <Standing memory={memory} />
        <DaysLeft item={item} />
        {memory.uses > 0 && <span class="muted">Used in {counted(memory.uses, 'answer')}</span>}
      </div>
      <p class="statement" id={`text-${memory.id}`} dir="auto">
        {memory.text}
      </p>
      <Conflicts item={item} />
      <Passage memory={memory} />
      <p class="muted">
        <Origin memory={memory} />. Readable by {readers}.
      </p>
      <ReviewButtons memory={memory} back={back} />
    </li>
  );
};

const routes = new Hono<Env>()
  .get('/', async (visit) => {
    const { page: number } = queryOf(visit, z.object({ page: PageNumber }));
    const { total, items } = await reviewQueue(visit.var.core, visit.var.person, {
      offset: (number - 1) * PAGE_SIZE,
      limit: PAGE_SIZE,
    });
    if (items.length === 0 && number > 1)
      return visit.redirect(withQuery(visit, { page: Math.ceil(total / PAGE_SIZE) }));
    const back = withQuery(visit, {});
    return page(
      visit,
      {
        title: 'Review',
        lead: 'What the model picked up, and nobody has stood behind yet. Confirming makes it a fact, on your word.',
      },
      total === 0 ? (
        <Empty icon={ICON} title="Nothing is waiting for review">
          When Sayso learns something from a forward, a file or other people's messages, it waits here for {CLAIM_DAYS}{' '}
          days as an unverified claim.
        </Empty>
      ) : (
        <>
          <form id="bulk" class="split" method="post" action="/review/reject">
            <Hidden fields={{ back }} />
            <span class="muted">{counted(total, 'memory', 'memories')}, the most used first</span>
            <div class="buttons">
              <button type="button" data-tick-all hidden>
                Tick all
              </button>
              <button type="submit" class="danger">
                Reject ticked
              </button>
            </div>
          </form>
          <ul class="stack">
            {items.map((item) => (
              <Item item={item} back={back} />
            ))}
          </ul>
          <Pager visit={visit} page={number} size={PAGE_SIZE} total={total} />
        </>
      ),
    );
  })
  .post('/reject', async (visit) => {
    const { ids } = parse(z.object({ ids: z.array(Id) }), { ids: (await fieldsOf(visit)).getAll('id') });
    return goTo(visit, (await formOf(visit, Back)).back, await reject(visit.var.core, visit.var.person, ids));
  })
  // One at a time, on purpose: a promotion is somebody having read the whole text.
  .post('/:id/confirm', async (visit) => {
    const { back, text } = await formOf(visit, Back.extend({ text: Text.optional() }));
    return goTo(visit, back, await confirm(visit.var.core, visit.var.person, idOf(visit), text));
  });

export const review: Section = {
  path: '/review',
  label: 'Review',
  icon: ICON,
  routes,
  waiting: async (core, person) => (await reviewQueue(core, person, { offset: 0, limit: 0 })).total,
};
