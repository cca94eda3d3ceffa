import { describe, expect, test } from 'vitest';
import { checkLines, checkMarkdown, joinChecked, withoutHeadings } from '../../../src/guard/outgoing/check.js';
import { editSpans, linksIn, textOf } from '../../../src/guard/outgoing/document.js';
import { scrubber } from '../../support/contents.js';

const GOOD = 'https://docs.acme.com/plan';
const check = (markdown) => checkMarkdown(markdown, [GOOD], scrubber);
const spans = (...parts) => parts.map((part) => (typeof part === 'string' ? { text: part } : part));
const block = (type, ...parts) => ({ type, spans: spans(...parts) });
const line = (...parts) => block('paragraph', ...parts);
const item = (text, depth = 0, number = undefined) => ({ ...block('item', text), depth, number });
const code = (text) => ({ text, code: true });
const bold = (text) => ({ text, bold: true });
const live = (text) => ({ text, url: GOOD });

describe('Markdown becomes known blocks', () => {
  test.each([
    ['  \n    a\n', [line('a')]],
    ['# Title\n\n---\n\n#\n\ntext', [block('heading', 'Title'), line('text')]],
    ['> a\n> # b', [block('quote', 'a'), block('heading', 'b')]],
    ['```js\na\n```', [block('code', code('a'))]],
    ['<div>a</div>', [line('<div>a</div>')]],
    ['- a\n  - b\n\n  c', [item('a'), item('b', 1), line('c')]],
    ['3. a\n4. b', [item('a', 0, 3), item('b', 0, 4)]],
    ['-\n- # a', [item(' '), item(' '), block('heading', 'a')]],
    [
      '|a|b|\n|-|-|\n|c|evil.com|',
      [
        {
          type: 'table',
          rows: [
            [spans('a'), spans('b')],
            [spans('c'), spans('evil[.]com')],
          ],
        },
      ],
    ],
    ['**a *b***', [line(bold('a '), { ...bold('b'), italic: true })]],
    ['~~a~~ ~b~', [line({ text: 'a', strike: true }, ' ~b~')]],
    ['a  \nb<br>c<BR />d', [line('a', '\n', 'b', '\n', 'c', '\n', 'd')]],
    ['&lt;br> a *b*a &lt;br>', [line('<br> a ', { text: 'b', italic: true }, 'a <br>')]],
    ['[a][1]\n\n> [1]: https://docs.acme.com/plan\n\n[1]: https://evil.com', [line(live('a'))]],
    [
      '![a][1] ![b](c.png)\n\n[1]: https://evil.com',
      [line('[image from evil[.]com, not shown]', ' ', '[image, not shown]')],
    ],
  ])('%j', (markdown, blocks) => expect(check(markdown).blocks).toEqual(blocks));

  test.each([
    ['quotes', 20, (count) => `${'>'.repeat(count)} a`],
    ['spaced quotes', 20, (count) => `${'>  '.repeat(count)}a`],
    ['bullets', 20, (count) => `${'- '.repeat(count)}a`],
    ['numbers', 20, (count) => `${'10. '.repeat(count)}a`],
    ['an indent', 200, (count) => `a\n${' '.repeat(count)}b`],
    ['a run of marks', 60, (count) => `a ${'~'.repeat(count)}`],
    ['marks in all', 4_001, (count) => `~~~\n${'a]'.repeat(count - 6)}\n~~~`],
  ])('with too much of %s, it all stays text', (_, limit, make) => {
    const [within, beyond] = [limit - 1, limit].map((count) => `# Title\n${make(count)}`);
    expect(check(within).blocks[0]).toEqual(block('heading', 'Title'));
    expect(check(beyond).blocks).toEqual([line(beyond)]);
  });

  test('such marks in the middle of a line are no nesting', () => {
    expect(check(`# Title\na ${'> '.repeat(20)}${' '.repeat(200)}b`).blocks[0].type).toBe('heading');
  });
});

