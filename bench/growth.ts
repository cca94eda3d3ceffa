import { Memories } from '../src/memory/memories.js';
import { openStore } from '../src/store/open.js';
import { runSayso } from '../test/support/command.js';
import { CAROL, GENERAL } from '../test/support/company.js';
import { QUIET } from '../test/support/database.js';
import { Visitor } from '../test/support/visitor.js';
import { SAYSO, withBot } from './bots.js';
import { printTable, proseMaker, timed } from './measure.js';

const prose = proseMaker(1);

async function addFacts({ database }, count) {
  const store = await openStore(database.location, QUIET);
  const memories = new Memories(store, Date.now);
  const fact = {
    by: 'person',
    scopes: ['workspace'],
    author: 'Carol',
    personId: 'p',
    source: { system: 'slack', ref: null, url: null },
  };
  for (let index = 0; index < count; index++) await memories.save({ ...fact, text: prose(14) });
  await store.close();
}

async function signedIn({ url, env }) {
  return Visitor.with({ running: { url } }, (await runSayso(['login'], env)).stdout.trim());
}

/** Each gives the milliseconds for a job of this size. */
const JOBS = [
  [
    'a thread above a mention',
    [20, 200],
    'messages',
    ({ slack, mention }, size) =>
      timed(15, () => {
        slack.messages.length = 0;
        const thread_ts = slack.write(CAROL, GENERAL, prose(30)).ts;
        for (let count = 1; count < size; count++) slack.write(CAROL, GENERAL, prose(30), { thread_ts });
        return mention('Sum up', { thread_ts });
      }),
  ],
  [
    'an attached text file',
    [20, 200],
    'kB',
    ({ slack, mention }, size) => {
      const files = [slack.addFile('notes.txt', 'text/plain', prose(size * 200).slice(0, size * 1_000))];
      return timed(15, () => mention('Sum up', { files }));
    },
  ],
  [
    'an answer in Markdown',
    [20, 200],
    'list items',
    ({ model, mention }, size) => {
      const text = Array.from(
        { length: size },
        () => `- **${prose(2)}** ${prose(8)} [more](https://example.com/${prose(1)})`,
      ).join('\n');
      model.reply = () => ({ text });
      return timed(15, () => mention('List them'));
    },
  ],
  [
    'a question with recall',
    [1_000, 10_000],
    'facts',
    async (bot, size) => {
      await addFacts(bot, size);
      return timed(50, () => bot.mention(`What about ${prose(5)}?`));
    },
  ],
  [
    '`sayso memory search`, 100 queries',
    [1_000, 10_000],
    'facts',
    async (bot, size) => {
      await addFacts(bot, size);
      const input = Array.from({ length: 100 }, () => prose(5)).join('\n');
      return timed(3, () => runSayso(['memory', 'search', '--json'], bot.database.env, { input }));
    },
  ],
  [
    'the Memory page, with a search',
    [1_000, 10_000],
    'facts',
    async (bot, size) => {
      await addFacts(bot, size);
      const visitor = await signedIn(bot);
      return timed(50, () => visitor.get(`/memory?q=${prose(3)}`));
    },
  ],
  [
    'the Audit page',
    [100, 10_000],
    'runs',
    async (bot, size) => {
      for (let count = 0; count < size; count += 50)
        await Promise.all(Array.from({ length: 50 }, () => bot.mention('hello')));
      const visitor = await signedIn(bot);
      return timed(50, () => visitor.get('/audit'));
    },
  ],
  ['`sayso ask`', [10, 1_000], 'words', ({ env }, size) => timed(3, () => runSayso(['ask', prose(size)], env))],
];

export async function growth() {
  const rows = [];
  for (const [name, sizes, unit, job] of JOBS) {
    const times = [];
    for (const size of sizes) times.push(await withBot(SAYSO, (bot) => job(bot, size)));
    rows.push([
      name,
      `${sizes.map((size) => size.toLocaleString('en')).join(' and ')} ${unit}`,
      ...times,
      times[1] / times[0],
    ]);
  }
  printTable(['job', 'sizes', 'small (ms)', 'large (ms)', 'ratio'], rows);
}
