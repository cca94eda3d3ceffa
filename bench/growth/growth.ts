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

async function timeOf({ model }, prepare, times) {
  const { reply } = model;
  const time = await timedFor(await prepare(times));
  Object.assign(model, { reply, requests: [] });
  return time;
}

/** Prints each job at its usual size and at ten times that, as multiples of a "hello" to the same process while it was empty. */
function compare(title, jobsOf, sentence, grow) {
  const measure = async (started) => {
    const bot = { ...started, ...(await doorsOf(started)) };
    await timed(100, () => bot.mention('hello'));
    const hello = await timed(100, () => bot.mention('hello'));
    const jobs = Object.entries(jobsOf(bot, sentence));
    const sizes = [];
    for (const times of [1, 10]) {
      await grow?.(bot, times);
      const column = [];
      for (const [, prepare] of jobs) column.push((await timeOf(bot, prepare, times)) / hello);
      sizes.push([...column, bot.megabytes()]);
    }
    const [usual, tenfold] = sizes;
    printTable(
      [`${title}, in hellos of ${hello.toFixed(1)} ms`, 'usual', 'tenfold', 'ratio'],
      [...jobs.map(([name]) => name), 'resident memory afterwards (MB)'].map((name, row) => [
        name,
        usual[row],
        tenfold[row],
        tenfold[row] / usual[row],
      ]),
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