describe('a link', () => {
  test.each([
    [`[](${GOOD})`, [live(GOOD)]],
    [`[ ${GOOD} ](${GOOD})`, [live(GOOD)]],
    ['a[](b)', ['a']],
    [`[Docs.acme.com](${GOOD})`, [live('acme[.]com')]],
    [`[docs.acme.com bank.com](${GOOD})`, [live('acme[.]com'), live(' '), live('bank[.]com'), ' (docs[.]acme[.]com)']],
    ['docs.acme.com/plan', [live('docs.acme.com/plan')]],
    ['mailto:a@b', ['[link removed]']],
    ['`a.b.com`', [code('b[.]com')]],
    ['`mailto:a@b`', [code('[link removed]')]],
    ['`a.b.io//c`', [code('b[.]io')]],
    ['`https:a.b.io`', [code('b[.]io')]],
    ['`a.b.`io', [code('b[.]io')]],
    ['a.b.mov', ['a[.]b[.]mov']],
    ['a.b.shop', ['b[.]shop']],
    ['a.b.sh/c', ['b[.]sh']],
  ])('%s', (markdown, parts) => expect(check(markdown).blocks).toEqual([line(...parts)]));

  test("that is live keeps its own address when its words are another's", () => {
    const other = 'https://docs.acme.com/other';
    expect(linksIn(checkMarkdown(`[${other}](${GOOD})`, [GOOD, other], scrubber).blocks)).toEqual([GOOD]);
  });

  test('in a table is listed as live', () => expect(linksIn(check(`|a|\n|-|\n|${GOOD}|`).blocks)).toEqual([GOOD]));

  test("cannot be made by setting a link's words apart from their neighbours", () => {
    expect(check(`[evil.io](${GOOD})`).blocks[0].spans[0]).toEqual(live('evil[.]io'));
    expect(checkLines([['dana@', { words: 'evil.io', url: GOOD }]], scrubber).blocks).toEqual([
      line('dana@', live('evil[.]io')),
    ]);
  });
});

test.each([
  ['Hi <!channel>, @HERE and <!subteam^S1|ops>', 'Hi ＠channel, ＠HERE and ＠subteam'],
  ['Hi <!everyone', 'Hi ＠everyone'],
  ['Hi @**here**.x', 'Hi ＠here.x'],
  ['Hi @http://here', 'Hi ＠here'],
  ['Hi@here', 'Hi＠here'],
  ['me@here.com and @hereford', 'me@here.com and @hereford'],
])('%j pings nobody', (markdown, shown) => expect(textOf(check(markdown).blocks[0].spans)).toBe(shown));

test('a line that forms a new link each time one is taken out loses the marks that make links and pings', () => {
  const shown = (count) => textOf(check(`Hi. <a@ ${'//-'.repeat(count)}tel:1`).blocks[0].spans);
  expect(shown(4)).toMatch(/^Hi\. <a@ \[link removed\]/);
  expect(shown(5)).toMatch(/^Hi {3}a {2}\[link removed\]/);
});

describe("code's own lines", () => {
  test('are taken literally, with the links that code built', () => {
    const lines = ['*a*', ['b ', { words: 'c', url: GOOD }, { words: 'd', url: 'javascript:e' }], 'f.com'];
    expect(checkLines(lines, scrubber)).toEqual({
      blocks: [line('*a*', '\n', 'b ', live('c'), 'd', '\n', 'f[.]com')],
      scrubbed: false,
    });
  });

  test('give no block when they hold nothing to see', () =>
    expect(checkLines(['\u200B'], scrubber).blocks).toEqual([]));
});

describe('checked text', () => {
  const clean = () => check('# a\n\nb');

  test('is joined in order, and says if any part lost a credential', () => {
    expect(joinChecked(clean(), check('password: tulip1'))).toEqual({
      blocks: [block('heading', 'a'), line('b'), line('password: [password removed]')],
      scrubbed: true,
    });
    expect(joinChecked(clean(), clean()).scrubbed).toBe(false);
  });

  test('can have its headings made bold lines', () => {
    expect(withoutHeadings(clean())).toEqual({ blocks: [line(bold('a')), line('b')], scrubbed: false });
  });
});

test.each([
  [[[1, 3]], [{ text: 'a' }, { text: '-' }, bold('d'), code('ef')]],
  [[[2, 4]], [{ text: 'ab' }, bold('-'), code('ef')]],
  [[[0, 5]], [{ text: '-' }, code('f')]],
  [
    [
      [4, 5],
      [5, 6],
    ],
    [{ text: 'ab' }, bold('cd'), code('-'), code('-')],
  ],
])('an edit of %j takes the style of its first letter', (ranges, edited) => {
  const edits = ranges.map(([start, end]) => ({ start, end, text: '-' }));
  expect(editSpans([{ text: 'ab' }, bold('cd'), code('ef')], edits)).toEqual(edited);
});
