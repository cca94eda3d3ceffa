import { Hono } from 'hono';
import type { Child, FC } from 'hono/jsx';
import { z } from 'zod';
import { waitingFor } from '../../../bot/gate/approvals.js';
import type { Message } from '../../../bot/message.js';
import type { JobChange } from '../../../jobs/changes.js';
import { CHANGE_WORDS, changeJob, grantsOfJob, JOB_CHANGES } from '../../../jobs/changes.js';
import type { Job } from '../../../jobs/job.js';
import { jobNamed, jobsOf, stateOf } from '../../../jobs/job.js';
import type { RunSummary } from '../../../jobs/record.js';
import { describeDelivery, runsOf } from '../../../jobs/record.js';
import { acceptJob } from '../../../jobs/saving.js';
import { describeTiming, localTime } from '../../../jobs/schedule.js';
import { formOf, idOf } from '../../input.js';
import { goTo } from '../../session.js';
import type { Env, Section, Visit } from '../../site.js';
import { Prose } from '../../ui/checked.js';
import { capitalised, counted, figure } from '../../ui/format.js';
import { GrantRow } from '../../ui/grant-row.js';
import { HeldCall } from '../../ui/held-call.js';
import { page } from '../../ui/layout.js';
import { Empty, Pill, Post, Row, Sentence } from '../../ui/parts.js';
import { pinnedIn, preview, showForm, showNew } from './form.js';
import { showRead } from './read.js';

const ICON = 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3.5 2';
const RUNS_SHOWN = 20;
const CAUSES = { schedule: '', run: ' · asked for', trial: ' · trial' };

const jobOfVisit = (visit: Visit): Promise<Job> => jobNamed(visit.var.core.store.db, visit.var.person, idOf(visit));

const State: FC<{ job: Job }> = ({ job }) =>
  job.paused ? (
    <Pill tone="warn">Paused</Pill>
  ) : job.failures > 0 ? (
    <Pill tone="bad">Failing</Pill>
  ) : job.nextAt ? (
    <Pill tone="good">On</Pill>
  ) : (
    <Pill>Ended</Pill>
  );

const Report: FC<{ message: Message }> = ({ message }) => (
  <div class="stack">
    <Prose text={message.text} />
    {message.footer && (
      <footer class="muted">
        <Prose text={message.footer} />
      </footer>
    )}
  </div>
);

async function overview(visit: Visit): Promise<Response> {
  const { core, person, site } = visit.var;
  const jobs = await jobsOf(core.store.db, person);
  const aside = (
    <a class={jobs.length > 0 ? 'button' : 'button primary'} href="/jobs/new">
      New job
    </a>
  );
  const row = (job: Job): Child => (
    <Row
      title={
        <>
          <a href={`/jobs/${job.id}`} dir="auto">
            {job.name}
          </a>{' '}
          <State job={job} />
        </>
      }
      note={`${capitalised(job.kind)}, to ${job.outlet.name}. ${describeTiming(job)}. ${stateOf(job)}`}
    />
  );
  return page(
    visit,
    {
      title: 'Jobs',
      lead: 'Your digests, watches and reminders. A job acts only within its grants, and says what it could not do.',
      aside,
    },
    jobs.length > 0 ? (
      <ul class="card rows">{jobs.map(row)}</ul>
    ) : (
      <Empty icon={ICON} title="No jobs yet">
        Make one here, or just ask: “
        {site.bot.engine.hasModel
          ? 'Every weekday at 8:30 send me a digest of my mail'
          : 'Remind me tomorrow at 9 to call Dana'}
        .”
      </Empty>
    ),
  );
}

