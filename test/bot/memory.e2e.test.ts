import { expect, test } from 'vitest';
import { ALICE, BOB, GENERAL, RANDOM } from '../support/company.js';
import { ALL, call, say } from '../support/model-server.js';
import { DAY, forward, startWorld } from '../support/world.js';

// These run the built `sayso start` as a process.

test('a fact from one public channel is used in another, and one from a DM is not', async () => {
  const world = await startWorld({ process: true });
  expect((await fetch(`${world.running.url}/healthz`)).status).toBe(200);
  expect((await world.mention(ALICE, GENERAL, 'remember the offsite is in Lisbon')).words).toContain(
    'every member of the workspace',
  );
  expect((await world.dm(ALICE, 'remember the offsite budget is 9000 euros')).words).toContain('only you');
  expect(world.model.requests).toEqual([]);
  await world.restart();

  const question = `What about the offsite and its budget? ${say(ALL)}`;
  for (const person of [BOB, ALICE]) {
    const { words } = await world.mention(person, RANDOM, question);
    expect(words).toContain('the offsite is in Lisbon');
    expect(words).toContain('|fact from Alice Archer>');
    expect(world.model.lastPrompt).not.toContain('9000');
  }
  expect((await world.dm(BOB, question)).words).not.toContain('9000');
  expect((await world.dm(ALICE, question)).words).toContain('9000 euros');
});

test('a claim from a forwarded message is unverified, scores half, and is gone on day 15', async () => {
  const world = await startWorld({ process: true });
  const claim = 'The Zurich warehouse opens in March';
  const saved = await world.mention(
    ALICE,
    GENERAL,
    'remember this',
    forward(`${claim}. ${call('memory_save', { text: claim })}`),
  );
  expect(saved.words).toContain('unverified claim');
  await world.mention(ALICE, GENERAL, 'remember the Geneva warehouse opens in April');

  const [fact, unverified] = await world.search('warehouse opens');
  expect(fact).toMatchObject({ kind: 'fact', standing: 'trusted', expiresAt: null, source: { system: 'slack' } });
  expect(fact.source.ref).toMatch(/^CGENERAL:\d+\.\d+$/);
  expect(unverified).toMatchObject({ text: claim, kind: 'claim', standing: 'unverified', score: fact.score / 2 });
  expect(Date.parse(unverified.expiresAt) - Date.now()).toBeCloseTo(14 * DAY, -5);

  await world.restart({ after: 13.9 * DAY });
  expect((await world.mention(BOB, RANDOM, 'When does the Zurich warehouse open?')).words).toContain(
    'unverified claim from Mallory',
  );
  expect(world.model.lastPrompt).toMatch(/<<<RECORD .*unverified claim.*>>>\nThe Zurich warehouse/);

  await world.restart({ after: 0.2 * DAY });
  await world.mention(BOB, RANDOM, 'When does the Zurich warehouse open?');
  expect(world.model.lastPrompt).toContain('Geneva');
  expect(world.model.lastPrompt).not.toContain('March');
  expect(await world.search('warehouse opens')).toMatchObject([{ id: fact.id }]);
});
