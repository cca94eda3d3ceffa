import { describe, expect, test } from 'vitest';
import { checkMarkdown } from '../../../src/guard/outgoing/check.js';
import { linksIn } from '../../../src/guard/outgoing/document.js';
import { printMarkdown, printPlain } from '../../../src/guard/outgoing/print.js';
import { accountedLinks, readingOf } from '../../../src/guard/reading.js';
import { ASKER, content, scrubber } from '../../support/contents.js';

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
