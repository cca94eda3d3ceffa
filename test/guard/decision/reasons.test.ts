import { describe, expect, test } from 'vitest';
import { decide } from '../../../src/guard/decide.js';
import { isWaivable } from '../../../src/guard/held-work.js';
import { fetchPlan, UNDECLARED } from '../../../src/guard/plan.js';
import { content } from '../../support/contents.js';
import { ABSENT, caseOf, DANA, grant, mail, NEWS, outside, POST, PRIVATE, searchOf, typed, verdict } from './calls.js';

const READ = { effect: 'read', destinations: [] };
const staying = (staysAs) => ({ effect: 'write', destinations: [], staysAs });
const shell = (command, reachesOut = false) => ({ ...READ, shell: { command, reachesOut } });
const DELEGATE = { ...READ, delegates: true };
const JOB = { id: 'j', hash: 'h' };
const STEERED = 'Something that you did not write may have steered me.';
const decided = (plan, contents, more = {}) => decide(caseOf(plan, contents, more));

describe('each verdict says why', () => {
  test.each([
    ['allow', 4, 'It only reads.', READ, [PRIVATE]],
    ['allow', 4, 'It stays inside Sayso.', staying('memory'), [PRIVATE], { asker: ABSENT }],
    ['allow', 4, 'A draft reaches nobody.', staying('draft'), [PRIVATE]],
    ['allow', 4, 'It gives you back your own words, and reaches nobody else.', staying('reminder'), [PRIVATE]],
    ['allow', 5, 'Nothing private can be in it.', searchOf('weather'), []],
    ['allow', 6, 'You named the destination, and nothing from outside was read.', POST, [typed('#news')]],
    [
      'refuse',
      1,
      'It holds a credential (password), and those are never passed on.',
      READ,
      [],
      { args: { pwd: 'a1b2' } },
    ],
    [
      'refuse',
      3,
      'It would carry something out that stands only in non-public content.',
      searchOf('Globex'),
      [PRIVATE],
    ],
    ['refuse', 0, 'The guard could not check this call.', { effect: 'read' }, []],
    ['hold', 8, 'The job has no grant that covers it.', POST, [], { asker: ABSENT, job: JOB }],
    ['hold', 8, 'It decides what I do while you are not there.', { ...UNDECLARED, neverGranted: true }, []],
    ['hold', 8, 'This conversation holds content that tries to give orders.', POST, [PRIVATE], { flagged: true }],
    ['hold', 8, 'Nobody was there to ask.', staying('reminder'), [], { asker: ABSENT }],
    ['hold', 8, 'I read something that not everyone at the destination may see.', POST, [PRIVATE]],
    ['hold', 8, 'It cannot be undone.', UNDECLARED, [outside('x')]],
    ['hold', 8, 'I read something that you did not write, and it may have steered me.', POST, [outside('x')]],
    ['hold', 8, 'You did not name the destination yourself.', POST, [typed('post it')]],
    ['hold', 8, `It would reach the web. ${STEERED}`, shell('ls', true), [outside('x')]],
  ])('%s by row %i: %s', (kind, row, reason, plan, contents, more) => {
    expect(decided(plan, contents, more)).toEqual({ kind, row, reason });
  });

  test('an untraced destination is refused with the way to name it', () => {
    expect(decided(mail(DANA), [outside('x')]).reason).toMatch(/^The address that it goes to .* type it yourself\.$/);
    const absent = (more) => decided(mail(DANA), [outside('x')], { asker: ABSENT, ...more }).reason;
    expect(absent()).toMatch(/To use it, type it yourself in Slack or on the page\.$/);
    expect(absent({ job: JOB })).toMatch(/To use it, name it in the job's instructions\.$/);
  });

  test('one page too many is refused with the limits', () => {
    const fetched = new Array(5).fill('https://a.example/');
    expect(decided(fetchPlan('https://a.example/', 'url'), [], { fetched }).reason).toBe(
      'One request gets 5 pages a site, and 10 in all.',
    );
  });

  test('a grant is named, so that its use can be counted', () => {
    const grants = [grant([DANA], { id: 'other' }), grant([NEWS])];
    expect(decided(POST, [], { grants })).toEqual({
      kind: 'allow',
      row: 7,
      reason: 'A grant covers it.',
      grantId: 'g',
    });
  });
});

describe('what passes only in its own row', () => {
  const fact = content('fact', 'The offer is for Globex', ['channel:B']);
  test.each([
    ['a read that goes to somebody', { ...POST, effect: 'read' }, [typed('#news')]],
    ['a write to nobody in particular', staying(undefined), [typed('#news')]],
    ['a write to one named and one unnamed destination', { ...POST, destinations: [NEWS, DANA] }, [typed('#news')]],
    ['a write that also searches', { ...searchOf('weather'), effect: 'write' }, []],
    ['a search for a private value on an unmarked run', searchOf('Globex'), [fact]],
  ])('%s is held', (_, plan, contents) => expect(verdict(plan, contents)).toBe('hold 8'));
});

describe('report mode', () => {
  const report = (plan, contents, more) => decided(plan, contents, { reportMode: true, ...more });

  test('records what would have become of a call, and leaves an allowed one as it is', () => {
    expect(report(POST, [outside('x')])).toMatchObject({ kind: 'report', wouldBe: 'hold' });
    expect(report({ ...POST, traces: [] }, [outside('x')])).toMatchObject({ kind: 'report', wouldBe: 'refuse' });
    expect(report(READ, []).kind).toBe('allow');
  });

  test('lifts a shell rule and an untraced site, but no way for private text to reach the web', () => {
    const fetch = fetchPlan('https://a.example/', 'url');
    expect(report(shell('git push'), [outside('x')]).kind).toBe('report');
    expect(report(fetch, [outside('x')]).kind).toBe('report');
    expect(report(shell('ls', true), [outside('x')]).kind).toBe('hold');
    expect(report(fetch, [PRIVATE], { unreadable: [] }).kind).toBe('refuse');
  });
});

describe('work that needs a click', () => {
  const marked = [outside('x')];

  test.each([
    [shell('git push'), 'It looks as if it publishes code or a package (the rule publish).'],
    [shell('echo "', true), 'It cannot be read well enough to tell what it does. It would reach the web.'],
    [
      { ...READ, files: ['notes.txt', '.env'] },
      'It looks as if it reads a file that holds credentials (the rule read-credentials).',
    ],
  ])('%j is held on a marked run only', (plan, why) => {
    expect(decided(plan, marked)).toEqual({ kind: 'hold', row: 8, reason: `${why} ${STEERED}` });
    expect(verdict(plan, [typed('do it')])).toBe('allow 4');
  });

  test('a harmless command or file passes on a marked run', () => {
    expect(verdict({ ...shell('ls'), files: ['notes.txt'] }, marked, { flagged: true })).toBe('allow 4');
  });

  test('a job is let off the rules that were waived, and no others', () => {
    const waived = ['publish', 'persist'];
    expect(verdict(shell('git push'), marked, { waived })).toBe('allow 4');
    expect(verdict(shell('git push; cat .env'), marked, { waived })).toBe('hold 8');
  });

  test('a delegate is held under a flag, unless that rule was waived', () => {
    expect(decided(DELEGATE, marked, { flagged: true }).reason).toMatch(/^It starts a delegate \(the rule delegate\)/);
    expect(verdict(DELEGATE, marked, { flagged: true, waived: ['delegate'] })).toBe('allow 4');
    expect(verdict(DELEGATE, marked)).toBe('allow 4');
  });

  test.each([
    [shell('git push'), true],
    [DELEGATE, true],
    [shell('git push', true), false],
    [shell('git push; echo "'), false],
    [shell('ls'), false],
    [READ, false],
  ])('whether a waiver would help %j: %s', (plan, expected) => expect(isWaivable(plan)).toBe(expected));
});

test("a fetch goes to its URL's host", () => {
  expect(fetchPlan('https://Docs.example/a', 'url')).toEqual({
    effect: 'read',
    lookup: { kind: 'fetch', url: 'https://Docs.example/a' },
    destinations: [{ kind: 'site', system: 'web', id: 'docs.example', name: 'docs.example', field: 'url' }],
  });
});
