import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rulesBrokenBy } from '../../../src/guard/shell/rules.js';
import { SEED } from '../../support/contents.js';
import { PAIRS } from '../shell/examples.js';

test('holds what is too long, too deep or multiplies itself, and passes what is only large', () => {
  const held = [
    `echo ${'a'.repeat(20_000)}`,
    `${'echo $('.repeat(500)}${')'.repeat(500)}`,
    `${'sudo '.repeat(3_000)}ls`,
    `a=x; ${'a=$a$a; '.repeat(100)}`,
    `echo ${'{a,b}'.repeat(100)}`,
    `${'for a in 1 2 3; do '.repeat(25)}ls${'; done'.repeat(25)}`,
  ];
  for (const command of held) expect(rulesBrokenBy(command)).toEqual(['unreadable']);
  for (const command of ['wc -l a.csv; '.repeat(1_500), `cat ${'a/'.repeat(9_000)}`])
    expect(rulesBrokenBy(command)).toEqual([]);
});

test('never throws, and gives a wrapped command the same verdict', async () => {
  const known = fc.constantFrom(...Object.values(PAIRS).flat(2));
  const noise = fc.string({ unit: fc.constantFrom(...'\'"`$(){}[]<>|&;\\\n *=a', 'sh ', 'curl ', '<<') });
  const wrappers = fc.array(fc.constantFrom('sudo -u me ', 'env A=1 ', 'timeout 5 '), { maxLength: 3 });
  await fc.assert(
    fc.property(fc.oneof(known, noise), wrappers, (command, around) => {
      const wrapped = `${around.join('')}sh -c '${command.replaceAll("'", "'\\''")}'`;
      expect(rulesBrokenBy(wrapped)).toEqual(rulesBrokenBy(command));
    }),
    { seed: SEED, numRuns: 1_000 },
  );
});
