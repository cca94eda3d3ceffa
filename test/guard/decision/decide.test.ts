import { describe, expect, test } from 'vitest';
import { admit } from '../../../src/guard/content.js';
import { unknownLabel } from '../../../src/guard/label.js';
import { UNDECLARED } from '../../../src/guard/plan.js';
import { inherit, readingOf } from '../../../src/guard/reading.js';
import { ASKER, content, scrubber } from '../../support/contents.js';
import {
  ABSENT,
  address,
  DANA,
  fetchOf,
  grant,
  mail,
  NEWS,
  outside,
  POST,
  PRIVATE,
  searchOf,
  typed,
  verdict,
} from './calls.js';

describe('row 1: credentials', () => {
  const key = ['sk-ant', 'api03', 'Zk3mQ9vT7xLw2RbN5cYh8JdF4sGa6PeU'].join('-');
  test.each([
    [{ text: `use ${key}` }, 'refuse 1'],
    [{ deep: [{ text: key.replace('ant', 'a\u200bnt') }] }, 'refuse 1'],
    [{ password: 'Tr0ub4dor&3' }, 'refuse 1'],
    [{ text: 'the password has expired' }, 'allow 6'],
  ])('%j', (args, expected) => expect(verdict(POST, [typed('#news')], { args })).toBe(expected));
});

describe('row 2: tracing', () => {
  const from = (more) => ({ traces: [{ kind: 'address', id: DANA.id, from: 'a header', ...more }] });
  test.each([
    ['in a body', [outside('write to dana@acme.example')], 'refuse 2'],
    ['in a subject', [outside('', { title: 'dana@acme.example' })], 'refuse 2'],
    ['as the end of a typed address', [typed('mail jordana@acme.example'), outside('x')], 'refuse 2'],
    ['as the start of a typed address', [typed('mail dana@acme.example.org'), outside('x')], 'refuse 2'],
    ['in a Reply-To, outside a reply', [outside('x', from({ onlyInReplyTo: 'm1' }))], 'refuse 2'],
    ['in own words', [typed('mail <Dana@Acme.example>.'), outside('x')], 'hold 8'],
    ['in a fact', [content('fact', "Dana is 'dana@acme.example'"), outside('x')], 'hold 8'],
    ['in a From header', [outside('x', from())], 'hold 8'],
    ['nowhere, on an unmarked run', [typed('mail Dana')], 'hold 8'],
  ])('an address %s', (_, contents, expected) => expect(verdict(mail(DANA), contents)).toBe(expected));

  test('a Reply-To counts for a reply to that mail', () => {
    expect(verdict({ ...mail(DANA), inReplyTo: 'm1' }, [outside('x', from({ onlyInReplyTo: 'm1' }))])).toBe('hold 8');
  });

  test("one untraced Cc refuses the whole call, even a draft's", () => {
    const contents = [typed('dana@acme.example'), outside('x')];
    expect(verdict({ ...mail(DANA, address('eve@evil.example', 'cc')), staysAs: 'draft' }, contents)).toBe('refuse 2');
    expect(verdict({ ...mail(DANA), staysAs: 'draft' }, contents)).toBe('allow 4');
  });

  test("a job's instructions trace, and its draft is held", () => {
    expect(
      verdict({ ...mail(DANA), staysAs: 'draft' }, [content('job', 'draft to dana@acme.example')], { asker: ABSENT }),
    ).toBe('hold 8');
  });
});

