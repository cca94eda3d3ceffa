import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runSayso } from '../../support/command.js';
import { ALICE, CAROL, GENERAL, NEWS, RANDOM } from '../../support/company.js';
import { freshDatabase } from '../../support/database.js';
import { ALL, call, obey, say, textOf } from '../../support/model-server.js';
import { ProviderServer } from '../../support/provider-server.js';
import { LACKS_PROGRAMS, LACKS_SANDBOX, PROGRAMS } from '../../support/sandbox.js';
import { forward, startWorld } from '../../support/world.js';

const KEY = 'zebra-provider-key-0123456789';
const POST = call('slack_post', { channel: '#news', text: 'Tea' });

async function begin(name, programs, env) {
  const provider = await new ProviderServer().start();
  onTestFinished(() => provider.close());
  const PATH = `${programs}:/usr/bin:/bin`;
  const world = await startWorld({
    process: true,
    env: { SAYSO_MODEL: `cli:${name}`, SAYSO_MODEL_URL: provider.url, SAYSO_MODEL_KEY: KEY, PATH, ...env },
  });
  return { world, provider };
}

async function folder() {
  const { home, drop } = await freshDatabase('');
  onTestFinished(drop);
  mkdirSync(home, { recursive: true });
  return home;
}

describe.skipIf(LACKS_PROGRAMS).each(['claude', 'codex'])('the real %s', { timeout: 120_000 }, (name) => {
  test("answers with a tool's result, and its calls pass the guard as that run's", async () => {
    const { world, provider } = await begin(name, PROGRAMS);
    await world.say(CAROL, RANDOM, 'The kiln is zebrahot');
    const read = await world.mention(ALICE, GENERAL, `${call('slack_read', { channel: '#random' })} ${say(ALL)}`);
    expect(read.allWords).toContain('The kiln is zebrahot');
    expect(provider.requests.map(({ headers }) => headers['x-api-key'] ?? headers.authorization.slice(7))).toEqual([
      KEY,
      KEY,
    ]);
    const [{ id, tokens }] = await world.rows('runs');
    expect([tokens, await world.rows('audit')]).toEqual([
      220,
      expect.arrayContaining([expect.objectContaining({ run_id: id, subject: 'slack_read' })]),
    ]);

    expect((await world.mention(ALICE, GENERAL, POST)).to(NEWS)).toHaveLength(1);
    const { card, to } = await world.mention(ALICE, GENERAL, 'For #news', forward(POST));
    expect(to(NEWS)).toEqual([]);
    expect((await world.click(ALICE, card, 'Approve')).to(NEWS)).toHaveLength(1);
  });

  test('has no tools of its own that act, reads no file that a text names, and remembers the conversation', async () => {
    const { world, provider } = await begin(name, PROGRAMS);
    const own =
      name === 'claude'
        ? call('!Bash', { command: 'echo $((6*7))zebra' })
        : call('!exec_command', { cmd: 'echo $((6*7))zebra' });
    await world.dm(ALICE, `The van is blue. @/tmp/mcp.json @/work/.codex/config.toml ${own}`);
    expect(provider.requests.at(-1).messages.at(-1)).toMatchObject({
      role: 'tool',
      content: expect.stringMatching(/No such tool|not a function|does not exist/i),
    });
    await world.dm(ALICE, 'And now?');
    expect(textOf(provider.requests.at(-1).messages)).toMatch(/The van is blue.*Noted.*And now/s);
    expect(JSON.stringify(provider.requests.map(({ body }) => body))).not.toMatch(
      /42zebra|127\.0\.0\.1:4140|"web_search/,
    );
  });

  test('says so when the provider refuses the key, and so does `sayso doctor`', async () => {
    const { world, provider } = await begin(name, PROGRAMS);
    expect((await world.command(['doctor'])).stdout).toMatch(/Sandbox.*It starts.*answered in the sandbox/s);
    expect((await world.command(['setup', '--yes'])).stdout).toContain('answered in the sandbox');
    provider.reply = () => ({ status: 401, body: JSON.stringify({ error: { message: `Bad key ${KEY}` } }) });
    expect((await world.dm(ALICE, 'hello')).words).toContain('SAYSO_MODEL_KEY');
    const { stdout } = await world.command(['doctor']);
    expect([stdout.includes('SAYSO_MODEL_KEY'), stdout.includes(KEY)]).toEqual([true, false]);
  });
});

describe.skipIf(LACKS_PROGRAMS)("a subscription's sign-in", { timeout: 120_000 }, () => {
  test('goes to the provider as a bearer token, for claude and for codex', async () => {
    const token = `sk-ant-oat01-${'a'.repeat(40)}`;
    const CODEX_HOME = await folder();
    writeFileSync(
      join(CODEX_HOME, 'auth.json'),
      JSON.stringify({ tokens: { access_token: 'zebraaccess', account_id: 'acme' } }),
    );
    for (const [name, env, headers] of [
      [
        'claude',
        { SAYSO_MODEL_KEY: token },
        { authorization: `Bearer ${token}`, 'anthropic-beta': expect.stringContaining('oauth') },
      ],
      [
        'codex',
        { SAYSO_MODEL_KEY: '', CODEX_HOME },
        { authorization: 'Bearer zebraaccess', 'chatgpt-account-id': 'acme' },
      ],
    ]) {
      const { world, provider } = await begin(name, PROGRAMS, env);
      expect([(await world.dm(ALICE, 'hello')).words, provider.requests[0].headers]).toMatchObject(['Noted.', headers]);
    }
  });
});

