import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStore } from '../src/store/open.js';
import { runSayso } from '../test/support/command.js';
import { QUIET } from '../test/support/database.js';
import { SAYSO, withBot } from './bots.js';
import { median, printGrowth, proseMaker, timed } from './measure.js';

const DAYS = [
  { mails: 100, messages: 500 },
  { mails: 1_000, messages: 5_000 },
];
const prose = proseMaker(7);

function writeDay(home, { mails, messages }) {
  const now = Date.now();
  mkdirSync(join(home, 'day', 'talk'), { recursive: true });
  writeFileSync(join(home, 'day', 'channels.json'), '[{"id":"C1","name":"talk"}]');
  const message = (_, index) => ({
    type: 'message',
    user: `U${index % 9}`,
    ts: `${Math.floor(now / 1_000) - index * 10}.000100`,
    text: prose(4 + (index % 30)) + (index % 8 ? '' : '?'),
  });
  writeFileSync(join(home, 'day', 'talk', '1.json'), JSON.stringify(Array.from({ length: messages }, message)));
  const mail = (_, index) =>
    `From - Mon Jan  4 10:00:00 2021\nFrom: ${prose(1)}@example.com\nSubject: ${prose(5)}\nDate: ${new Date(now - index * 1_000).toUTCString()}\n\n${prose(200)}\n\n`;
  writeFileSync(join(home, 'day.mbox'), Array.from({ length: mails }, mail).join(''));
}

/** A digest of one day, from the start of its run to its delivery, with a model that answers at once. */
function measure(day) {
  return withBot(SAYSO, async ({ database, env, model, mention }) => {
    const sayso = (...args) => runSayso(args, env);
    writeDay(database.home, day);
    await sayso('import', join(database.home, 'day'), join(database.home, 'day.mbox'));
    await sayso('job', 'add', 'Day', '--schedule', '0 9 1 1 *', '--sources', 'mail,#talk', '--yes');
    const alone = await timed(100, () => mention('hello'));
    const store = await openStore(database.location, QUIET);
    const latest = () => store.db.selectFrom('job_runs').selectAll().executeTakeFirst();
    const asked = sayso('job', 'run', 'Day');
    while (!(await latest())) await sleep(2);
    const during = [];
    while ((await latest()).delivery !== 'delivered') during.push(await timed(1, () => mention('hello')));
    const took = Date.now() - (await latest()).started_at;
    await Promise.all([asked, store.close()]);
    const calls = model.requests.filter((request) => JSON.stringify(request).includes('numbered records'));
    return {
      'run and delivery (ms)': took,
      'calls to the model': calls.length,
      'mention to answer before (ms)': alone,
      'meanwhile, median (ms)': median(during),
      'the longest (ms)': Math.max(...during),
    };
  });
}

export async function digest() {
  printGrowth(
    DAYS.map(({ mails, messages }) => `${mails.toLocaleString('en')} mails, ${messages.toLocaleString('en')} messages`),
    await measure(DAYS[0]),
    await measure(DAYS[1]),
  );
}
