import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createScrubber } from '../../src/guard/secrets.js';
import { openKnowledge } from '../../src/memory/knowledge.js';
import { openStore } from '../../src/store/open.js';
import { freshDatabase, QUIET } from '../support/database.js';
import { exportOf, START, startTerminal } from '../support/files.js';

/** Each message stands in a thread of its own, so that none is found through its neighbours. */
const apart = (lines) => lines.map((line, index) => [line, { thread_ts: `${START + index * 60}.000100` }]);
const firstsOf = async (lines, queries) => {
  const terminal = await startTerminal();
  await terminal.import(exportOf(lines));
  return (await terminal.search(...queries)).map(([first]) => first?.text);
};

test('search works beyond English, and on names, ticket numbers and addresses', async () => {
  const cases = {
    '预算会议什么时候开？': '下周三下午召开预算会议',
    猫: '办公室的猫生病了',
    請求書はいつ届きますか: '請求書は金曜日に届く予定です',
    サーバー: '明日サーバーメンテナンスがあります',
    '회의 언제': '회의는 금요일입니다',
    งบประมาณ: 'ประชุมงบประมาณวันศุกร์',
    'Wo sind die Rechnungen?': 'Die Rechnung liegt im Büro',
    'где договор': 'Срок договора истекает в мае',
    'fatture scadute': 'La fattura è scaduta ieri',
    ميزانية: 'تمت الموافقة على الميزانية',
    'Jose Muller': 'José Müller starts soon',
    'OPS-1234': 'Closed OPS-1234 this morning, after a long and tiring hunt',
    ops1235: 'Closed OPS-1235',
    'dana@acme.example': 'You can reach her at dana@acme.example for all such matters',
    DE89370400440532013000: 'Pay to DE89 3704 0044 0532 0130 00 soon',
    'costing 1250': 'It came to 1,250.00',
    'Who bought the kettle?': 'I will buy a kettle',
  };
  const decoys = [
    'ops has 1234 tickets',
    'Dana of Acme gave an example',
    '今天的会议取消了',
    '金曜日は休みです',
    'The kettle broke',
  ];
  const lines = apart([...Object.values(cases), ...decoys].map((text) => `Ann: ${text}`));
  expect(await firstsOf(lines, Object.keys(cases))).toEqual(Object.values(cases));
});

describe('the ranker weighs', () => {
  test('who spoke, and when', async () => {
    const lines = [
      ['Ann: The launch needs copy', { ts: '1767258000.000100' }],
      ['Ben: The launch needs art', { ts: '1772442000.000100' }],
      ['Cy: The launch needs tests', { ts: '1777626000.000100' }],
    ];
    const queries = [
      'What did Ben say about the launch?',
      'launch in January 2026',
      'the launch on 2 March',
      'launch 2026-01-01',
      'launch',
    ];
    expect((await firstsOf(lines, queries)).map((text) => text.split(' ').at(-1))).toEqual([
      'art',
      'copy',
      'art',
      'copy',
      'tests',
    ]);
  });

  test('a time, for a question that asks for one', async () => {
    const lines = apart(['Ann: The audit starts tomorrow', 'Ann: The audit starts']);
    expect(await firstsOf(lines, ['When does the audit start?', 'Does the audit start?'])).toEqual([
      'The audit starts tomorrow',
      'The audit starts',
    ]);
  });

  test('an answer that shares no word with the question, and not what was said a day later', async () => {
    const terminal = await startTerminal();
    await terminal.import(
      exportOf([
        'Ann: Which printer do we lease?',
        'Ben: hang on',
        'Ben: the Kyocera',
        ['Cy: Lunch', { ts: `${START + 86_400}.000100` }],
      ]),
    );
    expect((await terminal.search('leased printer'))[0].map(({ text }) => text).sort()).toEqual([
      'Which printer do we lease?',
      'hang on',
      'the Kyocera',
    ]);
  });
});

test('a quote scores exactly half of what it does as a fact', async () => {
  const terminal = await startTerminal();
  await terminal.import(exportOf(['Ann: the depot moves to Ghent']));
  await terminal.run(['ask', 'remember the depot moves to Ghent']);
  const [[fact, quote]] = await terminal.search('Where does the depot move?');
  expect([fact.kind, quote.kind, quote.score]).toEqual(['fact', 'quote', fact.score / 2]);
});

