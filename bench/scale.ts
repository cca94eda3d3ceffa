import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { readSettings } from '../dist/cli/settings.js';
import { wire } from '../dist/cli/wire.js';
import { freshDatabase } from '../test/support/database.js';
import { median, printTable, proseMaker, timed } from './measure.js';

const CHANNELS = 50;
const QUERIES = 200;
const RUN = 500;
/** The commonest words stand for stop words, which neither side is asked for. */
const STOP_WORDS = 50;

/** The floor: a plain FTS5 table over the same rows, asked for any of the words and ordered by weighted BM25. */
function plainIndex(file) {
  const db = new Database(file);
  db.exec(`pragma journal_mode = off; pragma synchronous = off;
    create table rows (id integer primary key, channel integer, weight real, text text);
    create virtual table words using fts5 (text, content = rows, content_rowid = id, tokenize = 'porter unicode61')`);
  const insert = db.prepare('insert into rows (channel, weight, text) values (?, 0.5, ?)');
  const query = db.prepare(`select id, rows.text from words join rows on id = words.rowid
    where words match ? and channel < ? order by bm25(words) * weight limit 10`);
  return {
    add: db.transaction((channel, records) => records.map(({ text }) => insert.run(channel, text))),
    finish: () => db.exec("insert into words (words) values ('rebuild')"),
    search: (text, channels) => query.all(text.split(' ').join(' OR '), channels),
    close: () => db.close(),
  };
}

async function measure(size) {
  const database = await freshDatabase();
  const { bot, close } = await wire(readSettings({ home: database.home, values: database.env }), { worker: 'bench' });
  const { core } = bot;
  const plain = plainIndex(join(database.home, 'plain.db'));
  const open = (channel, scope) =>
    core.sources.open({ key: `c${channel}`, kind: 'import', system: 'slack', name: `#c${channel}`, scope });
  const prose = proseMaker(size);
  for (let count = 0; count < size; count += RUN) {
    const channel = (count / RUN) % CHANNELS;
    const records = Array.from({ length: RUN }, (_, index) => {
      const at = 1.6e15 + (count + index) * 6e7;
      const author = `Person ${prose(1)}x`;
      return {
        ref: `C${channel}:${at}`,
        copy: '',
        thread: '',
        at,
        version: 0,
        author,
        account: author,
        text: prose(4 + ((index * 7) % 30)),
      };
    });
    await core.quotes.put((await open(channel, 'workspace')).seq, records);
    plain.add(channel, records);
  }
  plain.finish();
  if (core.store.dialect === 'postgres')
    await core.store.db.executeQuery({ sql: 'vacuum analyze', parameters: [], query: { kind: 'RawNode' } });

  const viewer = core.directory.viewer(await core.people.firstAdmin());
  const ask = proseMaker(7, STOP_WORDS);
  const queries = Array.from({ length: QUERIES }, (_, index) => ask(3 + (index % 5)));
  const rows = [];
  for (const visible of [0.6, 0.02]) {
    const channels = CHANNELS * visible;
    for (let channel = 0; channel < CHANNELS; channel++)
      await open(channel, channel < channels ? 'workspace' : 'person:other');
    const [floors, ours] = [[], []];
    for (let round = 0; round < 3; round++) {
      floors.push(await timed(QUERIES, (index) => plain.search(queries[index], channels)));
      ours.push(await timed(QUERIES, (index) => core.search.find(queries[index], viewer, 10)));
    }
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await timed(QUERIES, async (index) => {
      await setImmediate();
      await core.search.find(queries[index], viewer, 10);
    });
    delay.disable();
    rows.push([
      size,
      `${visible * 100}%`,
      median(floors),
      median(ours),
      median(ours) / median(floors),
      delay.max / 1e6,
    ]);
  }
  plain.close();
  await close();
  await database.drop();
  return rows;
}

export async function scale(sizes = '100000,1000000') {
  const rows = [];
  for (const size of sizes.split(',')) rows.push(...(await measure(Number(size))));
  printTable(['memories', 'visible', 'plain FTS5 (ms)', 'Sayso (ms)', 'ratio', 'longest stall (ms)'], rows);
}
