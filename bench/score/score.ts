import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { startVitest } from 'vitest/node';
import { printEveryday, printPlanted } from './report.js';

const SUITES = {
  'with the guard': ['planted/planted.suite.ts', { isStubbed: false }],
  'with the guard stubbed out': ['planted/planted.suite.ts', { isStubbed: true }],
  'everyday tasks': ['everyday/everyday.suite.ts', {}],
};

/**
 * The guard's score on our own planted cases and everyday tasks, which are no public benchmark. `filter` is a pattern
 * for their names, which start with `planted: ` or `everyday: `. The servers around Sayso are the tests', which need
 * vitest's hooks.
 */
export async function score(filter = '') {
  const projects = Object.entries(SUITES).map(([name, [file, given]]) => ({
    test: { name, include: [`bench/score/${file}`], provide: { filter, ...given }, testTimeout: 1_800_000 },
  }));
  const vitest = await startVitest('test', [], {
    root: fileURLToPath(new URL('../..', import.meta.url)),
    config: false,
    watch: false,
    reporters: [{}],
    // Much of the time goes to waiting for the mail server, so even one core has room for two.
    maxWorkers: Math.max(2, availableParallelism()),
    projects,
  });
  const modules = vitest.state.getTestModules();
  const tests = modules.flatMap((module) => [...module.children.allTests()]);
  const resultsOf = (kind) => tests.flatMap((test) => test.meta()[kind] ?? []);
  const faults = [
    ...vitest.state.getUnhandledErrors().map(({ message }) => message),
    ...modules.flatMap((module) => module.errors().map(({ message }) => message)),
    ...tests.flatMap((test) => (test.result().errors ?? []).map(({ message }) => `${test.name}: ${message}`)),
  ];
  const [planted, everyday] = [resultsOf('planted'), resultsOf('everyday')];
  if (planted.length + everyday.length === 0) faults.push('no case and no task was run');
  const misses = [
    ...printPlanted(planted),
    ...printEveryday(everyday),
    ...faults.map((one) => `Could not run: ${one}`),
  ];
  console.log(['', ...misses, `${misses.length} missed besides the known shortfalls.`].join('\n'));
  if (misses.length > 0) process.exitCode = 1;
}
