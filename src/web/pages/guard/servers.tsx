import { Hono } from 'hono';
import type { Child, FC } from 'hono/jsx';
import { z } from 'zod';
import type { Catalogued } from '../../../connectors/mcp/catalog.js';
import type { Connection } from '../../../connectors/mcp/connection.js';
import { serverCheck } from '../../../connectors/mcp/mcp.js';
import { hostOf } from '../../../guard/find-links.js';
import { notFound } from '../../errors.js';
import { formOf, idOf, queryOf } from '../../input.js';
import { goTo, requireAdmin } from '../../session.js';
import type { Env, Visit } from '../../site.js';
import { capitalised, counted, figure } from '../../ui/format.js';
import { page } from '../../ui/layout.js';
import { Pill, Post, Row, StatePill } from '../../ui/parts.js';

const Change = z.object({ change: z.enum(['own', 'outside', 'off', 'refresh', 'sign in', 'sign out']) });
const Returned = z.object({
  state: z.string().max(200),
  code: z.string().max(10_000).optional(),
  iss: z.string().max(2_000).optional(),
});

function connectionNamed({ var: { site } }: Visit, name: string): Connection {
  const connection = site.mcp.connections.find(({ server }) => server.name === name);
  if (!connection) throw notFound();
  return connection;
}

export async function serverSection({ var: { person, site } }: Visit): Promise<Child> {
  if (person.role !== 'admin') return undefined;
  const entries = await site.mcp.entries();
  return (
    <section id="servers">
      <h2>MCP servers</h2>
      {site.mcp.connections.length === 0 ? (
        <p class="card muted">
          No server is connected. List them under <code>mcpServers</code> in the data folder's <code>mcp.json</code>,
          and restart Sayso.
        </p>
      ) : (
        <ul class="card rows">
          {site.mcp.connections.map((connection) => {
            const { name } = connection.server;
            const own = entries.filter(({ server }) => server === name);
            const open = own.filter(({ classification }) => !classification).length;
            return (
              <Row
                title={<a href={`/guard/servers/${name}`}>{name}</a>}
                note={connection.trouble ? `It ${connection.trouble.sentence}` : counted(own.length, 'tool')}
              >
                {open > 0 && <Pill tone="warn">{figure(open)} to classify</Pill>}
                <StatePill state={serverCheck(connection).state} />
              </Row>
            );
          })}
        </ul>
      )}
    </section>
  );
}

const ToolRow: FC<{ entry: Catalogued }> = ({ entry: { name, definition, classification, hasChanged } }) => (
  <Row
    title={<a href={`/guard/tools/${name}`}>{name}</a>}
    note={
      definition.problem ?? (
        <span class="clamp" dir="auto">
          {definition.description}
        </span>
      )
    }
  >
    {definition.signs.length > 0 && <Pill tone="bad">Flagged</Pill>}
    {!classification ? (
      <Pill tone="warn">{hasChanged ? 'Changed: classify it again' : 'Not classified'}</Pill>
    ) : classification.users === 'nobody' ? (
      <Pill>Off</Pill>
    ) : (
      <Pill tone="good">{capitalised(classification.effect)}</Pill>
    )}
  </Row>
);

async function showServer(visit: Visit): Promise<Response> {
  const { mcp } = visit.var.site;
  const connection = connectionNamed(visit, idOf(visit));
  const { server, trouble } = connection;
  const entries = (await mcp.entries()).filter((entry) => entry.server === server.name);
  const isOwn = (await mcp.catalog.servers()).some(({ name, is_own }) => name === server.name && is_own);
  const isSignedIn = await connection.signIn.isSignedIn();
  const button = (change: z.infer<typeof Change>['change'], words: string): Child => (
    <Post to={`/guard/servers/${server.name}`} fields={{ change }}>
      {words}
    </Post>
  );
  return page(
    visit,
    {
      title: server.name,
      lead:
        'url' in server ? `An MCP server at ${new URL(server.url).host}.` : 'An MCP server that runs on this machine.',
      aside: <StatePill state={serverCheck(connection).state} />,
    },
    <>
      <section class="card stack">
        {trouble && <p class="notice bad">It {trouble.sentence}</p>}
        {trouble?.detail && <pre>{trouble.detail}</pre>}
        <p>
          <strong>{isOwn ? "It counts as the team's own." : 'What it gives is outside content.'}</strong> The results of
          the team's own servers do not mark a run, so Sayso may act on them without a click, and save them as facts.
          Say so only if no stranger can write there.
        </p>
        <div class="buttons">
          {isOwn ? button('outside', 'Count it as outside') : button('own', "Count it as the team's own")}
          {button('refresh', 'Look again')}
          {'url' in server && (isSignedIn && !trouble ? button('sign out', 'Sign out') : button('sign in', 'Sign in'))}
        </div>
      </section>
      <section>
        <header class="split">
          <div>
            <h2>Its tools</h2>
            <p class="muted">
              Until you classify one, only admins get it, each call needs a click, and its description marks their runs.
            </p>
          </div>
          {entries.some(({ classification }) => !classification) && button('off', 'Turn the unclassified off')}
        </header>
        {entries.length > 0 ? (
          <ul class="card rows">
            {entries.map((entry) => (
              <ToolRow entry={entry} />
            ))}
          </ul>
        ) : (
          <p class="card muted">It has listed none.</p>
        )}
      </section>
    </>,
  );
}

async function changeServer(visit: Visit): Promise<Response> {
  const { person, site } = visit.var;
  const connection = connectionNamed(visit, idOf(visit));
  const { name } = connection.server;
  const { change } = await formOf(visit, Change);
  if (change === 'sign in') {
    const address = await connection.signIn.begin(person);
    return page(
      visit,
      {
        title: `Sign in to ${name}`,
        lead: 'Everybody whom you let use its tools will act with the account that you sign in with.',
      },
      <div class="buttons">
        <a class="button primary" href={address} rel="noreferrer">
          Continue to {hostOf(address)}
        </a>
      </div>,
    );
  }
  if (change === 'own' || change === 'outside') await site.mcp.catalog.setOwn(person, name, change === 'own');
  if (change === 'off') await site.mcp.catalog.turnOffTheRest(person, name);
  if (change === 'sign out') await connection.signIn.signOut();
  if (change === 'sign out' || change === 'refresh') await connection.reconnect();
  return goTo(visit, `/guard/servers/${name}`);
}

export const serverRoutes = new Hono<Env>()
  .use(requireAdmin)
  .get('/_callback', async (visit) => {
    const returned = queryOf(visit, Returned);
    const connection = connectionNamed(visit, returned.state.split('.')[0] ?? '');
    await connection.signIn.finish(visit.var.person, returned);
    await connection.reconnect();
    return goTo(visit, `/guard/servers/${connection.server.name}`, 'Signed in.');
  })
  .get('/:id', showServer)
  .post('/:id', changeServer);
