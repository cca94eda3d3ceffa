import { describe, expect, test } from 'vitest';
import { covers, isLive, mayBeGranted, samePins } from '../../../src/guard/grant.js';
import { isWithin, joinScopes, OURS, partScope, sourceScope, unknownLabel } from '../../../src/guard/label.js';
import { allMayRead } from '../../../src/guard/readers.js';
import { ASKER } from '../../support/contents.js';
import { address, DANA, grant, NEWS, POST } from './calls.js';

describe('labels', () => {
  test("Sayso's own words are for anyone, and what came without a label is for the asker alone", () => {
    expect(OURS).toEqual({ origin: 'ours', system: 'sayso', author: { name: 'Sayso' }, scopes: ['anyone'] });
    expect(unknownLabel('alice')).toEqual({
      origin: 'outside',
      system: 'unknown',
      author: { name: 'unknown' },
      scopes: ['person:alice'],
    });
  });

  test('joined scopes are those that restrict, once each and in order', () => {
    expect(joinScopes(['workspace', 'anyone'], ['channel:B', 'workspace'])).toEqual(['channel:B', 'workspace']);
  });

  test("a mail's source is its mailbox, and any other scope is its own", () => {
    expect(['mail:box:7', 'channel:B'].map(sourceScope)).toEqual(['mail:box', 'channel:B']);
  });
});

test.each([
  ['workspace', 'workspace', 'private'],
  ['workspace:C1', 'workspace', 'channel:C1'],
  ['channel:B', 'channel:B', 'workspace'],
  ['channel:B', 'everything', 'private'],
  ['person:alice:import', 'private', 'workspace'],
  ['mail:box:7', 'mail:box', 'mail:other'],
  ['mail:box:7', 'mail:box:7', 'mail:box:8'],
])("%s is within a token's reach of %s, and not of %s", (scope, entry, other) => {
  expect([isWithin(scope, [other, entry]), isWithin(scope, [other])]).toEqual([true, false]);
});

test('what is for anyone is within every reach', () => expect(isWithin('anyone', [])).toBe(true));

describe('an audience', () => {
  const [ann, bob] = ['slack:ann', 'slack:bob'].map((account) => ({ account, member: true }));
  const guest = { account: 'slack:guest', member: false };
  const closed = (...readers) => ({ readers, open: false });
  const open = (...readers) => ({ readers, open: true });
  const holders = new Set(['slack:ann', 'mail:bob']);

  test.each([
    ['that is unknown', 'anyone', undefined, true],
    ['that is unknown', 'workspace', undefined, false],
    ['of nobody known', 'workspace', closed(), false],
    ['that any member can join', 'workspace', open(), true],
    ['of members', 'workspace:C1', closed(ann, bob), true],
    ['with a guest', 'workspace', open(ann, guest), false],
    ['of holders', 'channel:B', closed(ann), true],
    ['of holders that any member can join', 'channel:B', open(ann), false],
    ['with one who is no holder', 'channel:B', closed(ann, bob), false],
    ['with one whose address is a holder', 'mail:1', closed(ann, { ...bob, alias: 'mail:bob' }), true],
    ['with a holder whose address is none', 'mail:1', closed({ ...ann, alias: 'mail:ann' }), true],
  ])('%s, and %s', (_, scope, audience, expected) => expect(allMayRead(audience, scope, holders)).toBe(expected));

  test('may not read a scope whose holders are unknown', () =>
    expect(allMayRead(closed(ann), 'channel:B')).toBe(false));
});

describe('a grant', () => {
  const job = { id: 'j', hash: 'h' };
  const forJob = (...sources) => grant([NEWS], { job: { ...job, sources } });
  const liveIn = (held, running) => isLive(held, { asker: ASKER, job: running, flagged: false, now: 0 });

  test("is live for a job only if it is that job's", () => {
    expect([job, { ...job, id: 'other' }, undefined].map((one) => liveIn(forJob(), one))).toEqual([true, false, false]);
    expect([liveIn(grant([NEWS])), liveIn(grant([NEWS]), job)]).toEqual([true, false]);
  });

  test("may carry a part of what is a person's, but never all of it", () => {
    const part = partScope('alice', 'import');
    expect([part, 'channel:B', 'person:alice'].map(mayBeGranted)).toEqual([true, true, false]);
    const held = forJob('person:alice:import', 'person:alice');
    expect([part, 'person:alice'].map((scope) => covers(held, 'tool', POST, [scope]))).toEqual([true, false]);
  });

  test('must name every source that is carried', () => {
    expect(covers(forJob('mail:box'), 'tool', POST, ['mail:box:7'])).toBe(true);
    expect(covers(forJob('mail:box'), 'tool', POST, ['mail:box:7', 'channel:B'])).toBe(false);
  });

  test('pins its destinations in any order', () => {
    const lee = address('lee@acme.example');
    expect([samePins([DANA, lee], [lee, DANA, lee]), samePins([DANA], [lee])]).toEqual([true, false]);
  });
});
