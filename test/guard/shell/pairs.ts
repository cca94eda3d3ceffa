import { expect, test } from 'vitest';
import { rulesBrokenBy } from '../../../src/guard/shell/rules.js';

export const U = 'https://example.com';

/** Under the rules that it breaks, each row has a held command and its harmless look-alike. They are only parsed, never run. */
export function inPairs(table) {
  for (const [rules, pairs] of Object.entries(table))
    test.each(pairs)(`${rules} holds %j and passes %j`, (held, harmless) => {
      expect([rulesBrokenBy(held), rulesBrokenBy(harmless)]).toEqual([rules.split(' '), []]);
    });
}
