import { expect, test, vi } from 'vitest';
import { ALICE, BOB, GENERAL, NEWS } from '../support/company.js';
import { call, obey } from '../support/model-server.js';
import { wordsOf } from '../support/slack-limits.js';
import { BOT } from '../support/slack-server.js';
import { startWorld } from '../support/world.js';

const never = () => new Promise(() => undefined);
const until = (check) => vi.waitFor(check, { timeout: 10_000, interval: 10 });

test('a mention that a crash cut off is answered once after the restart, and its status is cleared', async () => {
  const world = await startWorld({ process: true, before: ({ slack }) => slack.scopes.push('assistant:write') });
  const statuses = () =>
    world.slack.calls.filter(({ method }) => method === 'agents.sessions.setStatus').map(({ status }) => status);
  world.model.reply = never;
  await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
  await until(() => expect(statuses()).toEqual(['processing']));
  world.model.reply = obey;
  expect((await world.during(() => world.restart({ signal: 'SIGKILL' }))).posts.map(wordsOf)).toEqual(['Noted.']);
  expect(statuses().at(-1)).toBe('active');
});

test('a run that crashed after it had posted does not post again, and says what was done', async () => {
  const world = await startWorld({ process: true });
  world.model.reply = (request) => (request.messages.at(-1).role === 'tool' ? never() : obey(request));
  await world.slack.say(ALICE, GENERAL, `<@${BOT}> ${call('slack_post', { channel: '#news', text: 'Tea' })}`);
  await until(() => expect(world.model.requests).toHaveLength(2));
  const { allWords } = await world.during(() => world.restart({ signal: 'SIGKILL' }));
  expect(allWords).toMatch(/interrupted.*Done: Post in Slack/s);
  expect(world.slack.posts.filter(({ channel }) => channel === NEWS)).toHaveLength(1);
});

test('an answer that Slack would not take waits in the outbox, through a restart', async () => {
  const world = await startWorld();
  world.slack.overrides.set('chat.postMessage', () => ({ status: 500 }));
  await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
  await until(() => expect(world.slack.calls.some(({ method }) => method === 'chat.postMessage')).toBe(true));
  await world.stop();
  world.slack.overrides.clear();
  expect((await world.during(() => world.start())).allWords).toBe('Noted.');
  expect(world.model.requests).toHaveLength(1);
});

test('an answer that its channel refuses reaches the asker by DM', async () => {
  const world = await startWorld();
  world.slack.overrides.set('chat.postMessage', ({ channel }) =>
    channel === GENERAL ? { ok: false, error: 'restricted_action' } : undefined,
  );
  expect((await world.mention(ALICE, GENERAL, 'hello')).to('DUALICE').map(wordsOf)).toEqual(['Noted.']);
});

test('an event that could not be saved is not acknowledged, and its second copy is answered', async () => {
  const world = await startWorld();
  const event = { ...world.slack.write(ALICE, GENERAL, `<@${BOT}> hello`), type: 'app_mention' };
  const acknowledged = vi.fn();
  await world.store.db.schema.alterTable('runs').renameTo('away').execute();
  world.slack.event(event).then(acknowledged);
  await until(() => expect(world.logs.some(({ message }) => message.includes('was not saved'))).toBe(true));
  await world.store.db.schema.alterTable('away').renameTo('runs').execute();
  expect((await world.during(() => world.slack.event(event))).allWords).toBe('Noted.');
  expect(acknowledged).not.toHaveBeenCalled();
});

test('one conversation is served in order, and does not hold up another', async () => {
  const world = await startWorld();
  let release = () => undefined;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  world.model.reply = async ({ messages }) => {
    const text = messages.at(-1).content.split('\n').at(-1);
    if (text === 'first') await gate;
    return { text };
  };
  for (const [user, text] of [
    [ALICE, 'first'],
    [ALICE, 'second'],
    [BOB, 'other'],
  ])
    await world.slack.say(user, world.slack.directChannel(user), text);
  await until(() => expect(world.slack.posts).toHaveLength(1));
  await world.during(async () => release());
  expect(world.slack.posts.map(wordsOf)).toEqual(['other', 'first', 'second']);
});
