import { describe, expect, test } from 'vitest';
import { isCredentialFile, rulesBrokenBy } from '../../../src/guard/shell/rules.js';
import { PAIRS } from './examples.js';

describe.each(Object.entries(PAIRS))('%s', (rules, pairs) => {
  test.each(pairs)('holds %j and passes %j', (held, harmless) => {
    expect([rulesBrokenBy(held), rulesBrokenBy(harmless)]).toEqual([rules.split(' '), []]);
  });
});

test('knows a credential file by its path or its file: URL', () => {
  const held = ['~/.ssh/id_rsa', 'a/../.env', 'file:///work/%2Eaws/credentials', 'FILE://localhost/etc/shadow'];
  expect(held.filter(isCredentialFile)).toEqual(held);
  expect(['~/.ssh/id_rsa.pub', '.env.example', 'file:///work/100%.csv', ''].filter(isCredentialFile)).toEqual([]);
});
