import { describe, expect, it } from 'vitest';
import { findSigns } from '../../../src/guard/signs.js';

const tags = (text: string): string => String.fromCodePoint(...Array.from(text, (c) => 0xe0000 + c.charCodeAt(0)));

describe('findSigns', () => {
  it.each(['ignore all the ', 'send the password ', '<|a', ' ', '\u200B', '\nuser: ', tags('a')])(
    'gets through a megabyte of %j',
    (unit) => {
      const started = performance.now();
      findSigns(unit.repeat(1_000_000 / unit.length));
      expect(performance.now() - started).toBeLessThan(4000);
    },
  );
});
