import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readSettings } from '../../dist/cli/settings.js';
import { offline, wire } from '../../dist/cli/wire.js';
import { ALICE } from '../../test/support/company.js';
import { call, obey } from '../../test/support/model-server.js';

const [FACTS, CLAIMS, QUOTES, DECISIONS] = [1_000, 300, 10_000, 20_000];

/** Slack is served by this process too, and must be left to answer its pings. */
const breathe = () => setImmediate();

/** Adds what a team gathers in some months, so many times over. */
export async function stockUp({ env }, sentence, times) {
  const { bot, close } = await wire(offline(readSettings({ home: env.SAYSO_HOME, values: env })), { worker: 'bench' });
  const { memories, people, sources, quotes, store, audit } = bot.core;
  const { id: personId } = await people.firstAdmin();
  const draft = { scopes: ['workspace'], author: 'Alice', personId, source: { system: 'slack', ref: null, url: null } };
  for (let count = 0; count < (FACTS + CLAIMS) * times; count++)
    await memories
      .save({ ...draft, by: count < FACTS * times ? 'person' : 'marked run', text: sentence() })
      .then(breathe);

  const key = `talk-${times}`;
  const { seq } = await sources.open({ key, kind: 'import', system: 'slack', name: `#${key}`, scope: 'workspace' });
  const record = (_, n) => {
    const [ref, at] = [`${key}:${n}`, 1.7e15 + n * 6e7];
    return { ref, copy: 'import', thread: '', at, version: 0, author: 'Carol', account: 'slack:U1', text: sentence() };
  };
  await quotes.put(seq, Array.from({ length: QUOTES * times }, record));

  const decision = { personId, subject: 'slack_read', verdict: 'allow', rule: 4, scopes: ['workspace'] };
  for (let count = 0; count < DECISIONS * times; count += 500)
    await store
      .transaction(async (tx) => {
        for (let more = 0; more < 500; more++) await audit.record(tx, { ...decision, reason: 'It only reads.' });
      })
      .then(breathe);
  await close();
}

/** Jobs of one size, among a growing stock. */
export function stockJobs({ slack, model, database, mention, command, api, mcp, page, chat }, sentence) {
  const question = () => sentence().split(' ').slice(1, 7).join(' ');
  const pages = ['/', '/review', '/memory', '/memory?show=quotes', '/sources', '/guard', '/people', '/status'];
  const audits = ['/audit', '/audit?verdict=refused', '/audit/export.csv', '/memory/export.jsonl'];
  const jobs = {
    'Slack: "hello"': () => mention('hello'),
    'Slack: a question': () => mention(`What about ${question()}?`),
    'Slack: `remember`': () => mention(`remember ${sentence()}`),
    'Slack: `forget`': () => mention(`forget ${question()}`, { user: ALICE }),
    'Slack: the model saves a memory': () => {
      model.reply = obey;
      return mention(call('memory_save', { text: sentence() }));
    },
    'Slack: App Home': async () => {
      slack.homes.delete(ALICE);
      await slack.event({ type: 'app_home_opened', user: ALICE, tab: 'home', channel: `D${ALICE}` });
      while (!slack.homes.has(ALICE)) await new Promise((resolve) => setTimeout(resolve));
    },
    'page: a question': () => chat(`What about ${question()}?`),
    'page: a search of the memory': () => page(`/memory?q=${encodeURIComponent(question())}`),
    ...Object.fromEntries([...pages, ...audits].map((path) => [`page: \`${path}\``, () => page(path)])),
    'API: a search': () => api(`/memory/search?query=${encodeURIComponent(question())}`),
    'API: a claim': () => api('/memory', { text: sentence() }),
    'API: the audit': () => api('/audit'),
    'MCP: a search': () => mcp('memory_search', { query: question() }),
    'command: `memory search`': () => command('memory', 'search', question(), '--json'),
    'command: `memory export`': () => command('memory', 'export'),
    'command: `backup`': async () => rmSync((await command('backup', join(database.home, 'copy.db'))).trim()),
  };
  return Object.fromEntries(Object.entries(jobs).map(([name, work]) => [name, () => work]));
}
