import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { ALICE, BOARD, BOB, CAROL, GENERAL, NEWS, PROJECT } from '../../support/company.js';
import { ALL, call, say } from '../../support/model-server.js';
import { nodesIn, wordsOf } from '../../support/slack-limits.js';
import { BOT } from '../../support/slack-server.js';
import { startWorld } from '../../support/world.js';

const read = (channel, more) => `${call('slack_read', { channel, ...more })} ${say(ALL)}`;
const numbered = (count, line, glue) => Array.from({ length: count }, (_, index) => line(`w${index}w`)).join(glue);

async function answerWith(text) {
  const world = await startWorld();
  world.model.reply = () => ({ text });
  return { world, ...(await world.mention(ALICE, GENERAL, 'Go')) };
}

describe('a long answer arrives whole, in blocks that Slack takes', () => {
  test.each([
    ['just over a section', 520, (word) => word, ' ', 1],
    ['far over a message', 2_400, (word) => word, ' ', 4],
    [
      'two paragraphs of 7,000',
      2,
      (word) => `${word} ${numbered(900, (inner) => inner.replaceAll('w', 'xy'), ' ')}`,
      '\n\n',
      4,
    ],
    ['a long list', 400, (word) => `1. Item **${word}**`, '\n', 2],
    ['many code blocks', 120, (word) => `\`\`\`\n${word} < 1 && 2\n\`\`\``, '\n\n', 1],
  ])('%s', async (_, count, line, glue, least) => {
    const { world, posts, words } = await answerWith(numbered(count, line, glue));
    expect(words.match(/w\d+w/g)).toEqual(numbered(count, String, ' ').split(' '));
    expect(posts.length).toBeGreaterThanOrEqual(least);
    expect(posts.every(({ blocks }) => blocks)).toBe(true);
    expect(world.slack.calls.some(({ method }) => method === 'chat.update' || method.includes('Stream'))).toBe(false);
  });

  test('tables are tables, a long one repeating its header', async () => {
    const { posts } = await answerWith(
      `Costs:\n\n| Item | Cost |\n|-|-|\n${numbered(150, (word) => `| ${word} | |`, '\n')}\n\nThat is all.`,
    );
    const tables = nodesIn(posts).filter(({ type }) => type === 'table');
    expect(tables.map(({ rows }) => rows.length)).toEqual([100, 52]);
    expect(tables.map(({ rows }) => wordsOf({ blocks: rows[0] }))).toEqual(['Item\nCost', 'Item\nCost']);
    expect(wordsOf(posts.at(-1))).toBe('That is all.');
  });

  test('a table too wide for Slack is given a row at a time', async () => {
    const row = (cell) => `|${numbered(25, cell, '|')}|`;
    expect((await answerWith([row(String), row(() => '-'), row((word) => `${word}!`)].join('\n'))).words).toContain(
      'w24w: w24w!',
    );
  });

  test('blocks that Slack refuses go as plain text', async () => {
    const world = await startWorld();
    world.slack.overrides.set('chat.postMessage', ({ blocks }) => blocks && { ok: false, error: 'invalid_blocks' });
    expect((await world.mention(ALICE, GENERAL, say('1 &lt; 2'))).posts).toMatchObject([
      { text: '1 &lt; 2', parse: 'none' },
    ]);
  });

  test('a failure between its parts, or a rate limit, repeats no part', async () => {
    const world = await startWorld();
    const failures = [undefined, { status: 429, headers: { 'retry-after': '1' } }, { status: 503 }];
    world.slack.overrides.set('chat.postMessage', () => failures.shift());
    world.model.reply = () => ({ text: numbered(1_500, String, ' ') });
    expect((await world.mention(ALICE, GENERAL, 'Go')).words.match(/w\d+w/g)).toHaveLength(1_500);
  });
});

test('Markdown becomes rich text, and Slack is never asked to unfurl', async () => {
  const { answer } = await answerWith('# Plan\n\nDo **this** and `that`.\n\n- one\n  - two\n\n> quoted');
  expect(answer).toMatchObject({ unfurl_links: 'false', unfurl_media: 'false', parse: 'none' });
  const nodes = nodesIn(answer.blocks);
  expect(nodes).toContainEqual({ type: 'text', text: 'this', style: { bold: true } });
  expect(nodes).toContainEqual({ type: 'text', text: 'that', style: { code: true } });
  expect(nodes.filter(({ type }) => type === 'rich_text_list').map(({ indent }) => indent)).toEqual([0, 1]);
  expect(nodes.some(({ type }) => type === 'rich_text_quote')).toBe(true);
});

