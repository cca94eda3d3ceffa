import { decide } from '../../../src/guard/decide.js';
import { readingOf } from '../../../src/guard/reading.js';
import { ASKER, content, scrubber } from '../../support/contents.js';

export const address = (id, field = 'to') => ({ kind: 'address', system: 'mail', id, name: id, field });
export const DANA = address('dana@acme.example');
export const NEWS = { kind: 'channel', system: 'slack', id: 'C1', name: '#news', field: 'channel' };
export const POST = {
  effect: 'write',
  destinations: [NEWS],
  traces: [{ kind: 'channel', id: 'C1', from: 'the channel list' }],
};
export const mail = (...destinations) => ({ effect: 'irreversible', destinations });
export const fetchOf = (url) => ({
  effect: 'read',
  lookup: { kind: 'fetch', url },
  destinations: [{ kind: 'site', system: 'web', id: new URL(url).hostname, name: new URL(url).hostname }],
});
export const searchOf = (query) => ({ effect: 'read', lookup: { kind: 'search', query }, destinations: [] });
export const grant = (pins, more) => ({
  id: 'g',
  holderId: ASKER.id,
  tool: 'tool',
  pins,
  usesLeftToday: 1,
  expiresAt: 10,
  ...more,
});

export const typed = (text) => content('typed', text, ['person:alice']);
export const outside = (text, more) => content('outside', text, ['anyone'], more);
export const PRIVATE = content('outside', 'The offer for Globex is 1,250,000 euros', ['mail:1']);
export const ABSENT = { ...ASKER, present: false };

/** Nobody at a destination may read any narrow scope. */
export function caseOf(plan, contents, { asker = ASKER, ...more } = {}) {
  const reading = readingOf(asker, contents);
  const facts = {
    tool: 'tool',
    args: {},
    flagged: false,
    grants: [],
    fetched: [],
    reportMode: false,
    now: 0,
    scrubber,
  };
  return {
    ...facts,
    plan,
    reading,
    unreadable: reading.carried.filter((scope) => scope !== 'workspace'),
    ...more,
  };
}

export function verdict(plan, contents, more) {
  const { kind, row } = decide(caseOf(plan, contents, more));
  return `${kind} ${row}`;
}
