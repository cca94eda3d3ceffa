import { Hono } from 'hono';
import { isMember } from '../../../bot/people.js';
import type { Catalogued } from '../../../connectors/mcp/catalog.js';
import { Classification, UNCLASSIFIED } from '../../../connectors/mcp/classification.js';
import { argumentsOf } from '../../../connectors/mcp/schema.js';
import { Fault } from '../../../guard/fault.js';
import { SIGN_WORDS } from '../../../guard/signs.js';
import { notFound } from '../../errors.js';
import { fieldsOf, idOf, parse } from '../../input.js';
import { goTo, requireAdmin } from '../../session.js';
import type { Env, Visit } from '../../site.js';
import { page } from '../../ui/layout.js';
import { Choice, Hidden, Tick } from '../../ui/parts.js';

const EFFECTS = {
  irreversible: 'It cannot be undone, or you are not sure',
  write: 'It writes, and that can be undone',
  lookup: 'It reads, and passes its arguments on, as a web search does',
  read: 'It only reads, and its server may see what Sayso asks',
};
const ROLES = {
  '': 'Decides no recipient',
  address: 'A mail address',
  site: 'A URL',
  inside: 'A place or person that only members see',
  place: 'A place or person that others may see',
  text: 'The text that people will read',
  file: 'A file',
};
const USERS = {
  admins: 'Admins',
  members: 'Every member',
  some: 'The people ticked below',
  nobody: 'Nobody: it is off',
};
const READERS = {
  asker: 'Whoever asked, and no default token',
  workspace: 'Every member',
  anyone: 'Anyone: they are public',
};

async function entryOf(visit: Visit): Promise<Catalogued> {
  const [entry] = await visit.var.site.mcp.entries(idOf(visit));
  if (!entry) throw notFound();
  return entry;
}

async function showTool(visit: Visit, entry: Catalogued, chosen: Classification, problem?: string): Promise<Response> {
  const { name, server, definition, digest, hasChanged } = entry;
  const members = (await visit.var.core.people.all()).filter(isMember);
  const listed = argumentsOf(definition.schema);
  const ticked = typeof chosen.users === 'string' ? [] : chosen.users;
  return page(
    visit,
    {
      title: name,
      lead: (
        <>
          A tool of <a href={`/guard/servers/${server}`}>{server}</a>. The guard goes by what you say here, and by
          nothing that the server says.
        </>
      ),
    },
    <>
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      {hasChanged && <p class="notice warn">Its server has changed it since it was classified.</p>}
      <section class="card stack">
        <h2>What its server says</h2>
        <p class="muted">
          The model reads all of this. Once you classify the tool, it no longer marks a run, so read it first.
        </p>
        {definition.signs.map((sign) => (
          <p class="notice bad">It {SIGN_WORDS[sign]}.</p>
        ))}
        {definition.problem && <p class="notice bad">{definition.problem}</p>}
        <pre dir="auto">{definition.description || 'It has no description.'}</pre>
        <pre>{JSON.stringify(definition.schema, null, 2)}</pre>
        {definition.hints.length > 0 && (
          <p class="muted">Its hints, which change nothing: {definition.hints.join(', ')}.</p>
        )}
      </section>
      <form class="card stack fields" method="post" action={`/guard/tools/${name}`}>
        <h2>What you say</h2>
        <Hidden fields={{ digest }} />
        <Choice label="Its effect" name="effect" chosen={chosen.effect} options={EFFECTS} />
        {listed.length > 0 && (
          <fieldset class="stack">
            <legend>
              What each argument is. Name every file and, if it writes, all that decides who receives something
            </legend>
            <div class="filters wide">
              {listed.map((path) => (
                <Choice
                  label={path}
                  name={`argument:${path}`}
                  chosen={
                    path === chosen.text ? 'text' : chosen.files.includes(path) ? 'file' : chosen.destinations[path]
                  }
                  options={ROLES}
                />
              ))}
            </div>
          </fieldset>
        )}
        <label>
          The fields of its result that identify somebody, or link to a record. Name none that a stranger can fill in
          <input
            name="identifiers"
            value={chosen.identifiers.join(', ')}
            placeholder="issues.assignee.email, issues.url"
            autocomplete="off"
          />
        </label>
        <div class="filters wide">
          <Choice
            label="Who may use it"
            name="users"
            chosen={typeof chosen.users === 'string' ? chosen.users : 'some'}
            options={USERS}
          />
          <Choice label="Who may read its results" name="readers" chosen={chosen.readers} options={READERS} />
        </div>
        <details open={ticked.length > 0}>
          <summary>People</summary>
          <div class="buttons">
            {members.map(({ id, name: label }) => (
              <Tick name="person" value={id} label={label} on={ticked.includes(id)} />
            ))}
          </div>
        </details>
        <div class="buttons">
          <button type="submit" class="primary">
            Classify
          </button>
        </div>
      </form>
    </>,
  );
}

async function classify(visit: Visit): Promise<Response> {
  const entry = await entryOf(visit);
  const fields = await fieldsOf(visit);
  const roles = [...fields].flatMap(([name, role]) =>
    name.startsWith('argument:') && role ? [[name.slice('argument:'.length), role] as const] : [],
  );
  const texts = roles.filter(([, role]) => role === 'text');
  const users = fields.get('users');
  const chosen = parse(Classification, {
    effect: fields.get('effect'),
    destinations: Object.fromEntries(roles.filter(([, role]) => role !== 'text' && role !== 'file')),
    files: roles.flatMap(([path, role]) => (role === 'file' ? [path] : [])),
    text: texts[0]?.[0],
    identifiers: (fields.get('identifiers') ?? '')
      .replace(/\[\*?\]/g, '')
      .split(/[\s,]+/)
      .filter(Boolean),
    users: users === 'some' ? fields.getAll('person') : users,
    readers: fields.get('readers'),
  });
  try {
    if (texts.length > 1) throw new Fault('Only one argument can be the text that people will read.');
    await visit.var.site.mcp.catalog.classify(visit.var.person, entry, fields.get('digest') ?? '', chosen);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    visit.status(422);
    return showTool(visit, entry, chosen, error.message);
  }
  return goTo(visit, `/guard/servers/${entry.server}`, `${entry.name} is classified.`);
}

export const toolRoutes = new Hono<Env>()
  .use(requireAdmin)
  .get('/:id', async (visit) => {
    const entry = await entryOf(visit);
    return showTool(visit, entry, entry.classification ?? UNCLASSIFIED);
  })
  .post('/:id', classify);
