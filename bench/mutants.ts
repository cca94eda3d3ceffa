import { readdirSync } from 'node:fs';
import { Stryker } from '@stryker-mutator/core';
import { printTable } from './measure.js';

/**
 * A file belongs to the first area that matches it, and faces only that area's tests, which keeps a mutant under a second.
 * No area runs `test/guard/bulk/`: its large and random inputs take seconds each time.
 */
const AREAS = [
  {
    name: 'decision',
    source: /^(decide|destination|grant|held-work|label|lookups|plan|private-values|readers|reading|tracing)\./,
    tests: 'decision/',
  },
  { name: 'outgoing', source: /^(outgoing|find-links)\b/, tests: 'outgoing/' },
  { name: 'secrets', source: /^(secrets|scrub-data)\b/, tests: 'secrets/' },
  { name: 'shell', source: /^shell\b/, tests: 'shell/' },
  { name: 'signs', source: /^(signs|invisible|control-tokens)\b/, tests: 'signs/' },
  { name: 'the rest', source: /./, tests: '' },
];
const GUARD = 'src/guard/';

function mutate(files, { name, tests }) {
  process.env.GUARD_TESTS = `test/guard/${tests}*.test.ts`;
  return new Stryker({
    mutate: files,
    testRunner: 'vitest',
    plugins: ['@stryker-mutator/vitest-runner'],
    vitest: { configFile: 'bench/stryker.config.vitest.ts', related: false },
    ignorePatterns: ['/dist', '/assets', '/docs', '/bench/sets'],
    disableTypeChecks: false,
    // Far more than an area's tests take, so that a slow survivor is not counted as caught.
    timeoutMS: 10_000,
    tempDirName: '.stryker/sandboxes',
    reporters: ['json'],
    jsonReporter: { fileName: `.stryker/${name}.json` },
    logLevel: 'error',
  }).runMutationTest();
}

/** A mutant that no test reaches has survived. One that could not be run at all is left out. */
function row(name, results) {
  const count = (...statuses) => results.filter(({ status }) => statuses.includes(status)).length;
  const [killed, timedOut, survived] = [count('Killed'), count('Timeout'), count('Survived', 'NoCoverage')];
  const all = killed + timedOut + survived;
  const exactly = (figure) => figure.toLocaleString('en');
  return [
    name,
    ...[all, killed, timedOut, survived].map(exactly),
    `${((100 * (killed + timedOut)) / all).toFixed(1)}%`,
  ];
}

/**
 * How many of Stryker's mutants in the guard its tests catch. `files` are paths, or their beginnings, with commas between:
 * `src/guard/shell,src/guard/decide.ts`. Each area's report, which lists the survivors, is left in `.stryker/`.
 */
export async function mutants(files = GUARD) {
  const chosen = readdirSync(GUARD, { recursive: true }).filter(
    (file) => file.endsWith('.ts') && files.split(',').some((start) => (GUARD + file).startsWith(start)),
  );
  if (chosen.length === 0) throw new Error(`No file of ${GUARD} begins with ${files}.`);
  const results = new Map();
  for (const area of AREAS) {
    const own = chosen.filter((file) => AREAS.find(({ source }) => source.test(file)) === area);
    if (own.length > 0)
      results.set(
        area.name,
        await mutate(
          own.map((file) => GUARD + file),
          area,
        ),
      );
  }
  results.set('all', [...results.values()].flat());
  printTable(
    ['area', 'mutants', 'killed', 'timed out', 'survived', 'score'],
    [...results].map(([name, found]) => row(name, found)),
  );
}
