import { describe, expect, test } from 'vitest';
import { carriesPrivateValue, isOverPageLimit, lookupPasses } from '../../../src/guard/lookups.js';
import { holdsValue, valuesOf, wordsOf } from '../../../src/guard/private-values.js';
import { readingOf } from '../../../src/guard/reading.js';
import { ASKER } from '../../support/contents.js';
import { outside, PRIVATE, typed } from './calls.js';

const search = (query, pages) => ({ kind: 'search', query, pages });
const page = (url) => ({ kind: 'fetch', url });
const after = (...contents) => readingOf(ASKER, [...contents, PRIVATE]);

describe('after private content', () => {
  test.each([
    ['iPhone', 'IPhone'],
    ['iphone', 'iphon'],
    ['Iphone', 'ipHONE'],
    ['WEATHER', 'WEAther'],
    ['"weather", today,?', 'weather,,,'],
    ['today weather', 'today today'],
    ['weather today', 'weather  today'],
    ['weather', ' weather'],
    ['today', 'today '],
    ['15 2027', '2027 15'],
    ['2027 weather 9', '2027 weather 15'],
    ['15', '?'],
  ])('a search for %j is in the words of the asker, and %j is not', (query, twin) => {
    const reading = after(typed('weather today, iPhone 15 or 2027 or 9'));
    expect([lookupPasses(search(query), reading), lookupPasses(search(twin), reading)]).toEqual([true, false]);
  });

  test("a search result may be fetched, and a record's link may not", () => {
    const links = ['search', 'record'].map((from) => ({ url: `https://${from}.example/`, from }));
    const reading = after(outside('x', { links }));
    expect(links.map(({ url }) => lookupPasses(page(url), reading))).toEqual([true, false]);
  });

  test('what is no web address is never taken for a result', () => {
    expect(lookupPasses(page('b'), after(outside('x', { links: [{ url: 'a', from: 'search' }] })))).toBe(false);
  });

  test('a name that the asker or a public page also gave is not private', () => {
    const carries = (...contents) => carriesPrivateValue(search('Globex news'), after(...contents));
    expect([carries(), carries(typed('GLOBEX')), carries(outside('about globex'))]).toEqual([true, false, false]);
  });
});

test('the pages in a query count towards the limits', () => {
  const pages = (count, host = '') => Array.from({ length: count }, (_, n) => `https://${host || `s${n}`}.example/`);
  expect(isOverPageLimit(search('a', pages(1)), pages(9))).toBe(false);
  expect(isOverPageLimit(search('a', pages(2)), pages(9))).toBe(true);
  expect(isOverPageLimit(search('a', [...pages(1), ...pages(1, 'docs')]), pages(5, 'docs'))).toBe(true);
  expect(isOverPageLimit(search('a'), pages(10))).toBe(false);
});

test('a figure is one word whatever separates its digits', () => {
  expect(wordsOf("Pay 1,250.00 or 1'250, by Ｍay.2 or 3.June")).toEqual(
    'pay 125000 or 1250 by may 2 or 3 june'.split(' '),
  );
  expect(wordsOf('?!')).toEqual([]);
});

// Model-labelled.
test.each([
  ['a takeover is planned', ['takeover']],
  ['ask Dana and Lee on eBay', ['dana']],
  ['room b12 or 42', ['b12']],
  ['$ 85 or $9', ['85']],
  ['85€ or 12 %', ['85', '12']],
  ['$1,25', ['125']],
  ['$85.5', ['855']],
  ['2,55K', ['255', '255k', '2550']],
  ['3 bn in 12 months', ['3000000000']],
  ['1234%', ['1234']],
  ['9,310.50', ['931050', '9310']],
  ['310.505', ['310505']],
  ['310.50.1', ['310501']],
  ['310.5', ['3105']],
  ['a310.50', ['a31050', '310']],
  ['12 480 300', ['480', '300', '12480300']],
  ['2027 480', ['2027', '480']],
  ['12 4803', ['4803']],
])('the values of %j are %j', (text, values) => expect(new Set(valuesOf(text))).toEqual(new Set(values)));

test.each([
  ['x=ab480cd9999', '480', 'x=4-8-0'],
  ['ab480', '480', 'ab4801'],
  ['4-8-0-3', '4803', '4-8-1-0-3'],
  ['４-８-０-３', '4803', '４-８-０'],
  ['FourEightZeroThree', '4803', 'fourteen eight zero three'],
  ['six seven nine one', '6791', 'six seven nine phone'],
  ['%C3%89mile', 'émile', '%C3%88mile'],
  ['q=NDgw', '480', 'q=NDgx'],
  ['q=44616E61', 'dana', 'q=44616E62'],
])('%j holds %j, and %j does not', (text, value, twin) => {
  expect([text, twin].map((one) => holdsValue(one, new Set(['other', value])))).toEqual([true, false]);
});
