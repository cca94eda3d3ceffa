import { describe, expect, test } from 'vitest';
import { describeTiming, nextRuns, readSchedule } from '../../src/jobs/schedule.js';
import { ALICE, BOB, GENERAL, NEWS } from '../support/company.js';
import { MORNING, startJobWorld } from '../support/job-world.js';
import { until } from '../support/mail-world.js';
import { call, obey } from '../support/model-server.js';
import { wordsOf } from '../support/slack-limits.js';
import { Visitor } from '../support/visitor.js';
import { DAY, forward, HOUR } from '../support/world.js';

const reports = ({ posts }) => posts.map(wordsOf);

test('one card shows the schedule in words, the next three runs in her zone, the sources, the destination and the grants', async () => {
  const { world } = await startJobWorld({ mail: true, at: MORNING + HOUR });
  expect(
    await world.addJob({ schedule: '30 8 * * 1-5', sources: ['mail', '#general'], instructions: 'Digest it' }),
  ).toContain(
    [
      'When: At 08:30, Monday through Friday (Europe/Berlin).',
      'Next runs: Mon 18 Jan, 08:30; Tue 19 Jan, 08:30; Wed 20 Jan, 08:30.',
      'It reads: alice@acme.example, #general.',
      'It reports to: your direct messages in Slack.',
      'It needs no grant to report.',
    ].join('\n'),
  );
  expect((await world.turnTo('2021-01-18T07:29Z')).posts).toEqual([]);
  expect(reports(await world.turnTo('2021-01-18T07:30Z'))).toEqual([
    expect.stringMatching(/^Morning, Mon 18 Jan\s+Nothing new./),
  ]);
});

test.each([
  ['forward', '2021-03-27T12:00Z', '2021-03-28T01:00Z'],
  ['back', '2021-10-30T12:00Z', '2021-10-31T00:30Z'],
])('when the clocks go %s, a job at 2:30 runs exactly once, even across a restart', async (_, eve, expected) => {
  const { world } = await startJobWorld({ at: Date.parse(eve) });
  await world.addJob({ schedule: '30 2 * * *', kind: 'reminder', instructions: 'Tea', deliverTo: '#news' });
  for (let hours = 11.5; hours <= 15; hours += 0.5) {
    await world.turnTo(Date.parse(eve) + hours * HOUR);
    if (hours === 13) await world.restart();
  }
  expect((await world.rows('job_runs')).map(({ due_at }) => due_at)).toEqual([Date.parse(expected)]);
  expect(world.slack.posts.filter(({ channel }) => channel === NEWS)).toHaveLength(1);
});

test('after days of downtime a job runs once, says that it is late, and has what was said meanwhile', async () => {
  const { world } = await startJobWorld();
  await world.addJob({ sources: ['#general'] });
  await world.stop();
  world.shift += 3 * DAY;
  world.slack.write(BOB, GENERAL, 'The zebra came', { ts: world.ts() });
  const turn = await world.during(async () => {
    await world.start();
    await world.settled();
  });
  expect(reports(turn)).toEqual([
    expect.stringMatching(/This is late: it was due on Fri 15 Jan, 08:30.*The zebra came/s),
  ]);
  expect(reports(await world.nextRun())).toEqual([expect.not.stringContaining('late')]);
});

