import { Hono } from 'hono';
import { z } from 'zod';
import { confirmation, purgeOfPerson, purgeOfSource } from '../../bot/memory/purge.js';
import { mayManage, progressOf, setExcluded } from '../../bot/memory/sources.js';
import { unpackScopes } from '../../store/scopes.js';
import { formOf, idOf, PageNumber, queryOf } from '../input.js';
import { goTo } from '../session.js';
import type { Env, Section } from '../site.js';
import { counted, figure } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Empty, Hidden, Pager, Post, Row, StatePill } from '../ui/parts.js';

const PAGE_SIZE = 50;
const ICON = 'M12 4l8 4-8 4-8-4zM4 12l8 4 8-4M4 16l8 4 8-4';
const back = '/sources';

const routes = new Hono<Env>()
  .get('/', async (visit) => {
    const { core, person } = visit.var;
    const { page: number } = queryOf(visit, z.object({ page: PageNumber }));
    const all = await core.sources.readableBy(core.directory.viewer(person));
    const isAdmin = person.role === 'admin';
    const waiting = isAdmin ? await core.meaning?.filling.waiting() : 0;
    const rows = all.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE).map(async (source) => {
      const to = `/sources/${source.seq}`;
      return (
        <Row
          title={
            <>
              <bdi>{source.name}</bdi> <StatePill {...progressOf(source)} />
            </>
          }
          note={`${counted(source.count, source.system === 'mail' ? 'mail' : 'message')}, readable by ${await core.directory.describeReaders(unpackScopes(source.scopes))}`}
        >
          {isAdmin && source.kind === 'sync' && (
            <Post to={to} fields={{ back, change: source.excluded ? 'include' : 'exclude' }}>
              {source.excluded ? 'Include' : 'Exclude'}
            </Post>
          )}
          {mayManage(person, source) && source.count > 0 && (
            <Post to={to} fields={{ back, change: 'forget' }} look="danger">
              Forget…
            </Post>
          )}
        </Row>
      );
    });
    return page(
      visit,
      {
        title: 'Sources',
        lead: 'The channels, mailboxes and imports whose words Sayso can quote. A quote is unverified, and follows its message.',
      },
      <>
        {waiting ? (
          <p class="notice">Still to be embedded, and found by words alone until then: {figure(waiting)}.</p>
        ) : null}
        {all.length === 0 ? (
          <Empty icon={ICON} title="No sources yet">
            Invite Sayso to a Slack channel, and it reads the history there. For mail files and Slack exports, run{' '}
            <code>sayso import</code>.
          </Empty>
        ) : (
          <ul class="card rows">{await Promise.all(rows)}</ul>
        )}
        <Pager visit={visit} page={number} size={PAGE_SIZE} total={all.length} />
        <section class="card stack">
          <div>
            <h2>{isAdmin ? 'Forget a person' : 'Forget your own words'}</h2>
            <p class="muted">
              All that {isAdmin ? 'they' : 'you'} have said so far goes, wherever you may read it, and no sync brings it
              back. You are asked once more.
            </p>
          </div>
          <form class="filters" method="post" action="/sources">
            <Hidden fields={{ back, who: isAdmin ? undefined : 'me' }} />
            {isAdmin && (
              <label class="grow">
                Whole name, Slack id or mail address
                <input name="who" required maxlength={200} autocomplete="off" />
              </label>
            )}
            <button type="submit" class="danger">
              Forget…
            </button>
          </form>
        </section>
      </>,
    );
  })
  .post('/', async (visit) => {
    const { core, person } = visit.var;
    const { who } = await formOf(visit, z.object({ who: z.string().trim().min(1).max(200) }));
    return goTo(visit, back, { ...confirmation(core, person, await purgeOfPerson(core, person, who)), failed: true });
  })
  .post('/:id', async (visit) => {
    const { core, person } = visit.var;
    const { change } = await formOf(visit, z.object({ change: z.enum(['exclude', 'include', 'forget']) }));
    if (change !== 'forget')
      return goTo(visit, back, await setExcluded(core, person, idOf(visit), change === 'exclude'));
    return goTo(visit, back, {
      ...confirmation(core, person, await purgeOfSource(core, person, idOf(visit))),
      failed: true,
    });
  });

export const sources: Section = { path: '/sources', label: 'Sources', icon: ICON, routes };