describe('an answer that not everyone may read', () => {
  test('goes to the asker, who alone can share it, once', async () => {
    const world = await startWorld();
    world.slack.write(CAROL, BOARD, 'The merger price is 48');
    const turn = await world.mention(ALICE, GENERAL, read('#board'));
    const answer = structuredClone(turn.to('DUALICE')[0]);
    expect(wordsOf(answer)).toMatch(/price is 48.*draws on #board.*everyone in #general/s);
    expect(turn.to(GENERAL)).toMatchObject([{ onlyFor: ALICE }]);

    expect((await world.click(CAROL, answer, 'Share')).to(GENERAL)).toEqual([]);
    const [shared] = (await world.click(ALICE, answer, 'Share')).to(GENERAL);
    expect(wordsOf(shared)).toMatch(/price is 48.*Shared by Alice/s);
    expect(shared.thread_ts).toBe(turn.message.ts);
    expect((await world.click(ALICE, answer, 'Share')).to(GENERAL)).toEqual([]);
    expect((await world.mention(BOB, GENERAL, 'Translate that', turn.thread)).words).toContain('price is 48');
  });

  test('includes one from a public channel, where a guest is listening', async () => {
    const world = await startWorld();
    world.slack.write(CAROL, NEWS, 'We hired Dana');
    expect((await world.mention(ALICE, PROJECT, read('#news'))).words).toBe('');
    expect((await world.mention(ALICE, BOARD, read('#news'))).words).toContain('We hired Dana');
  });

  test('includes any whose readers Slack will not list', async () => {
    const world = await startWorld();
    world.slack.write(CAROL, NEWS, 'We hired Dana');
    world.slack.overrides.set('conversations.members', () => ({ status: 500 }));
    const turn = await world.mention(ALICE, GENERAL, read('#news'));
    expect(turn.words).toBe('');
    expect(wordsOf(turn.to('DUALICE')[0])).toContain('We hired Dana');
  });
});

describe('the tools', () => {
  test("slack_read has the asker's rights, and does not say whether a closed channel exists", async () => {
    const world = await startWorld();
    world.slack.write(CAROL, BOARD, 'The merger price is 48');
    const answers = [];
    for (const channel of ['#board', BOARD, '#nowhere'])
      answers.push((await world.mention(BOB, GENERAL, read(channel))).words);
    expect(new Set(answers)).toEqual(new Set(['There is no channel of that name that both you and I can see.']));
    expect((await world.dm(CAROL, read(BOARD))).words).toContain('price is 48');
  });

  test("slack_read cannot reach somebody's DM", async () => {
    const world = await startWorld();
    await world.dm(BOB, 'My secret plan');
    expect((await world.dm(ALICE, read('DUBOB'))).words).not.toContain('secret plan');
  });

  test('slack_read takes a thread and a time', async () => {
    const world = await startWorld();
    world.slack.write(BOB, NEWS, 'Old news', { ts: '1700000000.000001' });
    const { ts } = world.slack.write(BOB, NEWS, 'A question', { reply_count: 1 });
    world.slack.write(CAROL, NEWS, 'Its answer', { thread_ts: ts });
    await world.mention(ALICE, GENERAL, read('news', { since: '2025-01-01' }));
    expect(world.model.lastPrompt).toContain(`1 replies in thread ${ts}`);
    expect(world.model.lastPrompt).not.toMatch(/Old news|Its answer/);
    expect((await world.mention(ALICE, GENERAL, read('news', { thread: ts }))).words).toContain('Its answer');
    expect((await world.mention(ALICE, GENERAL, read('news', { since: 'May' }))).words).toContain('ISO date');
  });

  test('slack_post does not reach a private channel that the asker is not in', async () => {
    const world = await startWorld();
    const post = call('slack_post', { channel: '#board', text: 'Hi' });
    const refused = await world.dm(BOB, post);
    expect(refused.to(BOARD)).toEqual([]);
    expect(refused.words).toContain('Not done: Post in Slack');
    expect((await world.dm(CAROL, post)).to(BOARD)).toHaveLength(1);
  });

  test('people_find finds colleagues by title, and leaves outsiders out', async () => {
    const world = await startWorld();
    const find = async (query) =>
      (await world.mention(ALICE, GENERAL, `${call('people_find', { query })} ${say(ALL)}`)).words;
    expect(await find('payroll')).toMatch(/Bob Baker.*bob@acme.example/s);
    expect(await find('xena')).not.toContain('UXENA');
  });
});

describe('while a run works', () => {
  const agent = { before: ({ slack }) => slack.scopes.push('assistant:write') };
  const shown = (world) =>
    world.slack.calls
      .filter(({ method }) => /setStatus|reactions/.test(method))
      .map(({ method, status }) => status ?? method);

  test('the agent view shows a status, which is cleared even when the run fails', async () => {
    const world = await startWorld(agent);
    world.model.reply = () => sleep(600, { status: 401 });
    const { answer, message } = await world.dm(ALICE, 'Hello');
    expect(shown(world)).toEqual(['processing', 'active']);
    expect(answer.thread_ts).toBe(message.ts);
  });

  test('Stop ends it', async () => {
    const world = await startWorld(agent);
    world.model.reply = () => new Promise(() => undefined);
    const { ts } = await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
    await vi.waitFor(() => expect(shown(world)).toEqual(['processing']), 5_000);
    const { allWords } = await world.during(() =>
      world.slack.event({ type: 'agent_session_stopped', channel: GENERAL, thread_ts: ts, user: ALICE }),
    );
    expect(allWords).toBe('Stopped.');
    expect(shown(world)).toEqual(['processing', 'active']);
  });

  test('a plan without the agent view gets a reaction, and a late answer is posted as any other', async () => {
    const world = await startWorld();
    world.model.reply = () => {
      world.shift += 6 * 60_000;
      return sleep(600, { text: 'At last' });
    };
    expect((await world.mention(ALICE, GENERAL, 'Hello')).words).toBe('At last');
    expect(shown(world)).toEqual(['processing', 'reactions.add', 'reactions.remove']);
  });
});
