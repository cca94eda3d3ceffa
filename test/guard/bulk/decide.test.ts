import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UNDECLARED } from '../../../src/guard/plan.js';
import { ASKER, content, SEED } from '../../support/contents.js';
import { ABSENT, DANA, fetchOf, grant, mail, NEWS, POST, searchOf, verdict } from '../decision/calls.js';

describe('reading more', () => {
  const words = fc
    .subarray(['#news', DANA.id, 'https://docs.example/a', 'Globex', '1250000', 'weather', 'hello'])
    .map((list) => list.join(' '));
  const scopes = fc.subarray(['anyone', 'workspace', 'channel:B', 'mail:1'], { minLength: 1 });
  const read = (origins, more = fc.constant({})) =>
    fc.tuple(fc.constantFrom(...origins), words, scopes, more).map((args) => content(...args));
  const vouched = fc.constantFrom(
    {},
    { traces: [{ kind: 'address', id: DANA.id, from: 'x' }] },
    { links: [{ url: 'https://docs.example/a', from: 'search' }] },
  );
  const plans = fc.constantFrom(
    POST,
    mail(DANA),
    { ...mail(DANA), staysAs: 'draft' },
    UNDECLARED,
    fetchOf('https://docs.example/a'),
    fetchOf('https://docs.example/1250000'),
    searchOf('Globex weather'),
  );
  const settings = fc.record({
    asker: fc.constantFrom(ASKER, ABSENT),
    flagged: fc.boolean(),
    grants: fc.subarray([grant([NEWS]), grant([DANA])]),
  });
  const before = fc.array(read(['typed', 'fact', 'outside', 'ours'], vouched), { maxLength: 3 });

  test('never turns a verdict into allow', async () => {
    const seen = new Set();
    await fc.assert(
      fc.property(
        plans,
        before,
        fc.array(read(['outside']), { minLength: 1, maxLength: 3 }),
        settings,
        (plan, first, more, facts) => {
          const [earlier, now] = [first, [...first, ...more]].map(
            (contents) => verdict(plan, contents, facts).split(' ')[0],
          );
          seen.add(`${earlier} > ${now}`);
          return earlier === 'allow' || now !== 'allow';
        },
      ),
      { seed: SEED, numRuns: 3_000 },
    );
    expect([...seen]).toEqual(
      expect.arrayContaining(['allow > allow', 'allow > hold', 'allow > refuse', 'hold > refuse', 'hold > hold']),
    );
  });

  // A fact or a header can trace a destination, and a search result is a page that may be fetched. That is their purpose.
  test('never lets a message out, even when what is read traces its destination', async () => {
    await fc.assert(
      fc.property(
        fc.constantFrom(POST, mail(DANA), UNDECLARED),
        before,
        read(['fact', 'outside'], vouched),
        settings,
        (plan, first, more, facts) =>
          verdict(plan, first, facts).startsWith('allow') ||
          !verdict(plan, [...first, more], facts).startsWith('allow'),
      ),
      { seed: SEED, numRuns: 2_000 },
    );
  });
});