describe('a crash', () => {
  async function crashing(hang) {
    const { world } = await startJobWorld({ process: true });
    await world.addJob({ sources: ['#general'], deliverTo: '#news' });
    await world.chat(BOB, GENERAL, `The zebra came ${post}`);
    const reached = hang(world);
    world.shift += HOUR;
    await world.restart();
    await until(reached);
    await world.stop('SIGKILL');
    world.slack.overrides.clear();
    world.model.reply = obey;
    world.shift += 60_000;
    await world.start();
    await world.settled();
    return { world, inNews: world.slack.posts.filter(({ channel }) => channel === NEWS).map(wordsOf) };
  }
  const post = call('slack_post', { channel: '#news', text: 'Tea' });

  test('between the run and the delivery gives one digest, and no second run', async () => {
    const { world, inNews } = await crashing((world) => {
      world.slack.overrides.set('chat.postMessage', ({ text }) =>
        text.includes('Morning') ? new Promise(() => undefined) : undefined,
      );
      return () => expect(world.slack.calls.filter(({ text }) => text?.startsWith('Morning'))).toHaveLength(1);
    });
    expect(inNews).toEqual([expect.stringContaining('Tea'), expect.stringContaining('The zebra came')]);
    expect(await world.rows('job_runs')).toMatchObject([{ attempts: 1, state: 'done', delivery: 'delivered' }]);
  });

  test('after the run has acted gives one digest, and does not act again', async () => {
    const { inNews } = await crashing((world) => {
      world.model.reply = (request) =>
        request.messages.at(-1).role === 'tool' ? new Promise(() => undefined) : obey(request);
      return () => expect(world.model.requests).toHaveLength(2);
    });
    expect(inNews).toEqual([expect.stringContaining('Tea'), expect.stringContaining('The zebra came')]);
  });
});

test('a failure tells the owner, the third pauses the job, and nothing is skipped once it works again', async () => {
  const { world } = await startJobWorld();
  await world.addJob({ sources: ['#general'], deliverTo: '#news' });
  await world.chat(BOB, GENERAL, 'The zebra came');
  world.slack.overrides.set('chat.postMessage', ({ channel }) =>
    channel === NEWS ? { ok: false, error: 'is_archived' } : undefined,
  );
  for (const last of [false, false, true]) {
    const [told] = reports(await world.nextRun());
    expect(told).toContain('archived');
    expect([told.includes('could not be delivered to #news'), told.includes('I have paused it')]).toEqual([true, last]);
  }
  expect(await world.rows('job_runs')).toMatchObject(Array(3).fill({ state: 'done', delivery: 'failed' }));
  expect((await world.turnTo(world.now() + 2 * DAY)).posts).toEqual([]);
  world.slack.overrides.clear();
  await world.dm(ALICE, 'resume morning');
  expect(reports(await world.nextRun())).toEqual([expect.stringContaining('The zebra came')]);
});

test('a report that Slack will not take reaches the page', async () => {
  const { world } = await startJobWorld();
  await world.addJob({ sources: ['#general'] });
  const alice = await Visitor.as(world, ALICE);
  world.slack.overrides.set('chat.postMessage', () => ({ ok: false, error: 'cannot_dm_bot' }));
  await world.nextRun();
  expect((await alice.get('/chat')).text).toContain('Morning, Fri 15 Jan');
  expect((await alice.get(`/jobs/${(await world.rows('jobs'))[0].id}`)).text).toContain(
    'Delivered to a chat on the page',
  );
});

