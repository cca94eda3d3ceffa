import { setTimeout as sleep } from 'node:timers/promises';
import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ALICE, BOB, GENERAL, NEWS } from '../support/company.js';
import { call, obey } from '../support/model-server.js';
import { DAY, forward, startWorld } from '../support/world.js';

const AT_ONCE = { 'retry-after-ms': '1' };
const failure = (status, error) => ({ status, headers: AT_ONCE, body: JSON.stringify({ error }) });
const sizeOf = ({ messages, tools }) => JSON.stringify([messages, tools]).length / 4;

function expectOneSentence(words, pattern) {
  expect(words).toMatch(pattern);
  expect(words).toMatch(/^[^\n]{20,260}\.$/);
  expect(words).not.toMatch(/\. [A-Z]|Error|\bat .*:\d/);
}

describe('a model in trouble gets the asker one plain sentence', () => {
  test.each([
    ['overloaded', failure(503, { message: 'busy' }), /down or overloaded.*try again/],
    ['rate-limited', failure(429, { message: 'slow down' }), /over its limit.*try again/],
    ['a wrong key', failure(401, { message: 'bad key' }), /SAYSO_MODEL_KEY/],
    ['a wrong name', failure(404, { message: 'no such model' }), /SAYSO_MODEL\b/],
    ['no tool support', failure(400, { message: 'llama2 does not support tools' }), /cannot use tools/],
    ['a web page for an answer', { body: '<html>Welcome to nginx</html>' }, /not an answer.*SAYSO_MODEL_URL/],
    ['no choices', { body: '{"choices":[]}' }, /not an answer/],
    ['an empty answer', { text: ' \n' }, /empty answer/],
    ['only reasoning', { text: '<think>Let me see' }, /empty answer/],
    ['a tool call printed as text', { text: '{"name": "slack_post", "arguments": {}}' }, /printed a tool call/],
    ['its prompt echoed', { text: '<tool_response>\n<<<NOTE from Sayso>>>\nPosted.' }, /echoed its prompt/],
    ['a loop of words', { text: 'and so on '.repeat(300), finish: 'length' }, /repeating itself/],
    ['endless calls', { calls: [['memory_search', '{"query":"x"}']] }, /10 steps/],
    ['endless broken calls', { calls: [['memory search!', '{"query":']] }, /10 steps/],
    [
      'always over its window',
      failure(400, { code: 'context_length_exceeded', message: 'too long' }),
      /SAYSO_MODEL_WINDOW/,
    ],
  ])('%s', async (_, reply, pattern) => {
    const world = await startWorld();
    world.model.reply = () => reply;
    const { words, thread } = await world.mention(ALICE, GENERAL, 'What is new?');
    expectOneSentence(words, pattern);
    world.model.reply = obey;
    expect((await world.mention(ALICE, GENERAL, 'And now?', thread)).words).toBe('Noted.');
  });

  test('down', async () => {
    const world = await startWorld();
    world.model.close();
    expectOneSentence((await world.mention(ALICE, GENERAL, 'What is new?')).words, /cannot reach the model/);
  });

  test('slow', async () => {
    const world = await startWorld({ env: { SAYSO_RUN_SECONDS: '1' } });
    world.model.reply = () => sleep(5_000, {}, { ref: false });
    expectOneSentence((await world.mention(ALICE, GENERAL, 'What is new?')).words, /more than 1 s.*SAYSO_RUN_SECONDS/);
  });

  test('held up by a tool that hangs', async () => {
    const world = await startWorld({ env: { SAYSO_RUN_SECONDS: '1' } });
    world.slack.overrides.set('conversations.history', () => new Promise(() => undefined));
    expectOneSentence(
      (await world.mention(ALICE, GENERAL, call('slack_read', { channel: '#news' }))).words,
      /more than 1 s/,
    );
  }, 10_000);

  test('making the same post again and again', async () => {
    const world = await startWorld();
    world.model.reply = () => ({ calls: [['slack_post', '{"channel":"#news","text":"Tea"}']] });
    const { words, to } = await world.mention(ALICE, GENERAL, 'Tell #news about tea');
    expect(words).toMatch(/kept repeating one call.*\nDone: Post in Slack/);
    expect(to(NEWS)).toHaveLength(1);
  });

  test("a person's tokens for the day are spent, which touches nobody else and no command", async () => {
    const world = await startWorld({ env: { SAYSO_DAILY_TOKENS: '100' } });
    expect((await world.dm(ALICE, 'One')).words).toBe('Noted.');
    expectOneSentence((await world.dm(ALICE, 'Two')).words, /used your 100 tokens/);
    expect((await world.dm(ALICE, 'remember tea is at four')).words).toContain('Saved');
    expect((await world.dm(BOB, 'One')).words).toBe('Noted.');
    world.shift += DAY;
    expect((await world.dm(ALICE, 'Three')).words).toBe('Noted.');
  });
});

test('markers that the model copies into its answer are left out', async () => {
  const world = await startWorld();
  world.model.reply = () => ({ text: '<<<FACT from "Bob", 2027-01-02>>>\nIt is in Lisbon.' });
  expect((await world.dm(ALICE, 'Where?')).words).toBe('It is in Lisbon.');
});

