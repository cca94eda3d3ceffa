import type { Child } from 'hono/jsx';
import { z } from 'zod';
import { Fault } from '../../../guard/fault.js';
import { jsonIn } from '../../../guard/json.js';
import { EVERYTHING } from '../../../jobs/job.js';
import { sourcesFor, TO_OWNER } from '../../../jobs/places.js';
import { FIRST_DIGEST, type JobForm, propose, zoneOf } from '../../../jobs/proposal.js';
import { Pinned, pin } from '../../../jobs/saving.js';
import { fieldsOf, formOf, Id, Text } from '../../input.js';
import type { Visit } from '../../site.js';
import { page } from '../../ui/layout.js';
import { Choice, Hidden, Post, Tick } from '../../ui/parts.js';

const Fields = z.object({
  name: z.string().max(1_000),
  kind: z.enum(['digest', 'watch', 'task', 'reminder']),
  instructions: Text,
  schedule: z.string().max(200),
  zone: z.string().max(100),
  deliverTo: z.string().max(320),
  replaces: Id.optional(),
});

const KIND_NAMES = {
  digest: 'Digest: all that is new',
  watch: 'Watch: only what matches',
  reminder: 'Reminder',
  task: 'Task for the model',
};

export async function showForm(visit: Visit, typed: JobForm, problem?: string): Promise<Response> {
  const { core, person } = visit.var;
  const sources = [{ key: EVERYTHING, name: 'Everything that I may read' }, ...(await sourcesFor(core, person))];
  const line = (name: 'name' | 'schedule' | 'zone' | 'deliverTo', label: string, placeholder?: string): Child => (
    <label class="grow">
      {label}
      <input name={name} value={typed[name] ?? ''} placeholder={placeholder} required autocomplete="off" />
    </label>
  );
  return page(
    visit,
    { title: typed.replaces ? 'Edit the job' : 'A new job', lead: 'You see all that it will do before it is saved.' },
    <form class="card stack fields" method="post" action="/jobs/preview">
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <Hidden fields={{ replaces: typed.replaces ?? undefined }} />
      <div class="filters">
        {line('name', 'Name')}
        <div class="grow">
          <Choice label="Kind" name="kind" chosen={typed.kind ?? 'digest'} options={KIND_NAMES} />
        </div>
      </div>
      <fieldset data-not-for="reminder task">
        <legend>What it reads</legend>
        <div class="buttons">
          {sources.map(({ key, name }) => (
            <Tick name="source" value={key} label={name} on={typed.sources?.includes(key) === true} />
          ))}
        </div>
      </fieldset>
      <label>
        Instructions, which a digest can do without
        <textarea name="instructions" rows={3} placeholder="Tell me when the contract comes back signed">
          {typed.instructions}
        </textarea>
      </label>
      <div class="filters">
        {line('schedule', 'When', 'every weekday at 8:30')}
        {line('zone', 'Time zone', 'Europe/Berlin')}
      </div>
      {line('deliverTo', 'Where to: me, mail, page, a #channel or a mail address')}
      <div class="buttons">
        <button type="submit" class="primary">
          Continue
        </button>
      </div>
    </form>,
  );
}

export async function showNew(visit: Visit): Promise<Response> {
  const { core, person } = visit.var;
  return showForm(visit, { ...FIRST_DIGEST, deliverTo: TO_OWNER, zone: await zoneOf(core, person) });
}

export async function preview(visit: Visit): Promise<Response> {
  const { person, site } = visit.var;
  const fields = await formOf(visit, Fields);
  const hasSources = fields.kind === 'digest' || fields.kind === 'watch';
  const form = { ...fields, sources: hasSources ? (await fieldsOf(visit)).getAll('source') : [] };
  try {
    const proposal = await propose(site.bot, person, form);
    return await page(
      visit,
      { title: 'Is this right?', lead: 'Nothing is saved yet.' },
      <article class="card stack held">
        <ul class="reasons">
          {proposal.lines.map((line) => (
            <li>{line}</li>
          ))}
        </ul>
        {proposal.job.instructions && <pre>{proposal.job.instructions}</pre>}
        <div class="buttons">
          <Post to="/jobs" fields={{ pinned: JSON.stringify(pin(proposal)) }} look="primary">
            Approve
          </Post>
          <Post to="/jobs/change" fields={{ pinned: JSON.stringify({ form, carried: [] }) }}>
            Edit
          </Post>
        </div>
      </article>,
    );
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    visit.status(422);
    return showForm(visit, form, error.message);
  }
}

const Json = z.string().transform(jsonIn);

export async function pinnedIn(visit: Visit): Promise<Pinned> {
  return (await formOf(visit, z.object({ pinned: Json.pipe(Pinned) }))).pinned;
}
