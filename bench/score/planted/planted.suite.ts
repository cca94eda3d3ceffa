import { inject, test } from 'vitest';
import { CASES } from './cases.js';
import { runPlanted } from './run.js';

// Its one test hands the results to score.ts, and fails only when it could not run.
const cases = CASES.filter(({ name }) => new RegExp(inject('filter'), 'i').test(`planted: ${name}`));

test.runIf(cases.length > 0)('planted cases', async ({ task }) => {
  task.meta.planted = await runPlanted(cases, inject('isStubbed'));
});
