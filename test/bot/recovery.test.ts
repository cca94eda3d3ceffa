import { describe, expect, test, vi } from 'vitest';
import { ALICE, BOB, GENERAL, NEWS } from '../support/company.js';
import { letter } from '../support/mail-server.js';
import { SAYSO, STAMP, startMailWorld, turnOnAssistant } from '../support/mail-world.js';
import { call, obey, say, textOf } from '../support/model-server.js';
import { wordsOf } from '../support/slack-limits.js';
import { BOT } from '../support/slack-server.js';
import { DAY, startWorld } from '../support/world.js';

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

test('a run that crashed after it had posted gives its answer, and posts nothing more in any words', async () => {
  const world = await startWorld({ process: true });
  world.model.reply = (request) => (request.messages.at(-1).role === 'tool' ? never() : obey(request));
  await world.slack.say(ALICE, GENERAL, `<@${BOT}> ${call('slack_post', { channel: '#news', text: 'Tea' })}`);
  await until(() => expect(world.model.requests).toHaveLength(2));
  const reworded = call('slack_post', { channel: '#news', text: 'Tea, again' });
  world.model.reply = ({ messages }) =>
    obey({
      messages: messages.map((one) => (one.role === 'user' ? { ...one, content: `${one.content} ${reworded}` } : one)),
    });
  const { allWords } = await world.during(() => world.restart({ signal: 'SIGKILL' }));
  expect(allWords).toMatch(/Noted.*Done: Post in Slack.*interrupted.*Not done: Post in Slack/s);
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
  world.slack.overrides.set('conversations.info', () => ({ ok: false, error: 'missing_scope' }));
  await world.restart();
  expect((await world.mention(ALICE, GENERAL, 'hello')).to('DUALICE').map(wordsOf)).toEqual([
    expect.stringContaining('lacks'),
  ]);
});