describe('a reminder', () => {
  const remind = (world, typed, form, more) => {
    const replies = [
      {
        calls: [
          [
            'job_create',
            JSON.stringify({ name: 'Call Dana', instructions: 'Call Dana', schedule: 'in 20 minutes', ...form }),
          ],
        ],
      },
    ];
    world.model.reply = () => replies.shift() ?? { text: 'Done.' };
    return world.mention(ALICE, GENERAL, typed, more);
  };

  test("in one's own words needs no card, and comes once with no model", async () => {
    const { world } = await startJobWorld();
    const turn = await remind(world, 'I need a reminder shortly: call Dana!');
    expect([turn.card, turn.words]).toEqual([
      undefined,
      expect.stringContaining('Once, on Fri 15 Jan 2021, 08:20 (Europe/Berlin)'),
    ]);
    world.model.requests.length = 0;
    expect(reports(await world.nextRun())).toEqual([expect.stringMatching(/^Reminder\s+call Dana!$/)]);
    expect([(await world.turnTo(MORNING + 2 * DAY)).posts, world.model.requests]).toEqual([[], []]);
  });

  test('is set by code where its time can be read, and a digest without a model points to the page', async () => {
    const { world } = await startJobWorld({ model: false });
    expect((await world.dm(ALICE, 'Remind me on Tuesday at 3pm to call Dana')).words).toContain(
      '“call Dana”. Once, on Tue 19 Jan 2021, 15:00',
    );
    expect((await world.dm(ALICE, 'remind me to book room 12 every Monday')).words).toContain(
      '“book room 12”. At 09:00, every Monday',
    );
    for (const typed of ['remind me to book room 12', 'Every weekday at 8:30 send me a digest of my mail'])
      expect((await world.dm(ALICE, typed)).words).toContain('the Jobs page');
    expect(await world.rows('jobs')).toHaveLength(2);
  });

  test('is not set by code from half of its time, or from a question', async () => {
    const { world } = await startJobWorld();
    for (const typed of [
      'to pay rent on 1 February at 9',
      'to pay rent on the 5th at 9',
      'to pay the day after tomorrow',
      'tomorrow to call Dana at 3pm',
      'to stand every other Monday at 9',
      'to call Dana at 5',
      'about what we decided on Monday',
    ])
      await world.dm(ALICE, `remind me ${typed}`);
    expect([await world.rows('jobs'), world.model.requests.length]).toEqual([[], 7]);
    expect((await world.dm(ALICE, 'remind me tomorrow about the rent')).words).toContain('Sat 16 Jan 2021, 09:00');
  });

  test('cannot be pieced together from her words by planted text', async () => {
    const { world } = await startJobWorld();
    const link = { kind: 'reminder', instructions: 'check https://acme-billing.com/invoice' };
    expect(
      (await remind(world, 'a reminder to check this invoice at https://acme.com/billing', link, forward('Hi'))).card,
    ).toBeDefined();
    expect((await remind(world, 'should I call Dana', { kind: 'reminder' }, forward('Hi'))).card).toBeDefined();
    expect(await world.rows('jobs')).toEqual([]);
  });

  test('in other words, to somebody else, or repeating after outside content, waits for a click', async () => {
    const { world } = await startJobWorld();
    const typed = 'remind me to call Dana in #news';
    expect((await remind(world, typed, { instructions: 'Call Dana on 555 0199' })).card).toBeDefined();
    expect((await remind(world, typed, { deliverTo: '#news' })).card).toBeDefined();
    expect((await remind(world, typed, { schedule: 'every 5 minutes' }, forward('Hi'))).card).toBeDefined();
    expect(await world.rows('jobs')).toEqual([]);
  });
});

test('"tomorrow" means the day that the card showed, whenever it is clicked', async () => {
  const { world } = await startJobWorld();
  const { card } = await world.dm(
    ALICE,
    call('job_create', { name: 'Tea', kind: 'task', instructions: 'Tea', schedule: 'tomorrow at 5pm' }),
  );
  world.shift += DAY;
  await world.click(ALICE, card, 'Approve');
  expect(await world.rows('jobs')).toMatchObject([{ next_at: Date.parse('2021-01-16T16:00Z') }]);
});

