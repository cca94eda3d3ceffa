import * as fc from 'fast-check';
import { LinkifyIt } from 'linkify-it';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { describe, expect, test } from 'vitest';
import { renderMessage } from '../../../src/connectors/slack/write/message.js';
import { checkLines, checkMarkdown } from '../../../src/guard/outgoing/check.js';
import { linksIn } from '../../../src/guard/outgoing/document.js';
import { printEscaped, printPlain } from '../../../src/guard/outgoing/print.js';
import { SEED, scrubber } from '../../support/contents.js';
import { blockError, nodesIn } from '../../support/slack-limits.js';

const GOOD = 'https://docs.acme.com/plan';
const check = (markdown) => checkMarkdown(markdown, [GOOD], scrubber);
const shown = (markdown) => printPlain(check(markdown).blocks);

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

  test('holds no ping, and no live link that is not accounted for', async () => {
    expect(linksFoundIn('see evil.com and https://a.io/x')).toHaveLength(2);
    await fc.assert(
      fc.property(text, (markdown) => expectInert(check(markdown))),
      { seed: SEED, numRuns: 4_000 },
    );
  });

  test("holds none inside code's own lines either", async () => {
    await fc.assert(
      fc.property(text, (words) => expectInert(checkLines([['Saved: ', words]], scrubber, [GOOD]))),
      { seed: SEED, numRuns: 2_000 },
    );
  });

  test('gives another reader of Markdown no image, no tag and no other link, however it is escaped', async () => {
    const markup =
      String.raw`\[ \] \( \) \! \< \: \\ \` &amp;#104;ttps&amp;#58;x ![x] (y) <img ![a](b) ${'`'} ${'```'} ~~~ ** | ! x`.split(
        ' ',
      );
    const pieces = fc.array(fc.oneof(fc.constantFrom(...markup, ' ', '\n', '\n\n', `[x](${GOOD})`), piece), {
      maxLength: 14,
    });
    await fc.assert(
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

  test('becomes blocks that Slack takes, with no mention and no other link', async () => {
    await fc.assert(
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
