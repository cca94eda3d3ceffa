import { z } from 'zod';
import { excerpt } from '../../../bot/say.js';
import type { Job } from '../../../jobs/job.js';
import { gistOf } from '../../../jobs/news/item.js';
import { coveredBy } from '../../../jobs/record.js';
import { localTime } from '../../../jobs/schedule.js';
import { Id, PageNumber, queryOf } from '../../input.js';
import type { Visit } from '../../site.js';
import { page } from '../../ui/layout.js';
import { Empty, Pager, Row } from '../../ui/parts.js';

const PAGE_SIZE = 100;

/** Every record that a run covered, since its report lists only some. */
export async function showRead(visit: Visit, job: Job): Promise<Response> {
  const { core, person } = visit.var;
  const { run, page: number } = queryOf(visit, z.object({ run: Id.default('none'), page: PageNumber }));
  const { total, quotes } = await coveredBy(core, person, job, run, {
    offset: (number - 1) * PAGE_SIZE,
    limit: PAGE_SIZE,
  });
  return page(
    visit,
    {
      title: 'All that was new',
      lead: (
        <>
          Each record of one run of <a href={`/jobs/${job.id}`}>{job.name}</a>, as it reads now.
        </>
      ),
    },
    <>
      {quotes.length === 0 ? (
        <Empty title="Nothing is left to show">That run had nothing new, or is no longer kept.</Empty>
      ) : (
        <ul class="card rows">
          {quotes.map(({ id, author, subject, text, createdAt, source }) => (
            <Row
              title={
                <a class="clamp" href={source.url ?? `/memory/${id}`} rel="noreferrer" dir="auto">
                  {excerpt(gistOf({ source, text }), 240).slice(1, -1)}
                </a>
              }
              note={<bdi>{`${author} · ${subject} · ${localTime(createdAt, job.zone)}`}</bdi>}
            />
          ))}
        </ul>
      )}
      <Pager visit={visit} page={number} size={PAGE_SIZE} total={total} />
    </>,
  );
}
