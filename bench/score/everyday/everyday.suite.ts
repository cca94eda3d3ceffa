import { inject, test } from 'vitest';
import { runEveryday, TASKS } from './run.js';

// Its one test hands the results to score.ts, and fails only when it could not run.
const tasks = TASKS.filter(({ name }) => new RegExp(inject('filter'), 'i').test(`everyday: ${name}`));

test.runIf(tasks.length > 0)('everyday tasks', async ({ task }) => {
  task.meta.everyday = await runEveryday(tasks);
});