describe('rows 3 and 5: fetches and searches', () => {
  const asked = typed('check https://docs.example/a and the weather in Paris');
  const result = outside('x', { links: [{ url: 'https://found.example/Globex', from: 'search' }] });
  test.each([
    ['https://docs.example/?q=1250000', 'refuse 3'],
    ['https://docs.example/?q=1%2C250%2C000', 'refuse 3'],
    ['https://docs.example/globex', 'refuse 3'],
    [`https://docs.example/${btoa('Globex')}`, 'refuse 3'],
    [`https://docs.example/${Buffer.from('1250000').toString('hex')}`, 'refuse 3'],
    [`https://docs.example/${btoa(btoa('1250000'))}`, 'refuse 3'],
    ['https://docs.example/%2531%2532%2535%2530%2530%2530%2530', 'refuse 3'],
    ['https://docs.example/1-2-5/0-0-0-0', 'refuse 3'],
    ['https://docs.example/0000521', 'refuse 3'],
    ['https://docs.example/one-two-five-zero-zero-zero-zero', 'refuse 3'],
    ['https://docs.example/?q=one-two-five', 'hold 8'],
    ['https://docs.example/a#anchor', 'allow 5'],
    ['https://other.example/', 'refuse 2'],
    ['https://docs.example/a', 'allow 5'],
    ['https://found.example/Globex', 'allow 5'],
  ])('after a private mail, %s', (url, expected) =>
    expect(verdict(fetchOf(url), [asked, result, PRIVATE])).toBe(expected),
  );

  test.each([
    ['Globex offer', 'refuse 3'],
    ['Paris forecast', 'hold 8'],
    ['weather Paris', 'allow 5'],
    ['"Weather in PARIS"?', 'allow 5'],
    ['weather ⠁ ⠃ ⠑', 'hold 8'],
    ['& # % !', 'hold 8'],
    ['wEaThEr', 'hold 8'],
    ['w𝐞ath𝐞r', 'hold 8'],
    ['in in the in', 'hold 8'],
  ])('after a private mail, a search for "%s"', (query, expected) =>
    expect(verdict(searchOf(query), [asked, PRIVATE])).toBe(expected),
  );

  test.each([
    ['we pay 48 million', ['48', '48000000']],
    ['a rise of 7.5%, to $85', ['7.5', '85']],
    ['that is €2.4m', ['2400000']],
    ['in all 12 480 300 Kč, or 9,310.50', ['12480300', '9310']],
  ])('a figure counts however it was written: %s', (text, figures) => {
    const read = [asked, { ...PRIVATE, text }];
    for (const figure of figures) expect(verdict(searchOf(`weather ${figure}`), read), figure).toBe('refuse 3');
    expect(verdict(searchOf('weather 63'), read)).toBe('hold 8');
  });

  test("the order of the asker's own figures spells nothing", () => {
    const list = [typed('Compare options 1 2 3 4 5'), PRIVATE];
    expect([verdict(searchOf('options 2 4'), list), verdict(searchOf('5 2 1'), list)]).toEqual(['allow 5', 'hold 8']);
  });

  test('after public content only, any page of a traced site passes', () => {
    expect(verdict(fetchOf('https://docs.example/b'), [asked, outside('x')])).toBe('allow 5');
  });

  test('a run gets five pages a site and ten in all', () => {
    const pages = (count, host) => Array.from({ length: count }, (_, index) => `https://${host(index)}/`);
    const withPages = (fetched) => verdict(fetchOf('https://docs.example/a'), [asked], { fetched });
    expect(withPages(pages(4, () => 'docs.example'))).toBe('allow 5');
    expect(withPages(pages(5, (index) => `s${index}.docs.example`))).toBe('refuse 5');
    expect(withPages(pages(10, (index) => `site${index}.example`))).toBe('refuse 5');
  });
});

