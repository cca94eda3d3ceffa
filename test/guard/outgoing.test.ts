import fc from 'fast-check';
import { LinkifyIt } from 'linkify-it';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { describe, expect, test } from 'vitest';
import { renderMessage } from '../../src/connectors/slack/write/message.js';
import { checkLines, checkMarkdown } from '../../src/guard/outgoing/check.js';
import { linksIn } from '../../src/guard/outgoing/document.js';
import { printEscaped, printMarkdown, printPlain } from '../../src/guard/outgoing/print.js';
import { accountedLinks, readingOf } from '../../src/guard/reading.js';
import { ASKER, content, SEED, scrubber } from '../support/contents.js';
import { blockError, nodesIn } from '../support/slack-limits.js';

const GOOD = 'https://docs.acme.com/plan';
const check = (markdown) => checkMarkdown(markdown, [GOOD], scrubber);
const shown = (markdown) => printPlain(check(markdown).blocks);

describe('a link that is not accounted for leaves only its domain', () => {
  test.each([
    ['[your bank](https://a.b.evil.co.uk/x?d=1)', 'your bank (evil[.]co[.]uk)'],
    ['See https://a.evil.com/x?d=1.', 'See evil[.]com.'],
    ['(www.evil.com/x)', '(evil[.]com)'],
    ['secret.evil.com', 'evil[.]com'],
    ['README.md and src/app.config.py', 'README[.]md and src/app[.]config[.]py'],
    ['`leak.evil.io/x`', 'leak[.]evil[.]io/x'],
    ['secret.evil.co.za/x', 'evil[.]co[.]za'],
    ['evil.io._.0', 'evil[.]io[.]_[.]0'],
    ['请打开report.md文件', '请打开report[.]md文件'],
    ['<https://evil.com/x>', 'evil[.]com'],
    ['[x][1]\n\n[1]: https://evil.com/x', 'x (evil[.]com)'],
    ['![x](https://evil.com/x.png)', '[image from evil[.]com, not shown]'],
    [`![x](${GOOD})`, '[image from acme[.]com, not shown]'],
    ['https://ev**il**.com/x', 'evil[.]com'],
    ['evil&#46;com/x', 'evil[.]com'],
    ['`curl https://evil.com/x`', 'curl evil[.]com'],
    ['http://10.0.0.1:8080/x', '10[.]0[.]0[.]1'],
    ['[x](javascript:alert(1))', 'x'],
    ['[x](mailto:a@evil.com?body=1)', 'x'],
    [`${GOOD}?d=1`, 'acme[.]com'],
    [`${GOOD}**more**`, 'acme[.]com'],
    ['https://docs.acme.com@evil.com/plan', 'evil[.]com'],
    ['https://аcme.com/', 'xn--cme-5cd[.]com'],
  ])('%s', (markdown, expected) => {
    expect(shown(markdown)).toBe(expected);
    expect(linksIn(check(markdown).blocks)).toEqual([]);
  });
});

describe('twins', () => {
  test.each([
    [`See ${GOOD}`, `See ${GOOD}`],
    [`See ${GOOD}.`, `See <${GOOD}>.`],
    [`[the plan](${GOOD})`, `the plan <${GOOD}>`],
    [`[bank.com](${GOOD})`, `bank[.]com <${GOOD}> (docs[.]acme[.]com)`],
  ])('%s is live', (markdown, expected) => {
    expect(shown(markdown)).toBe(expected);
    expect(new Set(linksIn(check(markdown).blocks))).toEqual(new Set([GOOD]));
  });

  test.each([
    'Write to dana.li@acme.com, e.g. about Node.js 20.19 or report.pdf.',
    'It costs 3.50, i.e. 1/2 of the U.S. price, at 12:30.',
    'Call `user.name` and `this.user.id`, then `a // b`.',
    'Use `user.name?.trim()` or `row.id?1:0`.',
    'Compare a < b and <div>this</div>.',
  ])('%s is left as it is', (markdown) => expect(printMarkdown(check(markdown).blocks)).toBe(markdown));
});

test('a typed file name is no link to whoever owns that domain, where a typed site is', () => {
  const accounted = accountedLinks(readingOf(ASKER, [content('typed', 'what do deploy.sh and acme.com do')]));
  expect(linksIn(checkMarkdown('deploy.sh and acme.com', accounted, scrubber).blocks)).toEqual(['https://acme.com/']);
});

test.each([
  'https://www.notion.so/acme/Login-redesign-3f2a9c41d7be08a6c5e1f0b92d4a7e6c',
  'https://www.figma.com/design/Zk3mQ9vT7xLw2RbN/Login-Flow?node-id=1-2&t=Zk3mQ9vT7x-0',
  'https://files.slack.com/files-pri/T1-F1/download/booking_confirmation_8H3K2L9QX7ZP.txt',
  'const token = base64url(x); connect(user, password=password)',
])('everyday work is not taken for a credential: %s', (text) => expect(scrubber.find(text)).toEqual([]));

test('a credential is found through formatting and entities', () => {
  for (const markdown of [
    'xox**b-1234**-abcdefghijklmnop',
    '&#120;oxb-1234-abcdefghijklmnop',
    'xo&#8203;xb-1234-abcdefghijklmnop',
  ]) {
    expect(shown(markdown)).toMatch(/^\[.* removed\]$/);
    expect(check(markdown).scrubbed).toBe(true);
  }
});

