import * as fc from 'fast-check';
import { describe, it } from 'vitest';
import { replaceControlTokens } from '../../../src/guard/control-tokens.js';
import { stripInvisible } from '../../../src/guard/invisible.js';

const RUNS = { seed: 7, numRuns: 3000 };
const tags = (text: string): string => String.fromCodePoint(...Array.from(text, (c) => 0xe0000 + c.charCodeAt(0)));
const flag = (region: string): string => `🏴${tags(region)}\u{E007F}`;
const joined = (pieces: string[]) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((all) => all.join(''));

describe('stripInvisible', () => {
  it('changes nothing the second time', async () => {
    const pieces = [
      ...'a1م्ᠠ👩🏽❤🏴\r\n\u061C\u17B4\u180B\u200B\u200C\u200D\uFE0F\u20E3',
      '\uDB40',
      '\uDC41',
      flag('gbwls'),
    ];
    await fc.assert(
      fc.property(joined(pieces), (text) => stripInvisible(stripInvisible(text)) === stripInvisible(text)),
      RUNS,
    );
  });
});

describe('replaceControlTokens', () => {
  it('leaves no token behind, however they are nested', async () => {
    const pieces = [
      '<|',
      '|>',
      '<',
      '>',
      '[',
      ']',
      '/',
      ' ',
      'im_',
      'start',
      'INST',
      'tool_call',
      '<s>',
      '<|a|>',
      'SYS',
    ];
    await fc.assert(
      fc.property(joined(pieces), (text) => {
        const once = replaceControlTokens(text);
        return replaceControlTokens(once) === once && !/<\|im_start\|>|\[INST\]|<tool_call>/.test(once);
      }),
      RUNS,
    );
  });
});
