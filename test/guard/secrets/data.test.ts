import { describe, expect, test } from 'vitest';
import { scrubData, scrubParts } from '../../../src/guard/scrub-data.js';
import { createScrubber } from '../../../src/guard/secrets.js';
import { BEGIN, fake, OWN, scrubber } from './examples.js';

const TOKEN = fake('gh', 'p_abc123');
const GONE = '[GitHub token removed]';

describe('data that is stored', () => {
  test('loses credentials in values, lists and keys, and names each kind once', () => {
    expect(scrubData({ a: [1, null, `use ${TOKEN}`], [TOKEN]: true, b: { password: 'tulip' } }, scrubber)).toEqual({
      data: { a: [1, null, `use ${GONE}`], [GONE]: true, b: { password: '[password removed]' } },
      removed: ['GitHub token', 'password'],
    });
  });

  test('keeps its invisible characters, unless they hide a credential', () => {
    expect(scrubData(['a\u200Bb', TOKEN.replace('p', '\u200Bp')], scrubber).data).toEqual(['a\u200Bb', GONE]);
  });

  test.each([[{ name: 'tulip' }], [{ password: 'ask Dana for it' }], [{ password: '' }], ['tulip']])(
    '%j is left as it is',
    (data) => expect(scrubData(data, scrubber)).toEqual({ data, removed: [] }),
  );

  test.each([
    ['lists', (inner) => [inner]],
    ['objects', (inner) => ({ inner })],
  ])('may not be nested without end in %s', (_, wrap) => {
    const nested = (depth) => (depth === 0 ? {} : wrap(nested(depth - 1)));
    expect(scrubData(nested(32), scrubber).data).toEqual(nested(32));
    expect(() => scrubData(nested(33), scrubber)).toThrow('nested more than 32 levels');
  });
});

describe('the parts of one message', () => {
  const scrubbed = (...texts) => {
    const { parts, removed } = scrubParts(
      texts.map((text) => ({ text })),
      scrubber,
    );
    return [parts.map(({ text }) => text), removed];
  };

  test('lose a password whose label stands in the part before', () => {
    expect(scrubbed('Hi\u200B', 'Password:', 'tulip1 it is', 'Bye\u200B')).toEqual([
      ['Hi\u200B', 'Password:', '[password removed] it is', 'Bye\u200B'],
      ['password'],
    ]);
    expect(scrubbed('Name:', 'tulip1')).toEqual([['Name:', 'tulip1'], []]);
  });

  test('each lose their share of a secret that runs through several', () => {
    expect(scrubbed(`key: ${BEGIN}`, `${'Ab1'.repeat(8)}, thanks`)[0]).toEqual([
      'key: [private key removed]',
      '[private key removed], thanks',
    ]);
  });

  test('keep what else they hold', () => {
    expect(scrubParts([{ text: TOKEN, kind: 'code' }, { text: 'a' }], scrubber).parts).toEqual([
      { text: GONE, kind: 'code' },
      { text: 'a' },
    ]);
  });
});

describe('a configured secret', () => {
  const OWN_GONE = '[configured secret removed]';
  const scrub = (secret, text) => createScrubber([secret]).scrub(text);

  test.each([
    ['of eight characters', 'tulip-42', 'tulip-42'],
    ['that was set with a line break', ' tulip-42\n', 'tulip-42'],
    ['in JSON', 'tu"lip\\42', 'tu\\"lip\\\\42'],
    ['in a form', 'red tulip 42', 'red+tulip+42'],
    ['in a hex dump', 'tulip-42', '74:75:6c:69 70:2d:34:32'],
    ['in wrapped base64', 'tulip-421', 'dHVsaX\r\nAtNDIx'],
    ['in base64 inside a URL', 'ab>ab?abc', 'YWI%2BYWI%2FYWJj'],
  ])('%s is removed', (_, secret, form) => {
    expect(scrub(secret, `(${form})`)).toBe(`(${OWN_GONE})`);
    expect(scrub(secret, `(${form.slice(2)})`)).toBe(`(${form.slice(2)})`);
  });

  test('takes no letter after its base64 with it', () => {
    expect(scrub('tulip-421', 'dHVsaXAtNDIxYQ')).toBe(`${OWN_GONE}YQ`);
  });

  test('that is long is found by either half, and not by less', () => {
    const long = Array.from({ length: 100 }, (_, n) => n + 100).join('');
    const parts = [long.slice(0, 150), long.slice(150), long.slice(151)];
    const { scrub } = createScrubber([long]);
    expect(parts.map(scrub)).toEqual([OWN_GONE, OWN_GONE, long.slice(151)]);
  });
});

describe('the ranges that are found', () => {
  test('lie in the original text, also for a secret that shows only once another is gone', () => {
    expect(scrubber.find(`${TOKEN} ${OWN}${TOKEN} ${TOKEN}`)).toEqual([
      { start: 0, end: 10, kind: 'GitHub token' },
      { start: 11, end: 29, kind: 'configured secret' },
      { start: 29, end: 39, kind: 'GitHub token' },
      { start: 40, end: 50, kind: 'GitHub token' },
    ]);
  });

  test('are joined where they overlap, under the name of the first', () => {
    const { find } = createScrubber(['use ghp_a', 'hp_abc12']);
    expect(find(`use ${TOKEN}`)).toEqual([{ start: 0, end: 14, kind: 'configured secret' }]);
    expect(find(TOKEN)).toEqual([{ start: 0, end: 10, kind: 'GitHub token' }]);
  });

  test('take the whole tail of a text that shows one more secret after each', () => {
    const chain = (count) => scrubber.scrub(`${fake('say', 'so_', 'a'.repeat(64)).repeat(count)} tail`);
    expect(chain(5)).toBe(`${'[access token removed]'.repeat(5)} tail`);
    expect(chain(6)).toBe('[access token removed]'.repeat(6));
  });

  test('never lie in a placeholder', () => {
    expect(createScrubber(['key removed']).find('[API key removed] [private key removed]')).toEqual([]);
  });
});
