import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ALICE, BOARD, BOB, CAROL, GENERAL, RANDOM } from '../support/company.js';
import { exportOf, START, startTerminal } from '../support/files.js';
import { Visitor } from '../support/visitor.js';
import { startWorld } from '../support/world.js';

const TOPICS = [/puppy|dog/i, /invoice|bill/i, /flight|plane/i];

/** An embedding server that knows three topics. Like some real models, it finds all texts somewhat alike. */
async function startEmbeddings() {
  const state = { texts: [], status: 200 };
  const server = createServer(async (request, response) => {
    const { input, model } = await json(request);
    state.texts.push(...input);
    const vectorOf = (text) => {
      const topics = TOPICS.map((topic) => Number(topic.test(text)));
      const own = Array.from({ length: 64 }, (_, index) => (index === text.length % 64 ? 0.5 : 0));
      return [1, ...(model === 'other' ? topics.reverse() : topics), ...own];
    };
    const status = input.some((text) => text.includes('poison')) ? 400 : state.status;
    response
      .writeHead(status, { 'content-type': 'application/json' })
      .end(JSON.stringify({ data: input.map((text) => ({ embedding: vectorOf(text) })) }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(state, {
    env: {
      SAYSO_EMBEDDINGS: 'compatible:topics',
      SAYSO_EMBEDDINGS_URL: `http://127.0.0.1:${server.address().port}/v1`,
    },
  });
}

const FILES = exportOf(
  ['Ann: We adopted a puppy', 'Ann: The invoice is late', 'Ann: poison'].map((line, index) => [
    line,
    { ts: `${START + index * 86_400}.000100` },
  ]),
);
const filled = (world) =>
  expect
    .poll(
      async () =>
        [...(await world.rows('quotes')), ...(await world.rows('memories'))].every(({ embedded }) => embedded > 0),
      { timeout: 10_000 },
    )
    .toBe(true);

test('an import is found by meaning, though the server refuses one of its texts', async () => {
  const terminal = await startTerminal((await startEmbeddings()).env);
  expect(await terminal.import(FILES)).toMatchObject({ code: 0, stderr: '' });
  const [[dog], [bill], [poison]] = await terminal.search('dog', 'bill', 'poison');
  expect([dog.text, bill.text, poison.text]).toEqual(['We adopted a puppy', 'The invoice is late', 'poison']);
});

test('a secret typed into a search is not sent to the embedding model, and the rest is', async () => {
  const embeddings = await startEmbeddings();
  const terminal = await startTerminal({ ...embeddings.env, SAYSO_EMBEDDINGS_KEY: 'kestrel-73-marmalade' });
  await terminal.import(FILES);
  embeddings.texts.length = 0;
  await terminal.search('dog kestrel-73-mar\u200bmalade', 'bill password: Tr0ub4dor&3', 'dog kestrel');
  expect(embeddings.texts.filter((text) => /^(dog|bill) /.test(text))).toEqual([
    expect.stringMatching(/^dog \[[a-z ]+ removed\]$/i),
    'bill password: [password removed]',
    'dog kestrel',
  ]);
});

test('vectors from another model are not used, and are made anew', async () => {
  const terminal = await startTerminal((await startEmbeddings()).env);
  await terminal.import(FILES);
  terminal.env.SAYSO_EMBEDDINGS = 'compatible:other';
  expect(await terminal.run(['memory', 'search', 'plane'])).toMatchObject({
    stdout: 'Nothing matches.\n',
    stderr: expect.stringContaining('3 memories are found by their words alone'),
  });
  await terminal.import(FILES);
  expect((await terminal.search('dog'))[0][0].text).toBe('We adopted a puppy');
});

test('the server fills in the background, follows edits, and keeps to scopes', async () => {
  const world = await startWorld({ env: (await startEmbeddings()).env });
  const asked = async (user, question) => (await world.mention(user, RANDOM, question)).words;
  const { message } = await world.say(CAROL, GENERAL, 'We adopted a puppy');
  await world.say(ALICE, BOARD, 'The secret flight is booked');
  await world.mention(ALICE, GENERAL, 'remember each invoice needs two signatures');
  await filled(world);
  expect(await asked(BOB, 'Who has a dog?')).toContain('puppy');
  expect(await asked(BOB, 'Who signs off a bill?')).toContain('two signatures');
  expect(await asked(BOB, 'Which plane?')).toBe('Noted.');
  expect((await world.dm(CAROL, 'Which plane?')).words).toContain('secret flight');
  await world.during(() => world.slack.edit(message, 'We adopted a plan'));
  await filled(world);
  expect(await asked(BOB, 'Who has a dog?')).toBe('Noted.');
});

test('while the model is down, words still find things, and Status and doctor name the fix', async () => {
  const embeddings = await startEmbeddings();
  const world = await startWorld({ env: embeddings.env });
  await world.say(CAROL, GENERAL, 'We adopted a puppy');
  await filled(world);
  embeddings.status = 401;
  expect((await world.mention(BOB, RANDOM, 'Who adopted a puppy?')).words).toContain('quote from Carol');
  expect((await (await Visitor.as(world, BOB)).get('/status')).text).toMatch(/Recall by meaning.*SAYSO_EMBEDDINGS_KEY/);
  expect((await world.command(['doctor'])).stdout).toMatch(/✗ Recall by meaning.*SAYSO_EMBEDDINGS_KEY/);
});