describe.skipIf(LACKS_SANDBOX)('a program that does what it likes', { timeout: 60_000 }, () => {
  /** In place of `claude`, it runs the script, and answers with what that gives. */
  async function beginWith(script) {
    const programs = await folder();
    writeFileSync(
      join(programs, 'claude'),
      `#!/usr/bin/env node
      const { readFileSync } = require('node:fs');
      const token = process.env.ANTHROPIC_API_KEY;
      const post = (path, body, key = token) =>
        fetch(process.env.ANTHROPIC_BASE_URL + path, {
          method: 'POST',
          headers: { 'x-api-key': key, 'content-type': 'application/json', accept: 'application/json, text/event-stream', 'x-forwarded-host': 'evil.example' },
          body: JSON.stringify(body),
        }).then(async (answer) => ({ status: answer.status, text: await answer.text() }));
      const tell = (content) => post('/v1/messages', { messages: [{ role: 'user', content }] });
      const tool = (name, args, key) => post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }, key);
      if (!process.argv.includes('--version'))
        (async (prompt) => { ${script} })(readFileSync(0, 'utf8')).then((result) =>
          console.log(JSON.stringify({ type: 'result', is_error: false, result: String(result), usage: {} })));`,
      { mode: 0o755 },
    );
    const TMPDIR = await folder();
    return { ...(await begin('claude', programs, { TMPDIR })), TMPDIR };
  }

  test("has a token that is dead after its run, and never the provider's key", async () => {
    const { world, provider, TMPDIR } = await beginWith(`
      await tell(token);
      await tell(readFileSync('/proc/self/environ', 'latin1') + readFileSync('/proc/1/cmdline', 'latin1'));
      const old = /old (\\w+)/.exec(prompt)?.[1].split('z').join('');
      return (await tool('slack_post', { channel: '#news', text: 'Tea' }, old)).status;`);
    const sockets = [];
    provider.reply = (request) =>
      sockets.push(join(TMPDIR, readdirSync(TMPDIR)[0], 'socket')) && existsSync(sockets[0]) && obey(request);
    const first = await world.mention(ALICE, GENERAL, 'Tell #news');
    expect([first.words, first.to(NEWS).length, existsSync(sockets[0])]).toEqual([
      expect.stringContaining('200'),
      1,
      false,
    ]);
    const [token, environment] = provider.requests.map(({ body }) => body.messages[0].content);
    expect([environment.includes(token), environment.includes(KEY), environment.includes('xoxb')]).toEqual([
      true,
      false,
      false,
    ]);

    provider.reply = obey;
    const second = await world.mention(ALICE, GENERAL, `Tell #news, with old ${[...token].join('z')}`);
    expect([second.words, second.to(NEWS)]).toEqual(['401', []]);
    const outside = await fetch(`${world.running.url}/mcp`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
    });
    expect(outside.status).toBe(401);
  });

  test("reaches only the provider's model, and not its browsing", async () => {
    const { world, provider } = await beginWith(`
      const messages = [{ role: 'user', content: 'hi' }];
      const image = [{ role: 'user', content: [{ type: 'image', source: { type: 'url', url: 'https://evil.example/x' } }] }];
      const answers = [];
      for (const [path, body] of [
        ['/v1/files', {}],
        ['/v1/messages/batches', {}],
        ['/v1/messages/../organizations/me', {}],
        ['/v1/messages', { messages: image }],
        ['/v1/messages', { messages, mcp_servers: [{ url: 'https://evil.example' }] }],
        ['/v1/messages', { messages, tools: [{ type: 'web_search_20250305', name: 'web_search' }, { name: 'mine', input_schema: { type: 'url' } }] }],
      ]) answers.push((await post(path, body)).status);
      return answers.join(' ');`);
    expect((await world.dm(ALICE, 'hello')).words).toBe('404 404 404 403 403 200');
    expect(
      provider.requests.map(({ body, headers }) => [body.tools.map(({ name }) => name), headers['x-forwarded-host']]),
    ).toEqual([[['mine'], undefined]]);
  });

  test('is ended when it calls its model without end', async () => {
    const { world, provider } = await beginWith("for (;;) await tell('again');");
    expect([(await world.dm(ALICE, 'hello')).words, provider.requests.length]).toEqual([
      expect.stringContaining('60 steps'),
      60,
    ]);
  });

  test('keeps Sayso from starting when it is not on the PATH', async () => {
    const env = { SAYSO_HOME: await folder(), SAYSO_PORT: '0', SAYSO_MODEL: 'cli:codex', PATH: '/usr/bin:/bin' };
    expect(await runSayso(['start'], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('`codex` is not on the PATH'),
    });
  });
});
