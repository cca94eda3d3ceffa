import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readEnvironment } from '../../src/cli/environment.js';
import { readSettings } from '../../src/cli/settings.js';
import { runSayso, startSayso } from '../support/command.js';
import { ALICE, BOB } from '../support/company.js';
import { freshDatabase } from '../support/database.js';
import { startWorld } from '../support/world.js';

async function emptyHome() {
  const database = await freshDatabase();
  onTestFinished(() => database.drop());
  return database;
}

test('with no settings it starts, and the other commands work beside it', async () => {
  const { home } = await emptyHome();
  const env = { SAYSO_HOME: join(home, 'new', 'folder'), SAYSO_PORT: '0' };
  const server = await startSayso(env);
  onTestFinished(() => server.stop());
  expect(await (await fetch(`${server.url}/healthz`)).text()).toBe('ok');
  expect(server.output.stdout).toContain('answers from memory alone');
  expect(statSync(join(env.SAYSO_HOME, 'sayso.db')).mode & 0o077).toBe(0);

  expect(await runSayso(['ask', 'remember', 'the offsite is in Lisbon'], env)).toMatchObject({ code: 0, stderr: '' });
  expect((await runSayso(['ask', 'Where is the offsite?'], env)).stdout).toContain('- the offsite is in Lisbon');
  const { stdout } = await runSayso(['memory', 'search', '--json'], env, {
    input: '\uFEFFoffsite\r\n\r\n"lisbon* OR (\r\nnothing',
  });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).length),
  ).toEqual([1, 0, 1, 0]);

  const second = await runSayso(['start'], { ...(await emptyHome()).env, SAYSO_PORT: new URL(server.url).port });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Port \d+ is in use.*SAYSO_PORT\.\n$/) });
  expect((await server.stop()).code).toBe(0);
});

test('a first try that goes wrong is told what to give', async () => {
  const { env } = await emptyHome();
  const add = ['job', 'add', 'Morning', '--schedule', 'daily at 9', '--yes'];
  expect(await runSayso(add, env)).toMatchObject({ code: 1, stderr: expect.stringContaining('sources for a digest') });
  expect((await runSayso([...add, '--kind', 'reminder'], env)).stderr).toContain('what the reminder is to say');
  expect((await runSayso([...add, '--sources', 'everything'], env)).code).toBe(0);
  expect((await runSayso(['job', 'edit', 'Morning', '--to', 'page'], env)).stdout).toContain('“Morning” is changed.');
  expect((await runSayso(['memory', 'forget', 'offsite'], env)).stderr).toContain(
    '`sayso memory search` shows the ids',
  );
  expect((await runSayso(['--help'], env)).stdout).toContain('The first admin is you');
});