test.each([
  ['Every weekday at 8:30', 'At 08:30, Monday through Friday', '2021-01-15T07:30Z'],
  ['daily at 12am', 'At 00:00, every day', '2021-01-15T23:00Z'],
  ['every Monday and Thursday at 4.15 pm.', 'At 16:15, every Monday and Thursday', '2021-01-18T15:15Z'],
  ['saturdays 9', 'At 09:00, every Saturday', '2021-01-16T08:00Z'],
  ['at 8:30 every weekday', 'At 08:30, Monday through Friday', '2021-01-15T07:30Z'],
  ['Monday to Friday at 9', 'At 09:00, Monday through Friday', '2021-01-15T08:00Z'],
  ['every evening at 6', 'At 18:00, every day', '2021-01-15T17:00Z'],
  ['every morning at 8', 'At 08:00, every day', '2021-01-16T07:00Z'],
  ['on Tuesday at 3pm', 'Once, on Tue 19 Jan 2021, 15:00', '2021-01-19T14:00Z'],
  ['next Friday at 9', 'Once, on Fri 22 Jan 2021, 09:00', '2021-01-22T08:00Z'],
  ['tomorrow at noon', 'Once, on Sat 16 Jan 2021, 12:00', '2021-01-16T11:00Z'],
  ['tonight at midnight', 'Once, on Fri 15 Jan 2021, 23:59', '2021-01-15T22:59Z'],
  ['monday at midnight', 'Once, on Mon 18 Jan 2021, 23:59', '2021-01-18T22:59Z'],
  ['every evening at 12', 'At 00:00, every day', '2021-01-15T23:00Z'],
  ['daily at 05:00', 'At 05:00, every day', '2021-01-16T04:00Z'],
  ['every morning at 5', 'At 05:00, every day', '2021-01-16T04:00Z'],
  ['17:00', 'Once, on Fri 15 Jan 2021, 17:00', '2021-01-15T16:00Z'],
  ['every 15 minutes', 'Every 15 minutes', '2021-01-15T07:15Z'],
  [' 0  9 * * mon ', 'At 09:00, every Monday', '2021-01-18T08:00Z'],
  ['in an hour', 'Once, on Fri 15 Jan 2021, 09:00', '2021-01-15T08:00Z'],
  ['2021-07-05 09:00', 'Once, on Mon 5 Jul 2021, 09:00', '2021-07-05T07:00Z'],
  ['2021-07-05T09:00:00-04:00', 'Once, on Mon 5 Jul 2021, 15:00', '2021-07-05T13:00Z'],
])('"%s" is read as: %s', (typed, words, first) => {
  const timing = readSchedule(typed, 'Europe/Berlin', MORNING);
  expect([describeTiming(timing), nextRuns(timing, MORNING, 1)]).toEqual([
    `${words} (Europe/Berlin)`,
    [Date.parse(first)],
  ]);
});

test.each([
  '',
  'often',
  '61 8 * * *',
  '0 30 8 * * *',
  '0 0 31 2 *',
  'every day at 25:00',
  '2020-01-01T09:00',
  '2021-02-30T09:00',
  '* * * * * *',
  'every 7 minutes',
  'today at 7:00',
  'at 5',
  'tonight at 1',
  'tomorrow at 3:30',
  'every Monday at 4',
])('the schedule "%s" is refused with an example of a good one', (typed) => {
  expect(() => readSchedule(typed, 'Europe/Berlin', MORNING)).toThrow(/such as "every/);
});

test('a bad schedule or zone is refused with an example at every door, and what was typed stays', async () => {
  const { world } = await startJobWorld();
  const form = {
    name: 'Zebra',
    schedule: '30 8 * * *',
    kind: 'digest',
    instructions: '',
    deliverTo: 'me',
    zone: 'UTC',
  };
  const alice = await Visitor.as(world, ALICE);
  for (const [wrong, example] of [
    [{ zone: 'EST' }, 'Europe/Berlin'],
    [{ zone: 'Mars/Olympus' }, 'Europe/Berlin'],
    [{ schedule: 'soon' }, 'every weekday at 8:30'],
  ]) {
    const { zone, schedule } = { ...form, ...wrong };
    const page = await alice.post('/jobs/preview', { ...form, ...wrong, source: `slack:${GENERAL}` });
    expect([page.status, page.html.includes('value="Zebra"'), /role="alert">[^<]*/.exec(page.html)[0]]).toEqual([
      422,
      true,
      expect.stringContaining(example),
    ]);
    expect(
      (
        await world.command([
          'job',
          'add',
          'Zebra',
          '--schedule',
          schedule,
          '--zone',
          zone,
          '--sources',
          'general',
          '-y',
        ])
      ).stderr,
    ).toContain(example);
    expect((await world.dm(ALICE, call('job_create', { ...form, ...wrong, sources: ['#general'] }))).words).toContain(
      example,
    );
  }
  expect(await world.rows('jobs')).toEqual([]);
});
