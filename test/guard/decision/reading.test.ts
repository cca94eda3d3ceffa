import { describe, expect, test } from 'vitest';
import { originOf } from '../../../src/guard/decide.js';
import { accountedLinks, inherit, marks, readingOf } from '../../../src/guard/reading.js';
import { hasWord, names } from '../../../src/guard/tracing.js';
import { ASKER, content } from '../../support/contents.js';
import { ABSENT, address, caseOf, DANA, grant, mail, NEWS, outside, PRIVATE, typed } from './calls.js';

const answer = (asker, contents) => ({ text: 'An answer', label: inherit(readingOf(asker, contents)) });
const BOB = { id: 'bob', present: true };
const bobs = (text) => ({ text, label: { ...typed('').label, author: { name: 'Bob', personId: 'bob' } } });

describe('a run is marked', () => {
  test.each([
    ['typed', false],
    ['fact', false],
    ['job', false],
    ['team', false],
    ['ours', false],
    ['outside', true],
  ])('by content that is %s: %s', (origin, expected) => expect(marks(content(origin, '').label, ASKER)).toBe(expected));

  test("by a stranger's words under the asker's name, and by an answer to somebody else", () => {
    expect(marks({ ...typed('').label, origin: 'outside' }, ASKER)).toBe(true);
    expect([ASKER, BOB].map((asker) => marks(answer(asker, []).label, ASKER))).toEqual([false, true]);
  });
});

describe('a reading', () => {
  test('keeps own words, public text and private text apart', () => {
    const contents = [typed('one'), outside('news', { title: 'Title' }), typed('two'), PRIVATE];
    expect(readingOf(ASKER, contents)).toMatchObject({
      ownWords: 'one\ntwo',
      scopes: ['mail:1', 'person:alice'],
      carried: ['mail:1'],
      publicText: ['Title\nnews'],
      privateText: [`\n${PRIVATE.text}`],
      traces: [],
      links: [],
    });
  });

  test('is inherited by what the model writes', () => {
    const label = { origin: 'model', system: 'sayso', author: { name: 'Sayso', personId: 'alice' } };
    expect(answer(ASKER, []).label).toEqual({ ...label, scopes: ['anyone'], marked: false, carried: [] });
    expect(answer(ASKER, [typed('hi'), PRIVATE]).label).toEqual({
      ...label,
      scopes: ['mail:1', 'person:alice'],
      marked: true,
      carried: ['mail:1'],
    });
  });

  test('of an earlier answer carries the words that led to it, except for their author while present', () => {
    const earlier = [answer(ASKER, [typed('hi')])];
    const carried = [ASKER, ABSENT, BOB].map((asker) => readingOf(asker, earlier).carried);
    expect(carried).toEqual([[], ['person:alice'], ['person:alice']]);
  });

  test('accounts for the links in trusted text and those of records, and none in a body', () => {
    const record = outside('https://body.example/', { links: [{ url: 'https://record.example/', from: 'record' }] });
    const reading = readingOf(ASKER, [typed('https://typed.example/'), record]);
    expect(accountedLinks(reading)).toEqual(['https://typed.example/', 'https://record.example/']);
  });
});

describe('what is dictated', () => {
  const links = (count) => Array.from({ length: count }, (_, n) => `https://a.example/${n}`).join(' ');
  const said = answer(ABSENT, []);
  test.each([
    ["own words and a job's instructions", ASKER, [typed('a'), content('job', 'b'), content('fact', 'c')], 'a b'],
    ["an absent asker's latest request", ABSENT, [typed('a'), said, typed('b'), outside('c'), typed('d'), said], 'b d'],
    ['their first request', ABSENT, [typed('a'), bobs('b')], 'a'],
    ['one with three links', ABSENT, [typed(links(3))], links(3)],
    ['none with four', ABSENT, [typed(links(4))], ''],
    ['none that another model worded', { ...ABSENT, isRelayed: true }, [typed('a')], ''],
  ])('%s', (_, asker, contents, expected) => {
    expect(readingOf(asker, contents).dictated.trim().split(/\s+/).join(' ')).toBe(expected);
  });
});

describe('a text names', () => {
  const site = { kind: 'site', id: 'docs.example' };
  test.each([
    [address('dana@mail.acme.example'), "lee@acme.example, **'Dana@mail.acme.example'**", 'dana@mail.acme.ex'],
    [address("o'neil@acme.example"), "o'neil@acme.example", 'oneil@acme.example'],
    [site, 'a.example, https://docs.example/a', 'https://docs.example.org ftp://docs.example'],
    [{ kind: 'person', id: 'U1', name: 'Dana' }, 'ask <@U1>', 'ask Dana or U12'],
    [NEWS, 'in <#C1>', 'in C12 or AC1'],
    [NEWS, 'in #News.', 'in a#news'],
    [{ kind: 'folder', id: 'f1', name: 'Bills (2027)' }, 'into bills (2027)', 'into f1 or Bills 2027'],
  ])('%j in %j and not in %j', (destination, text, twin) => {
    expect([names(text, destination), names(twin, destination)]).toEqual([true, false]);
  });

  test('no empty name', () => expect(hasWord('a . b', '')).toBe(false));
});

describe('a destination is traced from', () => {
  const site = { kind: 'site', id: 'docs.example' };
  const linked = (from) => outside('x', { links: [{ url: 'https://docs.example/a', from }] });
  test.each([
    ['your own words', DANA, [content('fact', DANA.id), typed(DANA.id)]],
    ["the job's instructions", DANA, [content('job', DANA.id)]],
    ['a fact', DANA, [content('fact', DANA.id)]],
    ['a grant', DANA, [], { grants: [grant([DANA])] }],
    ['your request', site, [typed('https://docs.example/a')], { asker: ABSENT }],
    ['a web search', site, [linked('search')]],
    ["a record's link", site, [linked('record')]],
  ])('%s', (origin, destination, contents, more) => {
    expect(originOf(destination, caseOf(mail(), contents, more))).toBe(origin);
    expect(originOf({ ...destination, id: 'other' }, caseOf(mail(), contents, more))).toBeUndefined();
  });

  test("nothing, when it is an address in an absent asker's request", () => {
    expect(originOf(DANA, caseOf(mail(), [typed(DANA.id)], { asker: ABSENT }))).toBeUndefined();
  });

  test('a From header, also in a reply to another mail', () => {
    const from = outside('x', { traces: [{ kind: 'address', id: DANA.id, from: 'a header' }] });
    expect(originOf(DANA, caseOf({ ...mail(), inReplyTo: 'm2' }, [from]))).toBe('a header');
  });
});
