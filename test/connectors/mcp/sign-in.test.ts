import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { expect, test } from 'vitest';
import { BOB } from '../../support/company.js';
import { startMcpWorld, startTracker } from '../../support/mcp-world.js';
import { ALL, call, say } from '../../support/model-server.js';
import { textOf, Visitor } from '../../support/visitor.js';
import { listen } from '../../support/web-server.js';

/** A tracker behind a real OAuth provider, which registers clients itself or knows one already. */
async function begin(oauth) {
  const [tracker, server] = [await startTracker(), createServer()];
  const issuer = `http://127.0.0.1:${await listen(server)}`;
  const world = await startMcpWorld({
    tracker: { url: tracker.url, headers: { 'X-Team-Key': 'for-the-tracker-alone' }, oauth },
  });
  const known = {
    client_id: 'sayso',
    client_secret: 'loopback-secret',
    grant_types: ['authorization_code', 'refresh_token'],
  };
  const provider = new Provider(issuer, {
    clients: [{ ...known, redirect_uris: [`${world.running.url}/guard/servers/_callback`] }],
    scopes: ['issues', 'offline_access'],
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    expiresWithSession: () => false,
    cookies: { keys: ['loopback'] },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !oauth },
      resourceIndicators: { useGrantedResource: () => true, getResourceServerInfo: () => ({ scope: 'issues' }) },
    },
  });
  const seen = { headers: [], tokens: [] };
  tracker.issuer = issuer;
  server.on('request', async (request, response) => {
    seen.headers.push(request.headers);
    if (!request.url.startsWith('/interaction')) return provider.callback()(request, response);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'alice', clientId: params.client_id });
    grant.addOIDCScope('issues offline_access');
    grant.addResourceScope(tracker.url, 'issues');
    await provider.interactionFinished(request, response, {
      login: { accountId: 'alice' },
      consent: { grantId: await grant.save() },
    });
  });
  tracker.admits = async ({ url, headers }, response) => {
    if (url === '/about')
      return void response.end(
        JSON.stringify({
          resource: tracker.url,
          authorization_servers: [tracker.issuer],
          scopes_supported: ['issues'],
        }),
      );
    const token = await provider.AccessToken.find(headers.authorization?.slice('Bearer '.length));
    if (token?.aud === tracker.url) return seen.tokens.push(token);
    response
      .writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${new URL('/about', tracker.url)}"` })
      .end();
  };
  /** Goes through the provider as a browser would, and gives the path at which it comes back. */
  const leave = async () => {
    const { html } = await world.admin.post('/guard/servers/tracker', { change: 'sign in' });
    let url = textOf(/href="([^"]+)" rel="noreferrer"/.exec(html)?.[1] ?? html);
    for (let cookie = ''; url.startsWith(issuer);) {
      const { headers } = await fetch(url, { redirect: 'manual', headers: { cookie } });
      cookie = [...headers.getSetCookie().map((one) => one.split(';')[0]), cookie].join('; ');
      url = new URL(headers.get('location'), url).href;
    }
    return url.slice(world.running.url.length);
  };
  return { world, tracker, seen, leave };
}

test.each([
  ['that registers Sayso itself', undefined],
  ['that knows Sayso already', { clientId: 'sayso', clientSecret: 'loopback-secret' }],
])('an admin signs in with a provider %s, and the token is sealed and renewed', async (_, oauth) => {
  const { world, tracker, seen, leave } = await begin(oauth);
  expect((await world.lookAgain('tracker')).text).toContain('wants a sign-in');
  const back = await leave();
  expect((await (await Visitor.as(world, BOB)).get(back)).status).toBe(403);
  expect((await world.admin.get(back.replace(/state=tracker\.\w/, 'state=tracker.x'))).text).toContain(
    'You did not begin that sign-in',
  );
  expect((await world.admin.get(back)).location).toBe('/guard/servers/tracker');
  expect((await world.admin.get(back)).text).toContain('You did not begin that sign-in');

  await world.classify('tracker__find');
  tracker.answers.find = ({ headers }) => `Signed in as ${headers.authorization.slice(7)}`;
  const find = async () => (await world.dm(BOB, `${call('tracker__find', {})} ${say(ALL)}`)).words;
  expect(await find()).toContain('Signed in as [access token removed]');
  const first = seen.tokens.at(-1);
  await first.destroy();
  await world.restart();
  await find();
  expect([tracker.calls.length, seen.tokens.at(-1).jti === first.jti]).toEqual([2, false]);
  for (const { jti } of seen.tokens) expect(await world.stored()).not.toContain(jti);
  expect(JSON.stringify(seen.headers)).not.toContain('for-the-tracker-alone');

  await world.admin.post('/guard/servers/tracker', { change: 'sign out' });
  expect(await find()).toContain('wants a sign-in');
});

test('a code and a configured secret go only to the service at which the sign-in began', async () => {
  const { world, tracker, leave } = await begin({ clientId: 'sayso', clientSecret: 'loopback-secret' });
  const misnamed = (await leave()).replace(/iss=[^&]+/, 'iss=https://other.example');
  expect((await world.admin.get(misnamed)).text).toContain('The sign-in to tracker failed');

  const back = await leave();
  const posts = [];
  const other = createServer(({ method, url }, response) => {
    if (method === 'POST') posts.push(url);
    response.writeHead(404).end();
  });
  tracker.issuer = `http://127.0.0.1:${await listen(other)}`;
  expect((await world.admin.get(back)).location).toBe('/guard/servers/tracker');
  expect((await world.admin.post('/guard/servers/tracker', { change: 'sign in' })).text).toContain(
    'names another sign-in service',
  );
  expect(posts).toEqual([]);
});
