import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, useBrowser } from '../support/browser.js';
import { startWorld } from '../support/world.js';

// Skipped on a machine without a browser. In CI that is a failure.
describe.skipIf(!CHROMIUM && !process.env.CI)('single sign-on', { timeout: 120_000 }, () => {
  const newPage = useBrowser();

  /** A real provider, whose sign-in form is replaced by `next.login`. An address that starts with "un" is not verified. */
  async function withProvider() {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const issuer = `http://127.0.0.1:${server.address().port}`;
    const world = await startWorld({
      env: { SAYSO_OIDC_ISSUER: issuer, SAYSO_OIDC_CLIENT_ID: 'sayso', SAYSO_OIDC_CLIENT_SECRET: 'loopback-secret' },
    });
    const provider = new Provider(issuer, {
      clients: [
        {
          client_id: 'sayso',
          client_secret: 'loopback-secret',
          redirect_uris: [`${world.running.url}/sign-in/oidc/callback`],
        },
      ],
      claims: { email: ['email', 'email_verified'] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      cookies: { keys: ['loopback'] },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: sub.replace(/^un/, ''), email_verified: !sub.startsWith('un') }),
      }),
    });
    const next = {};
    server.on('request', async (request, response) => {
      if (!request.url.startsWith('/interaction')) return provider.callback()(request, response);
      const grant = new provider.Grant({ accountId: next.login, clientId: 'sayso' });
      grant.addOIDCScope('openid email');
      await provider.interactionFinished(request, response, {
        login: { accountId: next.login },
        consent: { grantId: await grant.save() },
      });
    });
    const signIn = async (login, tamper) => {
      next.login = login;
      const page = await newPage(world, { hosts: [issuer] });
      await page.goto('/');
      if (tamper) {
        const location = (await page.request.get('/sign-in/oidc', { maxRedirects: 0 })).headers().location;
        await page.goto(await tamper(new URL(location), page));
      } else await page.getByRole('link', { name: 'Sign in with single sign-on' }).click();
      await page.locator('.me, [role=alert]').waitFor();
      const text = await page.locator('.me, [role=alert]').innerText();
      return { text, isIn: (await page.request.get('/memory', { maxRedirects: 0 })).status() === 200 };
    };
    return { world, server, signIn };
  }

  test('lets in a member with a verified address, and nobody else', async () => {
    const { signIn } = await withProvider();
    expect(await signIn('Bob@acme.example')).toEqual({ text: expect.stringContaining('Bob Baker'), isIn: true });
    expect(await signIn('unbob@acme.example')).toEqual({
      text: expect.stringContaining('did not vouch'),
      isIn: false,
    });
    for (const login of ['stranger@acme.example', 'gus@acme.example', 'xena@acme.example']) {
      expect(await signIn(login)).toEqual({ text: expect.stringContaining('belongs to no member'), isIn: false });
    }
  });

  test('fails closed on another state, nonce or code challenge, in another browser, and when the provider is down', async () => {
    const { signIn, server } = await withProvider();
    expect((await signIn('bob@acme.example', (url) => url.href)).isIn).toBe(true);
    for (const name of ['state', 'nonce', 'code_challenge']) {
      const changed = (url) => url.href.replace(url.searchParams.get(name), 'x'.repeat(43));
      expect(await signIn('bob@acme.example', changed), name).toEqual({
        text: expect.stringContaining('did not go through'),
        isIn: false,
      });
    }
    const elsewhere = (url, page) =>
      page
        .context()
        .clearCookies()
        .then(() => url.href);
    expect(await signIn('bob@acme.example', elsewhere)).toEqual({
      text: expect.stringContaining('did not begin in this browser'),
      isIn: false,
    });
    server.close().closeAllConnections();
    expect(await signIn('bob@acme.example')).toEqual({
      text: expect.stringContaining('did not go through'),
      isIn: false,
    });
  });
});