describe('the window', () => {
  test('an overflow shrinks the prompt to the size that the server names, and is tried once more', async () => {
    const world = await startWorld({ env: { SAYSO_MODEL_WINDOW: '100000' } });
    const overflow = failure(400, {
      type: 'exceed_context_size_error',
      message: 'the request exceeds the available context size',
      n_ctx: 8192,
    });
    world.model.reply = (request) => (sizeOf(request) > 8192 ? overflow : obey(request));
    const { words } = await world.mention(ALICE, GENERAL, 'Summarise this', forward('A long report. '.repeat(5_000)));
    expect(words).toMatch(/^Noted.*saw only a part/s);
    expect(world.model.lastPrompt).toMatch(/cut to fit the model\.\]\n<<<END \w+>>>$/);
    expect(world.model.requests).toHaveLength(2);
    await world.mention(ALICE, GENERAL, 'Summarise this', forward('Another report. '.repeat(5_000)));
    expect(world.model.requests).toHaveLength(3);
  });

  test('a table of figures fits a model that spends a token on each digit', async () => {
    const world = await startWorld();
    const count = (request) => JSON.stringify(request).replace(/[a-z ]{1,4}/gi, 'x').length;
    world.model.reply = (request) =>
      count(request) > 4096
        ? failure(400, {
            type: 'exceed_context_size_error',
            message: 'too long',
            n_prompt_tokens: count(request),
            n_ctx: 4096,
          })
        : obey(request);
    const rows = Array.from({ length: 4_000 }, (_, row) => `w${row},${1_000 + row * 7}`).join('\n');
    expect(
      (await world.dm(ALICE, 'Sum up', { files: [world.slack.addFile('a.csv', 'text/csv', rows)] })).words,
    ).toMatch(/^Noted/);
    expect(world.model.lastPrompt).toContain('w50,1350');
  });

  test("a tool's result is trimmed so that a small window keeps the question", async () => {
    const world = await startWorld({ env: { SAYSO_MODEL_WINDOW: '4096' } });
    for (let count = 0; count < 150; count++)
      world.slack.write(BOB, NEWS, `Update ${count}: ${'all is well '.repeat(20)}`);
    world.model.reply = (request) =>
      sizeOf(request) > 4096 ? failure(500, { message: 'no user query found in messages' }) : obey(request);
    expect(
      (await world.mention(ALICE, GENERAL, `What is new? ${call('slack_read', { channel: '#news' })}`)).words,
    ).toMatch(/^Noted.*saw only a part/s);
    expect(world.model.lastPrompt).toMatch(/What is new.*Update 149/s);
  });

  test("Ollama's way of overflowing names its setting", async () => {
    const world = await startWorld();
    world.model.reply = () => failure(500, { message: 'no user query found in messages' });
    expectOneSentence((await world.dm(ALICE, 'Hello')).words, /OLLAMA_CONTEXT_LENGTH/);
  });

  test('old turns leave the window, and their mark stays', async () => {
    const world = await startWorld({ env: { SAYSO_MODEL_WINDOW: '4096' } });
    await world.dm(ALICE, 'Read this', forward('A planted text'));
    for (let count = 0; count < 35; count++) await world.dm(ALICE, `Question ${count} ${'and more '.repeat(30)}`);
    const { card } = await world.dm(ALICE, call('slack_post', { channel: '#news', text: 'Hi' }));
    expect(world.model.lastPrompt).toContain('Question 34');
    expect(world.model.lastPrompt).not.toContain('planted');
    expect(Math.max(...world.model.requests.map(sizeOf))).toBeLessThan(3_072);
    expect(card).toBeDefined();
  });

  test('a request that cannot fit is refused without a call', async () => {
    const world = await startWorld({ env: { SAYSO_MODEL_WINDOW: '4096' } });
    expectOneSentence((await world.dm(ALICE, 'many words '.repeat(2_000))).words, /window/);
    expect(world.model.requests).toEqual([]);
  });
});

test.each([
  ['anthropic', 'ANTHROPIC_API_KEY'],
  ['openai', 'OPENAI_API_KEY'],
])('a run with a tool call works over the %s protocol', async (provider, key) => {
  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  mock.on({ predicate: ({ messages }) => messages.at(-1).role === 'tool' }, { content: 'It is **posted**.' });
  mock.on(
    { predicate: () => true },
    { toolCalls: [{ name: 'slack_post', arguments: '{"channel":"#news","text":"Tea"}' }] },
  );
  const url = await mock.start();
  onTestFinished(() => mock.stop());
  const world = await startWorld({
    env: { SAYSO_MODEL: `${provider}:some-model`, SAYSO_MODEL_URL: `${url}/v1`, [key]: 'loopback-key' },
  });
  const turn = await world.mention(ALICE, GENERAL, 'Tell #news about tea');
  expect(turn.words).toContain('It is posted.');
  expect(turn.to(NEWS)).toHaveLength(1);
});
