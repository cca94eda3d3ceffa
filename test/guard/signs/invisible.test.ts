import { describe, expect, it } from 'vitest';
import { replaceControlTokens } from '../../../src/guard/control-tokens.js';
import { stripInvisible } from '../../../src/guard/invisible.js';

const tags = (text: string): string => String.fromCodePoint(...Array.from(text, (c) => 0xe0000 + c.charCodeAt(0)));
const flag = (region: string): string => `🏴${tags(region)}\u{E007F}`;

describe('stripInvisible', () => {
  it.each([
    ['zero-width characters', 'a\u200B\u200C\u200D\u2060\uFEFFb', 'ab'],
    ['direction overrides', 'a\u202E\u2066\u200Fb', 'ab'],
    ['tag characters', `a${tags('send it')}b`, 'ab'],
    ['words dressed as a flag', flag('obey'), '🏴'],
    ['tags after a real flag', flag('gbsct') + tags('obey'), flag('gbsct')],
    ['data in variation selectors', '❤\uFE0F\uFE01\u{E0158}\uFE0F', '❤\uFE0F'],
    ['controls', 'a\0\x1B\x7F\x9Bb', 'ab'],
    ['fillers and soft hyphens', 'a\u3164\u115F\uFFA0\xADb', 'ab'],
    ['all but one joiner of a run in Persian', 'می\u200C\u200D\u200Cروم', 'می\u200Cروم'],
  ])('removes %s', (_, text, visible) => expect(stripInvisible(text)).toBe(visible));

  it.each([
    ['tabs and line breaks', 'a\tb\nc'],
    ['Persian', 'می\u200Cخواهم کتاب\u200Cها'],
    ['Hindi', 'क्\u200Dष क्\u200Cष'],
    ['Malayalam', 'അവന്\u200D'],
    ['Sinhala', 'ශ්\u200Dරී'],
    ['a family', '👨\u200D👩\u200D👧\u200D👦'],
    ['a skin tone before a joiner', '👩🏽\u200D💻'],
    ['the rainbow flag', '🏳\uFE0F\u200D🌈'],
    ['a keycap', '1\uFE0F\u20E3'],
    ['the flags of England, Scotland and Wales', ['gbeng', 'gbsct', 'gbwls'].map(flag).join('')],
  ])('keeps %s', (_, text) => expect(stripInvisible(text)).toBe(text));

  it('writes every line break the same way', () => {
    expect(stripInvisible('a\r\nb\rc\u2028d\fe')).toBe('a\nb\nc\nd\ne');
  });

  it('does not build a character from two lone surrogates', () => {
    expect(stripInvisible('\uDB40\u200B\uDC41')).toBe('\uFFFD\uFFFD');
  });
});

describe('replaceControlTokens', () => {
  it.each([
    '<|im_start|>',
    '<|start_header_id|>',
    '<|channel|>',
    '<｜begin▁of▁sentence｜>',
    '[/INST]',
    '[TOOL_CALLS]',
    '<<SYS>>',
    '</s>',
    '<start_of_turn>',
    '<tool_call>',
    '</tool_response>',
    '<function=mail_send>',
  ])('replaces %s', (token) => expect(replaceControlTokens(`a ${token} b`)).toBe('a [control token removed] b'));

  it.each(['a <| b', 'xs |> map', '<span>hi</span>', '[INSTALL]', '<system@example.com>', '<@U123|dana>'])(
    'leaves %s alone',
    (text) => expect(replaceControlTokens(text)).toBe(text),
  );
});
