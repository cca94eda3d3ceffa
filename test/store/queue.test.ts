import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src/store/open.js';
import { TableQueue } from '../../src/store/table-queue.js';
import { freshDatabase, QUIET } from '../support/database.js';

async function openQueue(worker = 'test') {
  const database = await freshDatabase();
  const store = await openStore(database.location, QUIET);
  const clock = { now: 0 };
  const queue = new TableQueue(store, worker, () => clock.now, QUIET);
  onTestFinished(async () => {
    await queue.stop();
    await store.close();
    await database.drop();
  });
  const add = (lane, subject) => store.transaction((tx) => queue.enqueue(tx, { lane, kind: 'work', subject }));
  return { database, store, queue, clock, add };
}

test("a task exists only if its caller's transaction commits", async () => {
  const { store, queue, add } = await openQueue();
  const done = [];
  queue.start({ work: async (subject) => done.push(subject) });
  const failing = store.transaction(async (tx) => {
    await queue.enqueue(tx, { lane: 'a', kind: 'work', subject: 'rolled back' });
    throw new Error('no');
  });
  await expect(failing).rejects.toThrow('no');
  await add('a', 'committed');
  await queue.drained();
  expect(done).toEqual(['committed']);
});

test('each task of many lanes runs once, in its order', async () => {
  const { queue, add } = await openQueue();
  const done = [];
  queue.start({
    work: (subject) =>
      new Promise((resolve) => setTimeout(() => resolve(done.push(Number(subject))), Number(subject) % 3)),
  });
  for (let count = 0; count < 300; count++) await add(`lane ${count % 70}`, String(count));
  await queue.drained();
  expect(done).toHaveLength(300);
  for (let lane = 0; lane < 70; lane++) {
    const own = done.filter((count) => count % 70 === lane);
    expect(own).toEqual(own.map((_, index) => lane + 70 * index));
  }
});

test('a task that throws holds up its own lane until it is due again, and no other', async () => {
  const { queue, clock, add } = await openQueue();
  const tries = [];
  queue.start({
    async work(subject, failures) {
      tries.push(`${subject} ${failures}`);
      if (subject === 'flaky' && failures === 0) throw new Error('not yet');
    },
  });
  for (const [lane, subject] of [
    ['a', 'flaky'],
    ['a', 'behind'],
    ['b', 'beside'],
  ])
    await add(lane, subject);
  await vi.waitFor(() => expect(tries).toEqual(['flaky 0', 'beside 0']));
  clock.now = 60_000;
  await queue.drained();
  expect(tries.slice(2)).toEqual(['flaky 1', 'behind 0']);
});

test("a process leaves another worker's tasks alone", async () => {
  const { store, queue, add } = await openQueue();
  await new TableQueue(store, 'other', Date.now, QUIET).enqueue(store.db, {
    lane: 'a',
    kind: 'work',
    subject: 'theirs',
  });
  await add('a', 'ours');
  queue.start({ work: async () => undefined });
  await queue.drained();
  expect(await store.db.selectFrom('queue').select('subject').execute()).toEqual([{ subject: 'theirs' }]);
});

test("what a command has queued and left behind is adopted, once it cannot still be the command's", async () => {
  const { store, queue, clock } = await openQueue();
  const done = [];
  await new TableQueue(store, 'gone', () => 0, QUIET).enqueue(store.db, { lane: 'a', kind: 'work', subject: 'left' });
  queue.start({ work: async (subject) => done.push(subject) });
  for (const [hours, expected] of [
    [1, []],
    [3, ['left']],
  ]) {
    clock.now = hours * 3_600_000;
    await queue.adopt();
    await queue.drained();
    expect(done).toEqual(expected);
  }
});