test('sayso ask opens no socket beside the server, and fails with the model', async () => {
  const world = await startWorld();
  expect(await world.command(['ask', 'Hello'])).toEqual({ code: 0, stdout: 'Noted.\n', stderr: '' });
  expect(world.slack.calls.filter(({ method }) => method === 'apps.connections.open')).toHaveLength(1);
  world.model.reply = () => ({ status: 401, body: '{}' });
  expect(await world.command(['ask', 'Hello'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('SAYSO_MODEL_KEY'),
    stderr: '',
  });
});

test('SAYSO_ADMIN makes the terminal and a Slack profile one person, with what both had said', async () => {
  const world = await startWorld();
  await world.command(['ask', 'remember my locker is 17']);
  await world.dm(BOB, 'remember my locker key is blue');
  await world.dm(ALICE, 'remember my locker is 99');
  expect(await world.search('locker')).toHaveLength(1);

  world.env.SAYSO_ADMIN = 'Bob@acme.example';
  expect((await world.search('locker')).map(({ text }) => text).sort()).toEqual([
    'my locker is 17',
    'my locker key is blue',
  ]);
  expect((await world.dm(BOB, 'forget locker 17')).words).toContain('Forgotten');

  // A change of admin hands over the terminal, and merges nobody.
  world.env.SAYSO_ADMIN = 'alice@acme.example';
  expect(await world.search('locker')).toMatchObject([{ text: 'my locker is 99' }]);
});

describe('a bad setting is named at start, with its fix', () => {
  const problem = (values) => () => readSettings({ home: '/', values });
  test.each([
    [{ SAYSO_PORT: '80a' }, /SAYSO_PORT must be a whole number/],
    [{ SAYSO_DAILY_TOKENS: '1,000' }, /SAYSO_DAILY_TOKENS .* digits only/],
    [{ SAYSO_MODEL: 'gpt-5' }, /SAYSO_MODEL must be anthropic:NAME/],
    [{ SAYSO_MODEL: 'anthropic:x' }, /SAYSO_MODEL_KEY is missing.*ANTHROPIC_API_KEY/],
    [{ SAYSO_MODEL: 'compatible:x' }, /SAYSO_MODEL_URL is missing/],
    [{ SAYSO_MODEL: 'compatible:x', SAYSO_MODEL_URL: 'localhost:8080' }, /SAYSO_MODEL_URL must be a URL such as/],
    [{ SAYSO_MODEL_URL: 'http://127.0.0.1/v1' }, /SAYSO_MODEL is not/],
    [{ SLACK_BOT_TOKEN: 'xoxb-1' }, /SLACK_APP_TOKEN is missing/],
    [{ SLACK_BOT_TOKEN: 'xapp-1', SLACK_APP_TOKEN: 'xoxb-1' }, /must start with xoxb-.*\n.*must start with xapp-/],
    [{ DATABASE_URL: 'mysql://x' }, /DATABASE_URL must be a URL such as postgres/],
    [{ SAYSO_ADMIN: 'Dana <d@x.example>' }, /SAYSO_ADMIN must be one mail address/],
    [{ SAYSO_MODLE: 'openai:x' }, /SAYSO_MODLE is no setting. Did you mean SAYSO_MODEL\?/],
    [{ SAYSO_MODEL_API_KEY: 'x' }, /Did you mean SAYSO_MODEL_KEY\?/],
    [{ SAYSO_KEEP_CONVERSATION_DAYS: '900' }, /Did you mean SAYSO_KEEP_CONVERSATIONS_DAYS\?/],
  ])('%j', (values, pattern) => expect(problem(values)).toThrow(pattern));

  test("twin: every name in the reference is known, and a name of somebody else's is left alone", () => {
    const documented = readFileSync('docs/reference.md', 'utf8').match(/SAYSO_[A-Z_]+/g);
    const others = [
      'SAYSO_SERVICE_HOST',
      'SAYSO_PORT_4141_TCP',
      'SAYSO_TAG',
      'SAYSO_TRACKER_TOKEN',
      'SLACK_USER_TOKEN',
      ...['DB', 'PG', 'UI', 'MODEL', 'SEARCH', 'SMTP'].map((service) => `SAYSO_${service}_PORT`),
      ...['GH_TOKEN', 'MCP_URL', 'DOMAIN', 'UID', 'NAME', 'VAULT_KEY_OLD'].map((name) => `SAYSO_${name}`),
    ];
    expect(problem(Object.fromEntries([...documented, ...others].map((name) => [name, ''])))).not.toThrow();
    for (const name of documented) expect(problem({ [`${name}X`]: '1' })).toThrow(`Did you mean ${name}?`);
  });

  test("twin: a provider's usual key serves that provider, and no other server", () => {
    const model = (values) => problem({ OPENAI_API_KEY: 'usual', ...values })().model;
    expect(model({ SAYSO_MODEL: 'openai:x' }).key).toBe('usual');
    expect(model({ SAYSO_MODEL: 'compatible:llama3:8b', SAYSO_MODEL_URL: 'http://127.0.0.1:11434/v1' })).toMatchObject({
      name: 'llama3:8b',
      key: undefined,
      window: 4096,
    });
  });

  test('a token that Slack refuses, or a data folder that cannot be made, ends the start with one line', async () => {
    const world = await startWorld();
    await world.stop();
    const file = join(world.env.SAYSO_HOME, 'a-file');
    writeFileSync(file, '');
    for (const [name, value] of [
      ['SLACK_BOT_TOKEN', 'xoxb-wrong'],
      ['SLACK_APP_TOKEN', 'xapp-wrong'],
      ['SAYSO_HOME', join(file, 'x')],
    ]) {
      const { code, stderr } = await runSayso(['start'], { ...world.env, DATABASE_URL: '', [name]: value });
      expect(code).toBe(1);
      expect(stderr.trim().split('\n').at(-1)).toContain(name);
      expect(stderr).not.toMatch(/-wrong|\n\s+at /);
    }
  });
});

describe('the settings file', () => {
  const read = async (text, variables) => {
    const { home } = await emptyHome();
    writeFileSync(join(home, 'settings.env'), text);
    return readEnvironment({ SAYSO_HOME: home, ...variables }).values.SAYSO_PORT;
  };

  test.each([
    'SAYSO_PORT=5',
    '\uFEFFSAYSO_PORT=5\r\n',
    '# mine\n\nexport SAYSO_PORT = "5" # why\n',
    "sayso_port='5'  ",
  ])('reads %j', async (text) => {
    expect(await read(text)).toBe('5');
  });

  test('yields to the environment', async () => expect(await read('SAYSO_PORT=5', { SAYSO_PORT: '6' })).toBe('6'));

  test.each([
    ['\nSAYSO_PORT: 5', /Line 2 .* not NAME=value/],
    ['SAYSO_PORT=“5”', /straight quotes/],
    ['SAYSO_PORT=5\nSAYSO_PORT=6', /Line 2 .* a second time/],
    [Buffer.from('\uFEFFSAYSO_PORT=5', 'utf16le'), /UTF-8/],
  ])('names the fault in %j', (text, pattern) => expect(read(text)).rejects.toThrow(pattern));
});
