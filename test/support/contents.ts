import { admit } from '../../src/guard/content.js';
import { unknownLabel } from '../../src/guard/label.js';
import { createScrubber } from '../../src/guard/secrets.js';

export const scrubber = createScrubber([]);
export const ASKER = { id: 'alice', present: true };
export const SEED = 20270102;

export function content(origin, text, scopes = ['anyone'], more = {}) {
  const label = {
    origin,
    system: 'test',
    author: { name: 'Somebody', personId: origin === 'typed' ? ASKER.id : undefined },
    scopes,
  };
  return admit({ text, label, ...more }, unknownLabel(ASKER.id), scrubber);
}
