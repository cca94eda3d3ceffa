import { Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { z } from 'zod';
import {
  describeReach,
  MAX_TOKEN_DAYS,
  makeToken,
  reachOpenTo,
  revokeToken,
  TOKEN_DAYS,
  tokensOf,
} from '../../bot/tokens.js';
import { fieldsOf, formOf, Id } from '../input.js';
import { goTo } from '../session.js';
import type { Env, Visit } from '../site.js';
import { capitalised, counted } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Choice, Post, Row, Tick, When } from '../ui/parts.js';

const LIFETIMES = Object.fromEntries([7, 30, TOKEN_DAYS, MAX_TOKEN_DAYS].map((days) => [days, counted(days, 'day')]));

export async function tokenSection({ var: { core, person } }: Visit): Promise<Child> {
  const now = core.clock();
  const open = await reachOpenTo(core, person);
  const tokens = await tokensOf(core, person);
  return (
    <section id="tokens">
      <h2>Tokens</h2>
      <p class="muted">
        A token lets a program use the API and the MCP server in your name, and read what its scopes allow. Whatever it
        wants done waits for your click.
      </p>
      {tokens.length > 0 && (
        <ul class="card rows">
          {tokens.map((token) => (
            <Row
              title={<bdi>{token.name}</bdi>}
              note={
                <>
                  Reads {describeReach(open, token)}.{' '}
                  {token.usedAt ? (
                    <>
                      Last used <When time={token.usedAt} now={now} />
                    </>
                  ) : (
                    'Never used'
                  )}
                  . Ends <When time={token.expiresAt} now={now} />.
                </>
              }
            >
              <Post to="/account/tokens/revoke" fields={{ id: token.id }} look="danger">
                Revoke
              </Post>
            </Row>
          ))}
        </ul>
      )}
      <form class="card stack fields" method="post" action="/account/tokens">
        <div class="filters">
          <label class="grow">
            What it is for
            <input name="name" placeholder="My editor" required maxlength={80} autocomplete="off" />
          </label>
          <Choice label="It lasts" name="days" chosen={String(TOKEN_DAYS)} options={LIFETIMES} />
        </div>
        <fieldset>
          <legend>What it may read</legend>
          <div class="buttons">
            {[...open].map(([reach, words]) => (
              <Tick
                name="scope"
                value={reach}
                label={reach.includes(':') ? words : capitalised(words)}
                on={reach === 'workspace'}
              />
            ))}
          </div>
        </fieldset>
        <div class="buttons">
          <button type="submit" class="primary">
            Make a token
          </button>
        </div>
      </form>
    </section>
  );
}

export const tokenRoutes = new Hono<Env>()
  .post('/', async (visit) => {
    const { core, person, session } = visit.var;
    const form = await formOf(visit, z.object({ name: z.string(), days: z.coerce.number() }));
    const token = await makeToken(
      core,
      person,
      { ...form, scopes: (await fieldsOf(visit)).getAll('scope') },
      session.method,
    );
    const server = { type: 'http', url: `${core.pageUrl}/mcp`, headers: { Authorization: `Bearer ${token}` } };
    return page(
      visit,
      { title: 'Your new token', lead: 'Copy it now. Sayso keeps only its hash, and cannot show it again.' },
      <div class="card stack">
        <pre>{token}</pre>
        <h2>For an MCP client</h2>
        <pre>{JSON.stringify({ mcpServers: { sayso: server } }, null, 2)}</pre>
        <p>
          The API takes the same header. <a href="/api/v1/openapi.json">Its OpenAPI document</a> lists every route.
        </p>
        <div class="buttons">
          <a class="button" href="/account#tokens">
            Done
          </a>
        </div>
      </div>,
    );
  })
  .post('/revoke', async (visit) => {
    const { name } = await revokeToken(
      visit.var.core,
      visit.var.person,
      (await formOf(visit, z.object({ id: Id }))).id,
    );
    return goTo(visit, '/account', `“${name}” is revoked.`);
  });
