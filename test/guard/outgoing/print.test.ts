import { describe, expect, test } from 'vitest';
import { printEscaped, printMarkdown, printPlain } from '../../../src/guard/outgoing/print.js';
import { printHtml } from '../../../src/guard/outgoing/print-html.js';

const URL = 'https://acme.com/';
const spans = (...parts) => parts.map((part) => (typeof part === 'string' ? { text: part } : part));
const block = (type, ...parts) => ({ type, spans: spans(...parts) });
const line = (...parts) => [block('paragraph', ...parts)];
const item = (text, depth, number = undefined) => ({ ...block('item', text), depth, number });
const table = (...rows) => ({ type: 'table', rows: rows.map((row) => row.map((cell) => spans(cell))) });
const live = (text) => ({ text, url: URL });
const code = (text) => ({ text, code: true });

const DOCUMENT = [
  block('heading', 'Plan'),
  block('quote', 'a\nb'),
  item('c', 0),
  item('d', 1, 3),
  block('code', code('e')),
  table(['f', '', 'g'], ['h\ni', '', 'j']),
];
const REST = ['> a\n> b', '- c\n    3. d'];
const TABLE = '| f   |   | g |\n| --- | - | - |\n| h i |   | j |';

describe('as plain text', () => {
  test('each block has its lines', () => expect(printPlain(DOCUMENT)).toBe(['Plan', ...REST, 'e', TABLE].join('\n\n')));

  test('a long cell pads no other beyond 30 characters, and rows may be ragged', () => {
    expect(printPlain([table(['a'], ['b'.repeat(40), 'c'], [])]).split('\n')).toEqual([
      `| ${'a'.padEnd(30)} |`,
      `| ${'-'.repeat(30)} |`,
      `| ${'b'.repeat(40)} | c |`,
      '|  |',
    ]);
  });

  test.each([
    [[live('a'), live('b')], `ab <${URL}>`],
    [[live(URL)], URL],
    [['a ', live('https://acme.com'), ' b'], 'a https://acme.com b'],
    [[live(URL), '. b'], `<${URL}>. b`],
    [['a (', live(URL)], `a (<${URL}>`],
  ])('a link is set off from its neighbours: %j', (parts, printed) => expect(printPlain(line(...parts))).toBe(printed));
});

describe('as Markdown', () => {
  test.each([printMarkdown, printEscaped])('each block has its marks', (print) => {
    expect(print(DOCUMENT)).toBe(['## Plan', ...REST, '```\ne\n```', TABLE].join('\n\n'));
  });

  test.each([
    [{ text: ' $& ', bold: true, italic: true, strike: true, code: true }, ' ~~***`$&`***~~ '],
    [{ text: ' ', bold: true }, ' '],
    [live('a'), `[a](${URL})`],
    [live(URL), URL],
  ])('%j is %j', (span, printed) => expect(printMarkdown(line(span))).toBe(printed));
});

describe('as Markdown for another reader', () => {
  test.each([
    [['a\\b `c`'], 'a\\\\b \\`c\\`'],
    [['~~~ ~~'], '\\~~~ ~~'],
    [['[a](b) [a]: (c)'], '[a]\\(b) [a]\\: (c)'],
    [['[a]', '(b)'], '[a]\\(b)'],
    [['a! b!', live('c')], `a! b\\![c](<${URL}>)`],
    [['&#46; &amp; R&D & co'], '&amp;#46; &amp;amp; R&D & co'],
    [['&amp', ';'], '&amp;amp;'],
    [['<b> a < b <3 <='], '&lt;b> a < b <3 <='],
    [[code('<a>')], '`<a>`'],
    [[code('<a|')], '&lt;a|'],
    [[code('a'), code('<b>')], '`a`&lt;b>'],
    [[{ text: 'a', url: `${URL}?\\\`` }], `[a](<${URL}?%5C%60>)`],
  ])('%j is %j', (parts, printed) => expect(printEscaped(line(...parts))).toBe(printed));

  test('a fence is longer than any run of backticks inside it', () => {
    expect(printEscaped([block('code', '` ````'), ...line('``````')])).toMatch(/^`{5}\n` ````\n`{5}\n/);
  });
});

describe('as HTML', () => {
  const bodyOf = (blocks, footer = []) => /<body>(.*)<\/body>/s.exec(printHtml(blocks, footer))[1];
  const bare = (blocks, footer = []) => bodyOf(blocks, footer).replace(/ (?:dir="auto" )?style="[^"]+"/g, '');

  test('it is a whole page in UTF-8 that fits a phone', () => {
    expect(printHtml([], [])).toMatch(/^<!doctype html><html><head><meta charset="utf-8"><meta name="viewport"/);
  });

  test('each block has its element, with a style of its own', () => {
    expect(bare([...DOCUMENT, block('heading', 'k'), ...line('l')]).split('\n')).toEqual([
      '<div><h1>Plan</h1>',
      '<blockquote>a<br>b</blockquote>',
      '<ul><li>c</li></ul>',
      '<ol><li value="3">d</li></ol>',
      '<pre><code>e</code></pre>',
      '<table><tr><th>f</th><th></th><th>g</th></tr><tr><td>h<br>i</td><td></td><td>j</td></tr></table>',
      '<h2>k</h2>',
      '<p>l</p></div>',
    ]);
  });

  test('a quote has a bar, and code keeps its spaces', () => {
    expect(bodyOf(DOCUMENT)).toMatch(/<blockquote [^>]*border-left.*<pre [^>]*white-space:pre-wrap/s);
  });

  test('a deeper item is indented further', () => {
    expect(bodyOf([item('a', 0), item('b', 1)]).match(/padding-left:\d+/g)).toEqual([
      'padding-left:22',
      'padding-left:44',
    ]);
  });

  test('the footer stands apart', () =>
    expect(bare(line('a'), line('b'))).toBe('<div><p>a</p><div><p>b</p></div></div>'));

  test('styles are tags, and no text or address can open one', () => {
    const styled = { text: `<'&`, bold: true, italic: true, strike: true, url: `${URL}">` };
    expect(bare(line(styled, 'a'))).toBe(
      `<div><p><a href="${URL}&#34;&#62;"><s><em><strong>&#60;&#39;&#38;</strong></em></s></a>a</p></div>`,
    );
  });
});