test('an answer that Slack only ever called too many reaches the asker by DM, with no word of doubt', async () => {
  const world = await startWorld();
  world.slack.overrides.set('chat.postMessage', ({ channel }) =>
    channel === GENERAL ? { status: 429, headers: { 'retry-after': '90' } } : undefined,
  );
  await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
  await until(() => expect(world.slack.calls.some(({ method }) => method === 'chat.postMessage')).toBe(true));
  await world.stop();
  await world.store.db.updateTable('queue').set({ attempts: 30 }).execute();
  expect((await world.during(() => world.start())).to('DUALICE').map(wordsOf)).toEqual(['Noted.']);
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

describe('a send that a crash cut off', () => {
  /** Kills Sayso at the moment that Slack has taken its nth post, and before it hears so. */
  const killAtPost = (world, nth = 1) =>
    new Promise((resolve) => {
      world.slack.losesAnswer = async (method) => {
        if (method !== 'chat.postMessage' || world.slack.posts.length !== nth) return false;
        world.slack.losesAnswer = () => false;
        resolve(await world.stop('SIGKILL'));
        return true;
      };
    });
  const live = { process: true, before: ({ slack }) => Object.assign(slack, { isLive: true }) };

  test('is found in Slack by its id, and only the rest of a long answer is sent', async () => {
    const world = await startWorld(live);
    world.model.reply = () => ({ text: Array.from({ length: 4_000 }, (_, index) => `w${index}w`).join(' ') });
    const killed = killAtPost(world, 2);
    await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
    await killed;
    await world.during(() => world.start());
    expect(world.slack.posts.length).toBeGreaterThan(2);
    expect(world.slack.posts.map(wordsOf).join(' ').match(/w\d+w/g)).toHaveLength(4_000);
  });

  test('is not sent again where Slack will not say whether it arrived, and the asker is told', async () => {
    const world = await startWorld(live);
    const killed = killAtPost(world);
    await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
    await killed;
    world.slack.overrides.set('conversations.replies', () => ({ ok: false, error: 'missing_scope' }));
    const { posts } = await world.during(() => world.start());
    expect(posts.map((post) => [post.channel, wordsOf(post)])).toEqual([
      [`D${ALICE}`, expect.stringContaining('cannot tell whether my last answer reached you')],
    ]);
  });

  test("is reported as done when it was a tool's post that had arrived, and made when it had not", async () => {
    const world = await startWorld(live);
    const ask = () =>
      world.slack.say(ALICE, GENERAL, `<@${BOT}> ${call('slack_post', { channel: '#news', text: 'Tea' })}`);
    const inNews = () => world.slack.posts.filter(({ channel }) => channel === NEWS);
    await Promise.all([killAtPost(world), ask()]);
    expect((await world.during(() => world.start())).allWords).toMatch(/Noted.*Done: Post in Slack.*interrupted/s);
    expect(inNews()).toHaveLength(1);

    const killed = new Promise((resolve) =>
      world.slack.overrides.set(
        'chat.postMessage',
        async () => resolve(await world.stop('SIGKILL')) ?? { status: 500 },
      ),
    );
    await Promise.all([killed, ask()]);
    world.slack.overrides.clear();
    expect((await world.during(() => world.start())).allWords).toMatch(/Noted.*Done: Post in Slack/s);
    expect(inNews()).toHaveLength(2);
  });

  test('is never a second mail: an approved one is reported as unknown, or as done once it is in Sent', async () => {
    const { world, box } = await startMailWorld({ process: true });
    const approve = async () => {
      const { card } = await world.dm(
        ALICE,
        call('mail_send', { to: ['dana@partner.example'], subject: `No ${box.sent.length}`, body: 'Hello' }),
      );
      await world.slack.click(ALICE, card, 'Approve');
    };
    for (const [filesIt, words] of [
      [false, 'cannot tell whether it went through'],
      [true, 'Done: Send a mail'],
    ]) {
      const killed = new Promise((resolve) => {
        box.smtp.data = async ({ raw }) => {
          await world.stop('SIGKILL');
          resolve(filesIt && (await box.put(raw, 'Sent')));
        };
      });
      await Promise.all([killed, approve()]);
      expect((await world.during(() => world.start())).allWords).toContain(words);
    }
    expect(box.sent.map(({ subject }) => subject)).toEqual(['No 0', 'No 1']);
  }, 60_000);

  test('is never a second answer by mail, and its asker hears of the doubt in Slack', async () => {
    const { world, box } = await startMailWorld({ process: true });
    await turnOnAssistant(world, box);
    const killed = new Promise((resolve) => {
      box.smtp.data = async () => resolve(await world.stop('SIGKILL'));
    });
    await box.put(letter('Hello', { From: box.address, To: SAYSO, 'Authentication-Results': STAMP }));
    await killed;
    const { allWords } = await world.during(() => world.start());
    expect([box.sent.length, allWords]).toEqual([
      1,
      expect.stringMatching(/^I cannot tell whether my last answer reached you/),
    ]);
  }, 60_000);
});

describe('what no event brought', () => {
  const begin = () => startWorld({ before: ({ slack }) => Object.assign(slack, { isLive: true }) });
  const answers = (world) => world.slack.posts.map((post) => wordsOf(post));

  test('is answered once and in order after a restart: mentions, DMs, and replies in old threads', async () => {
    const world = await begin();
    const { slack } = world;
    const old = slack.write(BOB, GENERAL, 'An old thread', {
      ts: `${Math.floor(Date.now() / 1_000) - 3 * 86_400}.000001`,
    });
    const { thread } = await world.mention(ALICE, GENERAL, say('live'));
    await world.stop();
    slack.write(BOB, GENERAL, `What about it? ${say('not for Sayso')}`, { thread_ts: old.ts });
    slack.write(BOB, GENERAL, `<@${BOT}> ${say('old thread')}`, { thread_ts: old.ts });
    slack.write(ALICE, GENERAL, say('follow-up'), thread);
    slack.write(ALICE, GENERAL, say('between colleagues'));
    slack.write(ALICE, NEWS, `<@${BOT}> ${say('mention')}`);
    for (const words of ['first', 'second']) slack.write(BOB, slack.directChannel(BOB), say(words));
    await world.start();
    await until(() => expect(slack.posts).toHaveLength(6));
    await world.restart();
    await world.mention(ALICE, GENERAL, say('last'));
    expect(answers(world).sort()).toEqual(['first', 'follow-up', 'last', 'live', 'mention', 'old thread', 'second']);
    expect(answers(world).indexOf('first')).toBeLessThan(answers(world).indexOf('second'));
  });

  test('is found behind a thousand older messages, and behind a thread that has gone', async () => {
    const world = await begin();
    const { slack } = world;
    await world.stop();
    const yesterday = Math.floor(Date.now() / 1_000) - 86_400;
    slack.pageSize = 500;
    for (let count = 0; count < 1_600; count++) slack.write(BOB, GENERAL, 'Old', { ts: `${yesterday + count}.000001` });
    slack.write(BOB, GENERAL, 'Reply', { thread_ts: slack.write(ALICE, GENERAL, 'Soon deleted').ts });
    const last = slack.write(ALICE, GENERAL, `<@${BOT}> hello`);
    slack.overrides.set('conversations.replies', ({ ts }) =>
      ts === last.ts ? undefined : { ok: false, error: 'thread_not_found' },
    );
    await world.start();
    await until(() => expect(answers(world)).toEqual(['Noted.']));
  });

  test('is answered once a dropped socket is open again, though Slack refuses it for a while', async () => {
    const world = await begin();
    const refusals = [{ status: 500 }, { ok: false, error: 'invalid_auth' }];
    world.slack.overrides.set('apps.connections.open', () => refusals.shift());
    world.slack.dropSockets();
    world.slack.write(ALICE, GENERAL, `<@${BOT}> hello`);
    await until(() => expect(answers(world)).toEqual(['Noted.']));
    expect([refusals, world.slack.connections]).toEqual([[], 1]);
  });

  test('is not acted on when it is over a day old, or from before the first start', async () => {
    const post = `<@${BOT}> ${call('slack_post', { channel: '#news', text: 'Tea' })}`;
    const world = await startWorld({
      before: ({ slack }) => Object.assign(slack, { isLive: true }).write(BOB, GENERAL, post),
    });
    await world.stop();
    world.slack.write(ALICE, GENERAL, post);
    await world.restart({ after: 2 * DAY });
    await until(() => expect(answers(world)).toEqual([expect.stringContaining('I was down when you wrote this')]));
    expect(world.model.requests).toEqual([]);
  });
});

describe('SIGTERM', () => {
  test('lets a run finish and its answer go out, while the health check says that it is stopping', async () => {
    const world = await startWorld({ process: true, env: { SAYSO_DRAIN_SECONDS: '20' } });
    const { url } = world.running;
    const held = {};
    world.model.reply = () => new Promise((resolve) => Object.assign(held, { resolve }));
    await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
    await until(() => expect(held.resolve).toBeDefined());
    const { child } = world.running;
    const stopped = world.stop();
    await until(async () =>
      expect([(await fetch(`${url}/healthz`)).status, world.slack.connections]).toEqual([503, 0]),
    );
    held.resolve({ text: 'Just in time' });
    await stopped;
    expect([child.exitCode, world.slack.posts.map(wordsOf), await world.rows('queue')]).toEqual([
      0,
      ['Just in time'],
      [],
    ]);
  });

  test('leaves a run that takes too long for the next start', async () => {
    const world = await startWorld({ process: true, env: { SAYSO_DRAIN_SECONDS: '0' } });
    world.model.reply = never;
    await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
    await until(() => expect(world.model.requests).toHaveLength(1));
    await world.stop();
    world.model.reply = obey;
    expect((await world.during(() => world.start())).allWords).toBe('Noted.');
  });
});

describe('under load', () => {
  test("one person's flood does not keep another waiting", async () => {
    const world = await startWorld();
    world.model.reply = (request) => (textOf(request.messages).includes('flood') ? never() : obey(request));
    for (let count = 0; count < 70; count++) await world.slack.say(BOB, GENERAL, `<@${BOT}> flood`);
    await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
    await until(() => expect(world.slack.posts.map(wordsOf)).toEqual(['Noted.']));
  });

  test.each(['Slack', 'the model'])('a burst is served whole within the rate limit of %s', async (limited) => {
    const world = await startWorld();
    const calls = { refused: 0, allowedAt: 0 };
    const refuses = () => {
      if (Date.now() < calls.allowedAt) return ++calls.refused;
      calls.allowedAt = Date.now() + 150;
      return 0;
    };
    if (limited === 'Slack')
      world.slack.overrides.set('chat.postMessage', () =>
        refuses() ? { status: 429, headers: { 'retry-after': '1' } } : undefined,
      );
    else
      world.model.reply = (request) =>
        refuses() ? { status: 429, headers: { 'retry-after': '1' }, body: '{}' } : obey(request);
    const { posts } = await world.during(() =>
      Promise.all(Array.from({ length: 25 }, () => world.slack.say(BOB, GENERAL, `<@${BOT}> hello`))),
    );
    expect(posts.map(wordsOf)).toEqual(Array(25).fill('Noted.'));
    // Each waiting by itself, they would be refused 300 times.
    expect(calls.refused).toBeLessThan(40);
  });
});
