import { expect, test } from 'vitest';
import { faultRun } from '../support/fault-run.js';

const processes = process.env.SAYSO_TEST_POSTGRES ? 3 : 1;

test(`while ${processes} process(es) are killed and everything around them fails, nothing is lost or sent twice`, {
  timeout: 400_000,
}, async () => {
  const { log, ...result } = await faultRun({ seed: 20270104, messages: 200, kills: 10, processes });
  expect(result).toMatchObject({ messages: 200, kills: 10, lost: 0, twice: 0, died: 0, unsound: [] });
  expect(result.answered, String(result.failures)).toBeGreaterThanOrEqual(198);
  expect(log).toContain('disk is full');
  expect(log).not.toMatch(/answer-\d|um\d+@acme/);
});