async function openMemory() {
  const database = await freshDatabase();
  const store = await openStore(database.location, QUIET);
  onTestFinished(() => store.close().then(database.drop));
  const memory = openKnowledge({ store, clock: Date.now, scrubber: createScrubber([]), log: QUIET });
  let count = 0;
  const quote = async (scope, texts, author = 'Ann') => {
    const { seq } = await memory.sources.open({ key: scope, kind: 'import', system: 'slack', name: scope, scope });
    const record = (text) => ({
      ref: `C:${++count}`,
      copy: '',
      thread: '',
      at: count * 864e8,
      version: 0,
      author,
      account: author,
      text,
    });
    await memory.quotes.put(seq, texts.map(record));
  };
  const state = (scope, text, by) =>
    memory.memories.save({
      by,
      text,
      scopes: [scope],
      author: 'Ann',
      personId: 'p',
      source: { system: 'slack', ref: null, url: null },
    });
  return { ...memory, quote, state };
}

const viewerOf = (open) => ({
  personId: 'p',
  unreadable: async (scopes) => scopes.filter((scope) => !open.includes(scope)),
});
const WORDS = ['depot', 'moves', 'Ghent', 'Ann', '3 March', '预算', 'OPS-1', 'when'];
const HOSTILE = [
  '"',
  "'",
  '*',
  '(',
  ')',
  ' OR ',
  ' AND ',
  ' NEAR(',
  '^',
  ':',
  '-',
  '\\',
  '{',
  '}',
  ',',
  '§ann',
  '¶1970',
  '\0',
  '\ud800',
  '99月99日',
  '0000-00-00',
  '2026-13-45',
  'ⅷ',
  '½',
  '\u0301',
];

test('any text is a safe query, and what the reader may not see is neither returned nor felt', async () => {
  const [whole, visible] = [await openMemory(), await openMemory()];
  const texts = await fc.sample(
    fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 5 }).map((words) => words.join(' ')),
    { seed: 1, numRuns: 40 },
  );
  for (const [memory, scopes] of [
    [visible, ['workspace']],
    [whole, ['workspace', 'channel:C', 'person:other']],
  ]) {
    for (const scope of scopes) {
      const own = texts.map((text) => (scope === 'workspace' ? text : `${text} secret`));
      await memory.quote(scope, own.slice(10));
      for (const [index, text] of own.slice(0, 10).entries())
        await memory.state(scope, text, index % 2 ? 'person' : 'marked run');
    }
  }
  const piece = fc.oneof(fc.constantFrom(...WORDS, 'secret', ...HOSTILE), fc.string({ unit: 'binary', maxLength: 6 }));
  let found = 0;
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), fc.constantFrom('', ' '), async (pieces, gap) => {
      const search = async ({ search }) =>
        (await search.find(pieces.join(gap), viewerOf(['workspace']), 100))
          .map(({ memory, score }) => [memory.text, score, memory.scopes])
          .sort();
      const hits = await search(whole);
      expect(hits.flatMap(([, , scopes]) => scopes).filter((scope) => scope !== 'workspace')).toEqual([]);
      expect(hits).toEqual(await search(visible));
      found += hits.length;
    }),
    { seed: 4, numRuns: 150 },
  );
  expect(found).toBeGreaterThan(500);
  expect(await whole.search.find('secret', viewerOf(['channel:C']), 1)).toHaveLength(1);
}, 120_000);

test('an old message is found among thousands of newer ones that hold each of its words', async () => {
  const memory = await openMemory();
  await memory.quote('workspace', ['budget review']);
  await memory.quote('workspace', ['budget talk'], 'Zed');
  await memory.quote('workspace', ['zebra budget', 'zebra crossing', 'zebra stripes']);
  await memory.quote(
    'workspace',
    Array.from({ length: 9_000 }, (_, index) => (index % 2 ? 'budget talk' : 'review talk')),
  );
  const first = async (query) => (await memory.search.find(query, viewerOf(['workspace']), 1))[0].memory;
  expect([await first('budget review'), await first('zebra budget'), await first('Zed on the budget')]).toMatchObject([
    { text: 'budget review' },
    { text: 'zebra budget' },
    { author: 'Zed' },
  ]);
});