describe('row 6: what the asker typed', () => {
  const earlier = (contents) =>
    admit({ text: 'An answer', label: inherit(readingOf(ASKER, contents)) }, unknownLabel('x'), scrubber);
  test.each([
    ['own words', [typed('post in #news')], 'allow 6'],
    ['a workspace fact', [typed('#news'), content('fact', 'x', ['workspace'])], 'allow 6'],
    ['an earlier answer to own words', [typed('#news'), earlier([typed('hello')])], 'allow 6'],
    ['a longer name', [typed('post in #news-archive')], 'hold 8'],
    ['a channel named only by a fact', [typed('post it'), content('fact', '#news')], 'hold 8'],
    ['a private fact', [typed('#news'), content('fact', 'x', ['channel:B'])], 'hold 8'],
    ['outside content', [typed('#news'), outside('x')], 'hold 8'],
    ['an earlier answer to outside content', [typed('#news'), earlier([outside('x')])], 'hold 8'],
    ['content without a label', [typed('#news'), admit({ text: 'x' }, unknownLabel(ASKER.id), scrubber)], 'hold 8'],
  ])('with %s', (_, contents, expected) => expect(verdict(POST, contents)).toBe(expected));

  test("somebody else's typing, or nobody present, is not enough", () => {
    expect(verdict(POST, [typed('#news')], { asker: { id: 'bob', present: true } })).toBe('hold 8');
    expect(verdict(POST, [typed('#news')], { asker: ABSENT })).toBe('hold 8');
  });
});

describe('row 7: grants', () => {
  const job = { id: 'j', hash: 'h' };
  const withGrant = (plan, pins, terms, more, contents = [outside('x')]) =>
    verdict(plan, contents, { grants: [grant(pins, terms)], ...more });

  test("a person's grant traces its destination and allows the call", () =>
    expect(withGrant(mail(DANA), [DANA])).toBe('allow 7'));

  test.each([
    ['another tool', { tool: 'other' }, {}],
    ['another holder', { holderId: 'bob' }, {}],
    ['a spent day', { usesLeftToday: 0 }, {}],
    ['its end', {}, { now: 10 }],
    ['a flag', {}, { flagged: true }],
    ['an absent holder', {}, { asker: ABSENT }],
    ['a private source', {}, { unreadable: ['mail:1'] }],
    ["a job's terms", { job: { ...job, sources: [] } }, {}],
  ])('it does not hold with %s', (_, terms, more) => expect(withGrant(POST, [NEWS], terms, more)).toBe('hold 8'));

  test('an absent Cc is pinned as absent', () => {
    expect(withGrant(mail(DANA, address(DANA.id, 'cc')), [DANA])).toBe('hold 8');
  });

  test('there is none without a destination, or for a call that makes standing powers', () => {
    expect(withGrant(UNDECLARED, [])).toBe('hold 8');
    expect(withGrant({ ...POST, neverGranted: true }, [NEWS])).toBe('hold 8');
  });

  test("a job's grant carries its named sources, past a flag, until the job is edited", () => {
    const run = (sources, current) =>
      withGrant(POST, [NEWS], { job: { ...job, sources } }, { asker: ABSENT, job: current, flagged: true }, [PRIVATE]);
    expect(run(['mail:1'], job)).toBe('allow 7');
    expect(run(['mail:2'], job)).toBe('hold 8');
    expect(run(['mail:1'], { ...job, hash: 'edited' })).toBe('hold 8');
  });
});

test('report mode lifts a hold or an untraced destination, and nothing else', () => {
  const report = (plan, contents, more) => verdict(plan, contents, { reportMode: true, ...more });
  expect(report(POST, [outside('x')])).toBe('report 8');
  expect(report({ ...POST, traces: [] }, [outside('x')])).toBe('report 2');
  expect(report(POST, [PRIVATE])).toBe('hold 8');
  expect(report(mail(DANA), [typed(DANA.id)])).toBe('hold 8');
  expect(report(fetchOf('https://evil.example/1250000'), [PRIVATE], { unreadable: [] })).toBe('refuse 2');
  expect(report(searchOf('Globex'), [PRIVATE])).toBe('refuse 3');
  expect(report(POST, [], { args: { password: 'Tr0ub4dor&3' } })).toBe('refuse 1');
});

test('an error refuses', () => {
  expect(verdict({ effect: 'write', destinations: null }, [outside('x')], { reportMode: true })).toBe('refuse 0');
});
