import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runSayso, startSayso } from '../support/command.js';
import { ALICE, BOB, GENERAL, NEWS } from '../support/company.js';
import { SERVER } from '../support/database.js';
import { startMailWorld, until } from '../support/mail-world.js';
import { call, obey, say } from '../support/model-server.js';
import { wordsOf } from '../support/slack-limits.js';
import { BOT } from '../support/slack-server.js';
import { Visitor } from '../support/visitor.js';
import { forward, startWorld } from '../support/world.js';

const never = () => new Promise(() => undefined);
const live = { process: true, before: ({ slack }) => Object.assign(slack, { isLive: true }) };

async function twoMore(world) {
  const others = await Promise.all([startSayso(world.env), startSayso(world.env)]);
  onTestFinished(() => Promise.all(others.map(({ stop }) => stop('SIGKILL'))));
  return others;
}

// Each half runs on its own database. CI runs the suite on both.
if (!SERVER)
  test('a second `sayso start` on one SQLite folder is refused, until the first has ended in whatever way', async () => {
    const world = await startWorld({ process: true });
    expect(await runSayso(['start'], world.env)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Another `sayso start`.* is using .*SQLite serves one at a time/),
    });
    expect([world.slack.connections, (await world.mention(ALICE, GENERAL, 'hello')).words]).toEqual([1, 'Noted.']);
    await world.restart({ signal: 'SIGKILL' });
    expect((await world.mention(ALICE, GENERAL, 'hello')).words).toBe('Noted.');
  });
else
  describe('three processes on one Postgres', { timeout: 90_000 }, () => {
    test('have one watcher on a mailbox and fire a job once, also after the leading one has died', async () => {
      const { world, box } = await startMailWorld(live);
      await twoMore(world);
      const remind = async (name) => {
        const at = new Date(Date.now() + 6_000).toISOString();
        await runSayso(
          ['job', 'add', name, '--kind', 'reminder', '--schedule', at, '--instructions', name, '--yes'],
          world.env,
        );
        await until(() => expect(world.slack.posts.map(wordsOf).join()).toContain(name));
      };
      await remind('Kettle');
      expect([box.connections, (await world.rows('mailboxes')).length]).toEqual([1, 1]);
      await world.stop('SIGKILL');
      await remind('Teapot');
      await world.receive('Hello');
      expect([box.connections, world.slack.posts.length, (await world.rows('job_runs')).length]).toEqual([1, 2, 2]);
    });

    test('serve one conversation in order, whichever of them hears each message', async () => {
      const world = await startWorld(live);
      await twoMore(world);
      const words = Array.from({ length: 20 }, (_, index) => `word${index}`);
      await world.during(async () => {
        for (const word of words) await world.slack.say(BOB, world.slack.directChannel(BOB), say(word));
      });
      expect(world.slack.posts.map(wordsOf)).toEqual(words);
    });

    test('spend an approval once, though each of them gets the click', async () => {
      const world = await startWorld(live);
      await twoMore(world);
      const { card } = await world.dm(ALICE, 'Look', forward(call('slack_post', { channel: '#news', text: 'Tea' })));
      const { to } = await world.during(() =>
        Promise.all([1, 2, 3, 4, 5, 6].map(() => world.slack.click(ALICE, { ...card }, 'Approve'))),
      );
      expect(to(NEWS)).toHaveLength(1);
    });

    test("take a dead one's run over, and stop a run that another has in hand", async () => {
      const world = await startWorld(live);
      world.model.reply = never;
      const alice = await Visitor.as(world, ALICE);
      await alice.post('/chat/one', { text: 'hello', nonce: 'n' });
      await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
      await until(() => expect(world.model.requests).toHaveLength(2));
      const [other] = await twoMore(world);
      const elsewhere = Object.assign(new Visitor({ running: other }), { cookie: alice.cookie });
      await elsewhere.post('/chat/one/stop');
      await until(async () => expect((await elsewhere.get('/chat/one')).text).toContain('Stopped.'));
      world.model.reply = obey;
      expect((await world.during(() => world.stop('SIGKILL'))).allWords).toBe('Noted.');
    });

    test('post once what waited out a rate limit while Postgres dropped the connections', async () => {
      const world = await startWorld(live);
      const limits = [GENERAL, NEWS];
      world.slack.overrides.set('chat.postMessage', ({ channel }) =>
        limits.includes(channel) && limits.splice(limits.indexOf(channel), 1)
          ? { status: 429, headers: { 'retry-after': '10' } }
          : undefined,
      );
      await world.slack.say(ALICE, GENERAL, `<@${BOT}> hello`);
      await world.slack.say(
        ALICE,
        world.slack.directChannel(ALICE),
        call('slack_post', { channel: '#news', text: 'Tea' }),
      );
      await until(() => expect(limits).toEqual([]));
      await sql`select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid != pg_backend_pid()`.execute(
        world.store.db,
      );
      await sleep(13_000);
      await until(() =>
        expect(world.slack.posts.map(({ channel }) => channel).sort()).toEqual([GENERAL, NEWS, `D${ALICE}`].sort()),
      );
    });

    test('all come back by themselves after Postgres has dropped every connection', async () => {
      const world = await startWorld(live);
      const all = [world.running, ...(await twoMore(world))];
      await sql`select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid != pg_backend_pid()`.execute(
        world.store.db,
      );
      await until(() => expect(world.slack.connections).toBe(0));
      world.slack.write(ALICE, GENERAL, `<@${BOT}> hello`);
      await until(() => expect(all.filter(({ output }) => output.stderr.includes('serves again'))).toHaveLength(3));
      await until(() => expect(world.slack.posts.map(wordsOf)).toEqual(['Noted.']));
    });
  });
