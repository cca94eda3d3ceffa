import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runSayso } from '../support/command.js';
import { BOB, CAROL } from '../support/company.js';
import { startWorld } from '../support/world.js';

const usesTools = () => ({ calls: [['echo', '{"word":"ready"}']] });

describe('sayso setup, without prompts', () => {
  test('proves the model, checks Slack, and saves what a later start needs', async () => {
    const world = await startWorld();
    world.model.reply = usesTools;
    const { SAYSO_MODEL, SAYSO_MODEL_URL, SAYSO_HOME, DATABASE_URL, ...slack } = world.env;
    const file = join(SAYSO_HOME, 'settings.env');
    writeFileSync(file, '# Mine\r\nSAYSO_DAILY_TOKENS=5000\r\nSAYSO_MODEL=compatible:old\r\n');
    const options = ['--model', SAYSO_MODEL, '--model-url', SAYSO_MODEL_URL, '--admin', 'alice@acme.example'];
    const { code, stdout } = await runSayso(['setup', ...options], {
      ...slack,
      SAYSO_HOME,
      SAYSO_MODEL_KEY: 'a key #1',
    });
    expect([code, world.model.requests.length]).toEqual([0, 1]);
    expect(stdout).toMatch(/✓ Model.*can use tools.*✓ Slack bot token.*✓ Slack scopes.*✓ Slack app token/s);
    expect(stdout).not.toMatch(/xoxb-|a key/);
    expect(readFileSync(file, 'utf8')).toMatch(
      /^# Mine\nSAYSO_DAILY_TOKENS=5000\nSAYSO_MODEL=compatible:obedient\n.*KEY="a key #1"/s,
    );
    expect(statSync(file).mode & 0o077).toBe(0);

    const doctor = await runSayso(['doctor'], {
      SAYSO_HOME,
      SAYSO_PORT: new URL(world.running.url).port,
      ...(DATABASE_URL && { DATABASE_URL }),
    });
    expect(doctor.stdout).toMatch(/✓ First admin +Alice Archer.*✓ Page.*Nothing is failing/s);
    expect(doctor.stdout).not.toMatch(/[✗!] /);
    expect(world.slack.connections).toBe(1);
  });

  test('saves nothing that fails, and gives the link that creates the Slack app', async () => {
    const world = await startWorld();
    world.model.reply = () => ({ status: 401, body: '{"error":{"message":"bad key my-wrong-key"}}' });
    const { SAYSO_MODEL, SAYSO_MODEL_URL, SAYSO_HOME } = world.env;
    const { code, stdout } = await runSayso(['setup', '--yes'], {
      SAYSO_MODEL,
      SAYSO_MODEL_URL,
      SAYSO_HOME,
      SAYSO_MODEL_KEY: 'my-wrong-key',
    });
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ Model.*SAYSO_MODEL_KEY/);
    expect(stdout).not.toContain('my-wrong-key');
    expect(existsSync(join(SAYSO_HOME, 'settings.env'))).toBe(false);
    const manifest = JSON.parse(
      new URL(/https:\/\/api\.slack\.com\S+/.exec(stdout)[0]).searchParams.get('manifest_json'),
    );
    expect(manifest).toEqual(JSON.parse((await runSayso(['slack', 'manifest'], {})).stdout));
    expect(manifest.settings.socket_mode_enabled).toBe(true);
  });
});

describe('sayso doctor', () => {
  test('names every fault at once, each with its fix', async () => {
    const world = await startWorld();
    world.slack.scopes = world.slack.scopes.filter((scope) => scope !== 'files:read');
    const file = join(world.env.SAYSO_HOME, 'settings.env');
    writeFileSync(file, '');
    chmodSync(file, 0o644);
    chmodSync(world.env.SAYSO_HOME, 0o755);
    const url = world.running.url;
    await world.stop();
    const broken = {
      SLACK_APP_TOKEN: 'xapp-wrong',
      SAYSO_URL: url,
      SAYSO_OIDC_ISSUER: url,
      SAYSO_OIDC_CLIENT_ID: 'sayso',
    };
    const { code, stdout } = await runSayso(['doctor'], { ...world.env, ...broken });
    expect(code).toBe(1);
    for (const line of [
      /✗ Privacy.*chmod 600/,
      /! Model.*did not use the tool.*--jinja/,
      /✗ Slack scopes.*files:read.*reinstall/,
      /✗ Slack app token.*connections:write/,
      /! First admin.*Set SAYSO_ADMIN/,
      /! Page.*sayso start/,
      /✗ Single sign-on.*SAYSO_OIDC_ISSUER/,
    ]) {
      expect(stdout).toMatch(line);
    }
  });

  test('names bad settings', async () => {
    const { code, stdout } = await runSayso(['doctor'], {
      SAYSO_HOME: '/nonexistent',
      SAYSO_URL: 'https://a.example/sayso',
      SAYSO_OIDC_ISSUER: 'http://a.example',
    });
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ Settings +SAYSO_URL must have no path.*\n.*SAYSO_OIDC_ISSUER must use https/);
  });
});

test('a saved key goes to its own server, and to no other', async () => {
  const [one, other] = [await startWorld(), await startWorld()];
  const keys = [];
  for (const { model } of [one, other])
    model.reply = (_, { headers }) => keys.push(headers.authorization) && usesTools();
  const { SAYSO_HOME } = one.env;
  const setup = ({ model }, env) =>
    runSayso(['setup', '--model', 'compatible:a', '--model-url', model.url], { SAYSO_HOME, ...env });
  await setup(one, { SAYSO_MODEL_KEY: 'key-of-one' });
  await setup(one);
  await setup(other);
  expect(keys).toEqual(['Bearer key-of-one', 'Bearer key-of-one', undefined]);
  expect(readFileSync(join(SAYSO_HOME, 'settings.env'), 'utf8')).not.toContain('key-of-one');
});

test('doctor names whom SAYSO_ADMIN points at, and hands them nothing', async () => {
  const world = await startWorld();
  await world.dm(BOB, 'hello');
  const before = await world.rows('identities');
  const { stdout } = await runSayso(['doctor'], { ...world.env, SAYSO_ADMIN: 'bob@acme.example' });
  expect(stdout).toMatch(/First admin +Bob Baker/);
  expect(await world.rows('identities')).toEqual(before);
});

test('Sayso starts after its first admin has left, and says how to name another', async () => {
  const world = await startWorld({ process: true, env: { SAYSO_ADMIN: 'carol@acme.example' } });
  const carol = Object.assign(world.slack.users.get(CAROL), { deleted: true });
  await world.slack.event({ type: 'user_change', user: carol });
  await world.restart();
  expect((await world.command(['login'])).stderr).toContain('Set SAYSO_ADMIN');
  expect((await world.command(['doctor'])).stdout).toMatch(/✗ First admin.*Set SAYSO_ADMIN/);
  world.env.SAYSO_ADMIN = 'bob@acme.example';
  await world.restart();
  expect((await world.command(['login'])).stderr).toContain('Bob Baker');
  expect((await world.rows('people')).filter(({ appointed }) => appointed)).toMatchObject([{ name: 'Bob Baker' }]);
});
