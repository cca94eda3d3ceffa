import { describe, expect, it } from 'vitest';
import { createScrubber } from '../../../src/guard/secrets.js';
import { CASES, fake, OWN, scrubber } from './examples.js';

describe.each(Object.entries(CASES))('a %s', (kind, cases) => {
  it.each(cases)('is removed from %j', (around, secret, twin) => {
    expect(scrubber.scrub(around.replace('%', () => secret))).toBe(around.replace('%', `[${kind} removed]`));
    expect(scrubber.scrub(twin)).toBe(twin);
  });
});

describe('a configured secret', () => {
  const bytes = Buffer.from(OWN);

  it.each([
    OWN,
    encodeURIComponent(OWN),
    encodeURI(OWN),
    bytes.toString('hex').toUpperCase(),
    bytes.toString('base64'),
  ])('is removed when written as %s', (form) =>
    expect(scrubber.scrub(`a ${form} b`)).toBe('a [configured secret removed] b'),
  );

  it.each(['', 'a', 'ab'])('is found in base64 after %j', (lead) => {
    for (const encoding of ['base64', 'base64url'] as const) {
      expect(scrubber.find(Buffer.from(`${lead}${OWN}!`).toString(encoding))).toHaveLength(1);
      expect(scrubber.find(Buffer.from(`${lead}plum/cake and tea!`).toString(encoding))).toEqual([]);
    }
  });

  it('is ignored when it is short enough to be a word', () => {
    expect(scrubber.find('a short note')).toEqual([]);
  });

  it('is not found inside a placeholder', () => {
    expect(createScrubber(['password']).find('[password removed]')).toEqual([]);
  });
});

describe('scrubbing', () => {
  it('also removes a secret that only shows once its neighbour is gone', () => {
    expect(scrubber.scrub(fake(OWN, 'gh', 'p_abc123'))).toBe('[configured secret removed][GitHub token removed]');
  });
});
