import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createScrubber } from '../../../src/guard/secrets.js';
import { BEGIN, CASES, OWN, scrubber } from '../secrets/examples.js';

describe('a configured secret', () => {
  it('may be thousands of characters long', () => {
    const long = Array.from({ length: 2000 }, (_, n) => n.toString(36)).join('');
    expect(createScrubber([long]).scrub(long)).toMatch(/^(?:\[configured secret removed\])+$/);
  });
});

describe('scrubbing', () => {
  it('gives ordered, separate ranges and leaves nothing to find', async () => {
    const parts = Object.values(CASES).flatMap((cases) =>
      cases.flatMap(([text, secret]) => [...text.split('%'), secret]),
    );
    const texts = fc.array(fc.constantFrom(...parts, OWN, ' ', '\n', '"', '[password removed]'), { maxLength: 10 });
    await fc.assert(
      fc.property(texts, (pieces) => {
        const text = pieces.join('');
        const edges = scrubber.find(text).flatMap(({ start, end }) => [start, end]);
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(scrubber.find(scrubber.scrub(text))).toEqual([]);
      }),
      { seed: 7, numRuns: 3000 },
    );
  });

  it.each(['password is ', 'password for a ', 'token=', 'https://a:', 'eyJ_', 'sk-', BEGIN, '1 ', ' '])(
    'gets through a megabyte of %j',
    (unit) => {
      const started = performance.now();
      scrubber.scrub(unit.repeat(1_000_000 / unit.length));
      expect(performance.now() - started).toBeLessThan(4000);
    },
  );
});
