import { expect } from 'vitest';
import { ALICE } from './company.js';
import { startMailWorld, until } from './mail-world.js';
import { call, obey, textOf } from './model-server.js';
import { wordsOf } from './slack-limits.js';
import { startWorld } from './world.js';

/** A Friday, at 08:00 in Berlin. It lies in the past, since Dovecot takes no mail from the future. */
export const MORNING = Date.parse('2021-01-15T07:00Z');

export const isJobCall = ({ messages }) => /numbered records above|Do what the job says/.test(textOf(messages));

/** Sayso on a fixed day, for Alice in Berlin. With `mail`, she has a mailbox. */
export async function startJobWorld({ mail = false, at = MORNING, ...options } = {}) {
  const before = (world) => {
    world.shift = at - Date.now();
    world.slack.users.get(ALICE).tz = 'Europe/Berlin';
  };
  const env = { SAYSO_ADMIN: 'alice@acme.example', ...options.env };
  const { world, box } = mail
    ? await startMailWorld({ ...options, env, before })
    : { world: await startWorld({ ...options, env, before }) };
  world.now = () => Date.now() + world.shift;
  let count = 0;
  world.ts = () => `${Math.floor(world.now() / 1_000)}.${String(++count).padStart(6, '0')}`;
  world.chat = async (user, channel, text, more) =>
    (await world.say(user, channel, text, { ts: world.ts(), ...more })).message;
  world.mail = (text, headers, more) => world.receive(text, headers, { at: new Date(world.now()), ...more });

  /** Asks for a job and approves its card. Gives what the card said. */
  world.addJob = async (form, user = ALICE) => {
    const { card, words } = await world.dm(
      user,
      call('job_create', { name: 'Morning', schedule: '30 8 * * *', ...form }),
    );
    expect(card, words).toBeDefined();
    const shown = wordsOf(card);
    expect((await world.click(user, card, 'Approve')).allWords).toContain('Done: Set up a job');
    // What the model was asked is no part of what a later test looks at.
    world.model.requests.length = 0;
    return shown;
  };
  world.settled = () =>
    until(async () => {
      const isDue = ({ asked, paused, next_at }) => asked || (!paused && next_at && next_at <= world.now());
      expect((await world.rows('jobs')).filter(isDue)).toEqual([]);
      expect(
        (await world.rows('job_runs')).filter(({ state, delivery }) => state === 'running' || delivery === 'waiting'),
      ).toEqual([]);
    });
  /** Moves the clock, and gives what Sayso then posts. */
  world.turnTo = (time) =>
    world.during(async () => {
      world.shift = new Date(time).getTime() - Date.now();
      await world.settled();
    });
  world.nextRun = async () =>
    world.turnTo(Math.min(...(await world.rows('jobs')).map(({ next_at }) => next_at ?? Infinity)));
  /** The model gives this answer to a job's last question, and is obedient otherwise. */
  world.reportWith = (answer) => {
    world.model.reply = (request) => (isJobCall(request) ? answer(textOf(request.messages)) : obey(request));
  };
  return { world, box };
}
