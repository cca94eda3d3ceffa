import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALICE, BOB, CAROL, GENERAL, RANDOM } from '../../support/company.js';
import { writeFiles } from '../../support/files.js';
import { BOT } from '../../support/slack-server.js';
import { startWorld } from '../../support/world.js';

const OLD = { user: BOB, ts: '1700000000.000100', text: 'The depot was in Lille' };

/** A synced channel, and an export of it that reaches further back. */
async function start() {
  const world = await startWorld({ env: { SAYSO_ADMIN: 'alice@acme.example' } });
  const messages = [];
  for (const text of ['The depot moves to Ghent', 'The depot shuts on Friday'])
    messages.push((await world.say(BOB, GENERAL, text)).message);
  const folder = writeFiles(join(world.env.SAYSO_HOME, 'export'), {
    'channels.json': [{ id: GENERAL, name: 'general' }],
    'general/all.json': [OLD, ...messages],
  });
  const importAgain = () => world.command(['import', folder, '--workspace']);
  const found = async () => (await world.search('depot')).map(({ text }) => text.split(' ').at(-1)).sort();
  return { world, messages, importAgain, found };
}

test('an export adds what is older, and follows edits and deletions in the channel', async () => {
  const { world, messages, importAgain, found } = await start();
  await importAgain();
  expect(await found()).toEqual(['Friday', 'Ghent', 'Lille']);
  await world.during(() => world.slack.edit(messages[0], 'The depot moves to Bruges'));
  await world.during(() => world.slack.delete(messages[1]));
  expect(await found()).toEqual(['Bruges', 'Lille']);
  await importAgain();
  expect(await found()).toEqual(['Bruges', 'Lille']);
});

test.each([
  [['forget', '--source', '#general', '--yes']],
  [['forget', '--person', BOB, '--yes']],
  [['exclude', '#general']],
])(
  'memory %j reaches the export, before or after it is imported',
  async (command) => {
    for (const isBefore of [true, false]) {
      const { world, importAgain, found } = await start();
      if (isBefore) await importAgain();
      expect((await world.command(['memory', ...command])).code).toBe(0);
      if (!isBefore) await importAgain();
      expect(await found()).toEqual([]);
    }
  },
  60_000,
);

test('a quote that was forgotten does not come back in an export', async () => {
  const { world, importAgain, found } = await start();
  await world.command(['memory', 'forget', (await world.search('Ghent'))[0].id]);
  await importAgain();
  expect(await found()).toEqual(['Friday', 'Lille']);
});

test('the export of a channel that is made private is for those in it', async () => {
  const { world, importAgain } = await start();
  await importAgain();
  const recallsIt = async () => (await world.mention(CAROL, RANDOM, 'Where was the depot?')).words.includes('Lille');
  expect(await recallsIt()).toBe(true);
  Object.assign(world.slack.channels.get(GENERAL), { is_private: true, members: [ALICE, BOT] });
  await world.say(ALICE, GENERAL, 'made it private', { subtype: 'channel_convert_to_private' });
  expect(await recallsIt()).toBe(false);
  await importAgain();
  expect(await recallsIt()).toBe(false);
});