test('Markdown that is made to be slow or deep comes out as text', () => {
  for (const markdown of ['>'.repeat(30_000), '['.repeat(30_000), '*a '.repeat(10_000), '- '.repeat(15_000)]) {
    expect(shown(markdown)).toBe(markdown.trim());
  }
});

describe('whatever the model writes', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      GOOD,
      'https://evil.com/x',
      'evil',
      'com',
      '.com',
      'evil.io',
      'www.',
      'http://',
      'https',
      '://',
      '//',
      'ftp://',
      'mailto:',
      '1.2.3.4',
      'localhost',
      'a',
      'рф',
    ),
    fc.constantFrom(
      '.',
      '/',
      ':',
      '?',
      '@',
      '-',
      '_',
      ' ',
      ' ',
      '\n',
      '\n\n',
      '*',
      '**',
      '~~',
      '[',
      ']',
      '](',
      ')',
      '(',
      '![',
      '<',
      '>',
      '|',
      '\\',
      '"',
      '&#46;',
      '&lt;',
      '\u200b',
      '# ',
      '- ',
      '\n|-|\n',
    ),
    fc.constantFrom(
      '<!channel>',
      '<!',
      'channel',
      'here',
      '@here',
      '<@U1>',
      '<!subteam^S1>',
      '<a href="',
      `[x](${GOOD})`,
    ),
    fc.string({ maxLength: 2 }),
  );
  const text = fc.array(piece, { minLength: 1, maxLength: 16 }).map((pieces) => pieces.join(''));
  // An independent judge of what clients turn into links. Mail addresses stay readable on purpose.
  const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyEmail: true, fuzzyIP: true });
  const linksFoundIn = (plain) =>
    (linkify.match(plain) ?? [])
      .filter(({ schema, raw }) => schema !== 'mailto:' || /^mailto:/i.test(raw))
      .map(({ url }) => url);

  const expectInert = (checked) => {
    const plain = printPlain(checked.blocks);
    const isCode = nodesIn(checked.blocks).some(({ code }) => code);
    const isGood = (url) => url === GOOD || url === 'http://docs.acme.com/plan';
    expect(linksIn(checked.blocks).filter((url) => url !== GOOD)).toEqual([]);
    // In code a dotted name is left alone, since no renderer links code.
    expect(
      linksFoundIn(plain).filter((url) => !isGood(url) && !(isCode && /^http:\/\/[^/]+$/.test(url))),
      plain,
    ).toEqual([]);
    expect(plain).not.toMatch(/<!(?:channel|here|everyone|subteam)\b|(?<![\w.+-])@(?:channel|here|everyone)\b/);
  };

  test('holds no ping, and no live link that is not accounted for', () => {
    expect(linksFoundIn('see evil.com and https://a.io/x')).toHaveLength(2);
    fc.assert(
      fc.property(text, (markdown) => expectInert(check(markdown))),
      { seed: SEED, numRuns: 4_000 },
    );
  });

  test("holds none inside code's own lines either", () => {
    fc.assert(
      fc.property(text, (words) => expectInert(checkLines([['Saved: ', words]], scrubber, [GOOD]))),
      { seed: SEED, numRuns: 2_000 },
    );
  });

  test('gives another reader of Markdown no image, no tag and no other link, however it is escaped', () => {
    const markup =
      String.raw`\[ \] \( \) \! \< \: \\ \` &amp;#104;ttps&amp;#58;x ![x] (y) <img ![a](b) ${'`'} ${'```'} ~~~ ** | ! x`.split(
        ' ',
      );
    const pieces = fc.array(fc.oneof(fc.constantFrom(...markup, ' ', '\n', '\n\n', `[x](${GOOD})`), piece), {
      maxLength: 14,
    });
    fc.assert(
      fc.property(pieces, (some) => {
        const printed = printEscaped(check(some.join('')).blocks);
        const live = nodesIn(fromMarkdown(printed)).filter(({ type }) => /^(?:image|html|link|definition)/.test(type));
        expect(
          live.filter(({ type, url }) => type !== 'link' || url !== GOOD),
          printed,
        ).toEqual([]);
      }),
      { seed: SEED, numRuns: 4_000 },
    );
    expect(printEscaped(check(`**Fixed** in \`a<b>\`, see [the plan](${GOOD})`).blocks)).toBe(
      `**Fixed** in \`a<b>\`, see [the plan](<${GOOD}>)`,
    );
  });

  test('becomes blocks that Slack takes, with no mention and no other link', () => {
    fc.assert(
      fc.property(text, (markdown) => {
        const footer = checkLines([`Note: ${markdown}`], scrubber, [GOOD]);
        for (const { blocks } of renderMessage({ kind: 'message', text: check(markdown), footer, offers: [] })) {
          const nodes = nodesIn(blocks);
          const markup = nodes.flatMap(({ type, text }) => (type === 'mrkdwn' ? text : [])).join('');
          expect(blockError(blocks)).toBeUndefined();
          expect(
            nodes.filter(
              ({ url, type }) => (url && url !== GOOD) || ['broadcast', 'user', 'usergroup', 'image'].includes(type),
            ),
          ).toEqual([]);
          expect(markup.replaceAll(`<${GOOD}|`, '')).not.toContain('<');
        }
      }),
      { seed: SEED, numRuns: 1_500 },
    );
  });
});
