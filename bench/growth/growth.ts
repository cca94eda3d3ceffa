import { strict as assert } from 'node:assert';
import { openStore } from '../../src/store/open.js';
import { QUIET } from '../../test/support/database.js';
import { SAYSO, withBot } from '../bots.js';
import { doorsOf } from '../doors.js';
import { printTable, timed, timedFor } from '../measure.js';
import { inputJobs } from './inputs.js';
import { stockJobs, stockUp } from './stock.js';
import { sentenceMaker } from './texts.js';

const SETTINGS = {
  SAYSO_ADMIN: 'alice@acme.example',
  SAYSO_API_PER_MINUTE: '1000000',
  SAYSO_DAILY_TOKENS: '1000000000',
};

/** The first time finds no cache filled. */
async function timeOf({ model }, prepare, times) {
  const { reply } = model;
  const work = await prepare(times);
  const time = { first: await timed(1, work), median: await timedFor(work) };
  Object.assign(model, { reply, requests: [] });
  return time;
}

/** A notice of failure would time well. */
async function assertNoRunFailed({ database }) {
  const store = await openStore(database.location, QUIET);
  const failed = await store.db.selectFrom('runs').select('id').where('state', '=', 'failed').execute();
  await store.close();
  assert.deepEqual(failed, []);
}

/** Prints each job at its usual size and at ten times that, as multiples of a "hello" to the same process while it was empty. */
function compare(title, jobsOf, sentence, grow) {
  const measure = async (started) => {
    const bot = { ...started, ...(await doorsOf(started)) };
    await timed(100, () => bot.mention('hello'));
    const hello = await timed(100, () => bot.mention('hello'));
    const jobs = Object.entries(jobsOf(bot, sentence));
    const [usual, tenfold, memory] = [[], [], []];
    for (const [times, column] of [
      [1, usual],
      [10, tenfold],
    ]) {
      await grow?.(bot, times);
      for (const [, prepare] of jobs) column.push(await timeOf(bot, prepare, times));
      memory.push(bot.megabytes());
    }
    await assertNoRunFailed(bot);
    printTable(
      [`${title}, in hellos of ${hello.toFixed(1)} ms`, 'usual', 'tenfold', 'ratio', 'tenfold, the first time'],
      [
        ...jobs.map(([name], row) => [
          name,
          usual[row].median / hello,
          tenfold[row].median / hello,
          tenfold[row].median / usual[row].median,
          tenfold[row].first / hello,
        ]),
        ['resident memory afterwards (MB)', ...memory, memory[1] / memory[0], ''],
      ],
    );
  };
  return withBot(SAYSO, measure, SETTINGS);
}

export async function inputs(folder) {
  await compare('input', inputJobs, await sentenceMaker(folder));
}

export async function stock(folder) {
  const sentence = await sentenceMaker(folder);
  await compare('job', stockJobs, sentence, (bot, times) => stockUp(bot, sentence, times === 1 ? 1 : times - 1));
}
