import { expect, test } from 'vitest';
import { createScrubber } from '../../../src/guard/secrets.js';

const { scrub } = createScrubber([]);

/** Each row is a text with its secret between « and », and then harmless twins, which are left as they are. */
export function removes(kind, rows) {
  test.each(rows)(`the ${kind} goes from %j`, (marked, ...twins) => {
    expect(scrub(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«[^»]*»/g, `[${kind} removed]`));
    expect(twins.map(scrub)).toEqual(twins);
  });
}
