import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ALICE, BOB } from '../../support/company.js';
import { programOf, startMcpWorld } from '../../support/mcp-world.js';
import { ALL, call, say } from '../../support/model-server.js';

const stdio = (name, ...args) => ({
  command: process.execPath,
  args: [programOf(`server-${name}/dist/index.js`), ...args],
});
const env = { SAYSO_MODEL_WINDOW: '100000', SAYSO_ADMIN: 'alice@acme.example' };

test('the filesystem and memory servers work over stdio', { timeout: 60_000 }, async () => {
  let folder = '';
  const world = await startMcpWorld(
    ({ env: { SAYSO_HOME } }) => {
      folder = join(SAYSO_HOME, 'wiki');
      mkdirSync(folder);
      writeFileSync(join(folder, 'office.txt'), 'The office opens at eight');
      return {
        files: stdio('filesystem', folder),
        graph: { ...stdio('memory'), env: { MEMORY_FILE_PATH: join(folder, 'graph.jsonl') } },
      };
    },
    { env, process: true },
  );
  for (const name of ['files', 'graph']) expect((await world.lookAgain(name)).text).toContain('Not classified');
  for (const name of ['files__read_text_file', 'graph__search_nodes']) await world.classify(name);
  const read = (path) => world.dm(BOB, `${call('files__read_text_file', { path })} ${say(ALL)}`);
  expect((await read(join(folder, 'office.txt'))).words).toContain('opens at eight');
  expect((await read(join(folder, '..', 'mcp.json'))).words).toContain('Access denied');

  const entities = [{ name: 'Lisbon', entityType: 'city', observations: ['Has the offsite'] }];
  const { card } = await world.dm(
    ALICE,
    `${call('files__write_file', { path: join(folder, 'new.txt'), content: 'Hello' })} ${call('graph__create_entities', { entities })}`,
  );
  expect(existsSync(join(folder, 'new.txt'))).toBe(false);
  await world.click(ALICE, card, 'Approve');
  await world.click(
    ALICE,
    world.slack.posts.find(({ ts }) => ts === card.ts),
    'Approve',
  );
  expect(readFileSync(join(folder, 'new.txt'), 'utf8')).toBe('Hello');
  expect(
    (await world.command(['ask', `${call('graph__search_nodes', { query: 'Lisbon' })} ${say(ALL)}`])).stdout,
  ).toContain('Has the offsite');
});

test("the everything server works over stdio, and gets none of Sayso's settings", { timeout: 60_000 }, async () => {
  const world = await startMcpWorld(
    { all: { ...stdio('everything'), env: { COLOUR: 'teal' } } },
    { env, process: true },
  );
  await world.lookAgain('all');
  for (const name of ['get-env', 'get-tiny-image', 'get-structured-content']) await world.classify(`all__${name}`);
  await world.dm(
    BOB,
    [
      call('all__get-env', {}),
      call('all__get-tiny-image', {}),
      call('all__get-structured-content', { location: 'Chicago' }),
    ].join(' '),
  );
  expect(world.model.lastPrompt).toMatch(/"COLOUR": "teal".*It also gave an image.*"temperature"/s);
  expect(world.model.lastPrompt).not.toMatch(/SLACK_|SAYSO_/);
});

test('the everything server works over streamable HTTP, also after it has restarted', { timeout: 60_000 }, async () => {
  // It would listen on every interface, and does not say on which port.
  const onLoopback = `import net from 'node:net'; const { listen } = net.Server.prototype;
    net.Server.prototype.listen = function (port) { return listen.call(this, Number(port), '127.0.0.1', () => process.send(this.address().port)); };`;
  const serve = async (port) => {
    const args = [
      '--import',
      `data:text/javascript,${encodeURIComponent(onLoopback)}`,
      ...stdio('everything', 'streamableHttp').args,
    ];
    const child = spawn(process.execPath, args, {
      env: { PORT: String(port) },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    return { child, port: (await once(child, 'message'))[0] };
  };
  const { child, port } = await serve(0);
  const world = await startMcpWorld({ all: { type: 'http', url: `http://127.0.0.1:${port}/mcp` } }, { env });
  await world.lookAgain('all');
  await world.classify('all__get-sum');
  const sum = async (b) => (await world.dm(BOB, `${call('all__get-sum', { a: 40, b })} ${say(ALL)}`)).words;
  expect(await sum(2)).toContain('is 42');
  child.kill('SIGKILL');
  await once(child, 'exit');
  await serve(port);
  expect(await sum(3)).toContain('is 43');
});