async function oneJob(visit: Visit): Promise<Response> {
  const { core, person } = visit.var;
  const job = await jobOfVisit(visit);
  const now = core.clock();
  const runs = await runsOf(core, person, job, RUNS_SHOWN);
  const busy =
    job.asked !== undefined || runs.some(({ state, delivery }) => state === 'running' || delivery === 'waiting');
  const held = await waitingFor(core, person, job.id);
  const grants = await grantsOfJob(core, job);
  const latest = runs.find(({ message }) => message);
  const here = `/jobs/${job.id}`;
  const button = (change: JobChange): Child => (
    <Post to={here} fields={{ change }} look={change === 'delete' ? 'danger' : undefined}>
      {CHANGE_WORDS[change]}
    </Post>
  );
  const runRow = (run: RunSummary): Child => {
    const { id, state, cause, started_at, problem, message, read = 0, done = 0, held = 0, tokens = 0 } = run;
    const isBad = state === 'failed' || run.delivery === 'failed';
    return (
      <li class="stack">
        <div class="split">
          <div>
            <p class="strong">
              {localTime(started_at, job.zone)}
              {CAUSES[cause]}{' '}
              <Pill tone={isBad ? 'bad' : run.delivery === 'delivered' ? 'good' : 'plain'}>
                {state === 'failed' ? 'Failed' : describeDelivery(run)}
              </Pill>
            </p>
            <p class="muted">
              {problem && <Sentence text={`${problem} `} />}
              {state !== 'running' &&
                `Read ${figure(read)} · done ${done} · held ${held} · ${counted(tokens, 'token')}`}
            </p>
          </div>
          {state !== 'running' && <a href={`/audit/runs/${id}`}>What it did</a>}
        </div>
        {message && run !== latest && (
          <details>
            <summary>Its report</summary>
            <Report message={message} />
          </details>
        )}
      </li>
    );
  };
  return page(
    visit,
    { title: job.name, lead: `${describeTiming(job)}. ${stateOf(job)}`, aside: <State job={job} />, busy },
    <>
      <section class="card">
        <p>
          A {job.kind}
          {job.sources.length > 0 && ` of ${job.sources.map(({ name }) => name).join(', ')}`}, to {job.outlet.name}.
        </p>
        {job.instructions && <blockquote dir="auto">{job.instructions}</blockquote>}
        <div class="buttons">
          {button('run')}
          {button('trial')}
          {button(job.paused ? 'resume' : 'pause')}
          <a class="button" href={`${here}/edit`}>
            Edit
          </a>
          <details class="editor">
            <summary class="button danger">Delete…</summary>
            {button('delete')}
          </details>
        </div>
      </section>
      <div class="parts" id="runs" data-live data-busy={busy ? '' : undefined}>
        {busy && <p class="notice">It is running.</p>}
        {held.length > 0 && (
          <section>
            <h2>Not done, waiting on a person</h2>
            {held.map((item) => (
              <HeldCall item={item} now={now} />
            ))}
          </section>
        )}
        {latest?.message && (
          <section>
            <h2>The latest report</h2>
            <article class="card">
              <Report message={latest.message} />
            </article>
          </section>
        )}
        {grants.length > 0 && (
          <section>
            <h2>Its grants</h2>
            <ul class="card rows">
              {grants.map((grant) => (
                <GrantRow core={core} grant={grant} />
              ))}
            </ul>
          </section>
        )}
        {runs.length > 0 && (
          <section>
            <h2>Runs</h2>
            <ul class="card rows">{runs.map(runRow)}</ul>
          </section>
        )}
      </div>
    </>,
  );
}

const routes = new Hono<Env>()
  .get('/', overview)
  .post('/', async (visit) => {
    const job = await acceptJob(visit.var.site.bot, visit.var.person, await pinnedIn(visit));
    return goTo(visit, `/jobs/${job.id}`, 'Saved.');
  })
  .get('/new', showNew)
  .post('/preview', preview)
  .post('/change', async (visit) => showForm(visit, (await pinnedIn(visit)).form))
  .get('/:id', oneJob)
  .get('/:id/read', async (visit) => showRead(visit, await jobOfVisit(visit)))
  .get('/:id/edit', async (visit) => {
    const job = await jobOfVisit(visit);
    return showForm(visit, {
      ...job,
      sources: job.sources.map(({ key }) => key),
      deliverTo: job.outlet.typed,
      replaces: job.id,
    });
  })
  .post('/:id', async (visit) => {
    const { change } = await formOf(visit, z.object({ change: z.enum(JOB_CHANGES) }));
    const job = await jobOfVisit(visit);
    return goTo(visit, change === 'delete' ? '/jobs' : `/jobs/${job.id}`, await changeJob(visit.var.core, job, change));
  });

export const jobs: Section = {
  path: '/jobs',
  label: 'Jobs',
  icon: ICON,
  routes,
  waiting: async (core, person) => (await jobsOf(core.store.db, person)).filter(({ failures }) => failures > 0).length,
};
