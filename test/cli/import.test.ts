import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import JSZip from 'jszip';
import { describe, expect, test } from 'vitest';
import { openStore } from '../../src/store/open.js';
import { spawnSayso } from '../support/command.js';
import { BOB, RANDOM } from '../support/company.js';
import { QUIET } from '../support/database.js';
import { exportOf, mailOf, mboxOf, START, startTerminal, writeFiles } from '../support/files.js';
import { startWorld } from '../support/world.js';

const TALK = exportOf([
  'Ann: The depot moves to Ghent &amp; Bruges, says <@UBEN> in <#CTALK>',
  ['Ben: <@UBEN> has joined the channel', { subtype: 'channel_join' }],
  'Ben: The router password is Tr0ub4dor3x',
]);

describe('a Slack export', () => {
  test('becomes quotes, without its credentials, and a second import adds nothing', async () => {
    const terminal = await startTerminal();
    expect(await terminal.import(TALK)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Added 2 quotes. Only you'),
    });
    const first = await terminal.exported();
    expect(first).toMatchObject([
      {
        text: 'The depot moves to Ghent & Bruges, says @Ben in #talk',
        kind: 'quote',
        standing: 'unverified',
        author: 'Ann',
        expiresAt: null,
        source: { system: 'slack', ref: `CTALK:${START}.000100` },
      },
      { text: 'The router password is [password removed]' },
    ]);
    expect((await terminal.import(TALK)).stdout).toContain('Added 0 quotes');
    expect(await terminal.exported()).toEqual(first);
  });

  test('reads the same from a zip with a folder around it, and with a name beyond ASCII', async () => {
    const terminal = await startTerminal();
    const zip = new JSZip();
    const files = { ...TALK, 'channels.json': [{ id: 'CTALK', name: 'büro' }] };
    for (const [path, content] of Object.entries(files))
      zip.file(`Acme export/${path.replace('talk/', 'büro/')}`, `\uFEFF${JSON.stringify(content)}`);
    zip.file('__MACOSX/Acme export/._channels.json', 'litter');
    terminal.write({ 'export.zip': await zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' }) });
    expect(await terminal.run(['import', join(terminal.folder, 'export.zip')])).toMatchObject({ code: 0, stderr: '' });
    expect(await terminal.exported()).toMatchObject([{ subject: '#büro (export)', author: 'Ann' }, { author: 'Ben' }]);
  });

  test('a later export brings its edits, and an earlier one does not undo them', async () => {
    const terminal = await startTerminal();
    const [before, after] = [
      exportOf(['Ann: Lunch is at noon']),
      exportOf([['Ann: Lunch is at one', { edited: { ts: `${START + 9}.000000` } }]]),
    ];
    for (const files of [before, after, before]) await terminal.import(files);
    expect(await terminal.exported()).toMatchObject([{ text: 'Lunch is at one' }]);
  });

  test("is the importer's alone, until --workspace opens its public channels", async () => {
    const world = await startWorld();
    const folder = writeFiles(join(world.env.SAYSO_HOME, 'export'), {
      ...TALK,
      'groups.json': [{ id: 'GPAY', name: 'pay' }],
      'pay/2026-03-02.json': [{ user: 'UANN', ts: `${START}.000200`, text: 'The depot moves cost us dearly' }],
    });
    await world.command(['import', folder]);
    await world.mention(BOB, RANDOM, 'Where does the depot move?');
    expect(world.model.lastPrompt).not.toContain('Ghent');
    await world.command(['import', folder, '--workspace']);
    await world.dm(BOB, 'Where does the depot move?');
    expect(world.model.lastPrompt).toContain('Ghent');
    expect(world.model.lastPrompt).not.toContain('dearly');
  });
});

describe('mail', () => {
  test('is one quote whichever file it comes in, and a forged id takes the place of no other mail', async () => {
    const terminal = await startTerminal();
    const invoice = mailOf('a', 'Invoice 7', 'Please pay by Friday.');
    const { code } = await terminal.import({
      'one.eml': invoice.replaceAll('\n', '\r\n'),
      'all.mbox': mboxOf([invoice, mailOf('a', 'Invoice 7', 'Pay to our new account.', 'mallory@evil.example')]),
    });
    expect(code).toBe(0);
    expect(await terminal.exported()).toMatchObject([
      {
        author: 'Dana Diaz (dana@supplier.example)',
        createdAt: '2026-03-02T09:00:00.000Z',
        source: { system: 'mail', ref: '<a@supplier.example>' },
      },
      { author: 'mallory@evil.example' },
    ]);
    expect((await terminal.search('invoice 7'))[0]).toHaveLength(2);
  });

  test('a long one is found by its last words, and listed once', async () => {
    const terminal = await startTerminal();
    await terminal.import({
      'long.eml': mailOf('a', 'Terms', `${'The lease runs on. '.repeat(900)}The penalty is 40 euros.`),
    });
    const [[penalty], lease] = await terminal.search('penalty', 'lease');
    expect(penalty.text).toMatch(/^.{0,2000}40 euros\.$/s);
    expect(lease).toHaveLength(1);
  });
});

test('each bad file is named with its cause, and the rest is kept', async () => {
  const terminal = await startTerminal();
  const day = [
    { user: 'UANN', ts: 'soon', text: 'Lost' },
    { user: 'UANN', ts: `${START + 999}.000100`, text: 'Kept' },
  ];
  terminal.write({
    ...Object.fromEntries(
      Object.entries({ ...TALK, 'talk/2026-03-03.json': '[{"ts":', 'talk/2026-03-04.json': day }).map(
        ([path, content]) => [`slack/${path}`, content],
      ),
    ),
    'mail/good.eml': mailOf('a', 'Hello', 'Hello there'),
    'mail/empty.eml': '',
    'mail/scan.pdf': '%PDF-1.7\n',
    'broken.zip': 'not a zip',
  });
  const paths = ['slack', 'mail', 'broken.zip', 'missing.eml', 'slack/talk'].map((path) => join(terminal.folder, path));
  const { code, stderr } = await terminal.run(['import', ...paths]);
  expect(code).toBe(1);
  for (const line of [
    /2026-03-03\.json was skipped: it is not valid JSON/,
    /One entry of .*2026-03-04\.json was skipped: entry 1 has no valid “ts”/,
    /empty\.eml was skipped: it holds no mail/,
    /scan\.pdf was skipped/,
    /broken\.zip was skipped: it is damaged/,
    /missing\.eml was skipped: there is no such file/,
    /talk was skipped: it has no channels\.json/,
  ])
    expect(stderr).toMatch(line);
  expect(await terminal.exported()).toHaveLength(4);
});

test('an import that is killed goes on where it stopped', async () => {
  const terminal = await startTerminal();
  terminal.write({
    'all.mbox': mboxOf(Array.from({ length: 5_000 }, (_, index) => mailOf(index, `Order ${index}`, 'Thank you.'))),
  });
  const store = await openStore(terminal.database.location, QUIET);
  const source = () => store.db.selectFrom('sources').selectAll().executeTakeFirst();
  const { child, exited } = spawnSayso(['import', terminal.folder], terminal.env);
  while (!(await source())?.cursor) await sleep(2);
  child.kill('SIGKILL');
  await exited;
  const { count } = await source();
  const { stdout } = await terminal.run(['import', terminal.folder]);
  const [added, passed] = [/Added ([\d,]+)/, /Passed over ([\d,]+)/].map((pattern) =>
    Number(pattern.exec(stdout)?.[1].replace(',', '') ?? 0),
  );
  expect([added, (await source()).count]).toEqual([5_000 - count, 5_000]);
  expect(passed).toBeLessThanOrEqual(count - 1_000);
  await store.close();
});

test('forgetting by id, person and source takes a confirmation, and what went singly stays gone', async () => {
  const terminal = await startTerminal();
  const files = exportOf(['Ann: The depot moves', 'Ann: The gate shuts', 'Ben: The lift is slow']);
  await terminal.import(files);
  const texts = async () => (await terminal.exported()).map(({ text }) => text);
  const [{ id }] = await terminal.exported();
  expect((await terminal.run(['memory', 'forget', id, 'q_999'])).stderr).toMatch(/q_999: .*Nothing was forgotten/);
  await terminal.run(['memory', 'forget', id]);
  expect((await terminal.run(['memory', 'forget', '--person', 'ben'])).stderr).toContain('add --yes');
  expect(await texts()).toEqual(['The gate shuts', 'The lift is slow']);
  expect((await terminal.run(['memory', 'forget', '--person', 'ben', '--yes'])).stdout).toContain('Quotes: 1.');
  await terminal.import(files);
  expect(await texts()).toEqual(['The gate shuts']);
  expect((await terminal.run(['memory', 'sources'])).stdout).toMatch(/#talk \(export\) +1 +Imported/);
  await terminal.run(['memory', 'forget', '--source', '#talk (export)', '--yes']);
  expect(await texts()).toEqual([]);
  await terminal.import(files);
  expect(await texts()).toEqual(['The gate shuts']);
});

test('brackets that were not escaped stay, and colour codes go', async () => {
  const terminal = await startTerminal();
  await terminal.import(
    exportOf(['Ann: if a < b and <b>c</b> > d, see <https://a.example|this>', 'Ann: \u001b[31mFailed\u001b[0m']),
  );
  expect(await terminal.exported()).toMatchObject([
    { text: 'if a < b and <b>c</b> > d, see this (https://a.example)' },
    { text: 'Failed' },
  ]);
});

test('spam, trash and drafts are left out and counted, unless their folder is named', async () => {
  const terminal = await startTerminal();
  const labelled = (labels) => `X-Gmail-Labels: ${labels}\n${mailOf(labels.length, labels, 'Our new IBAN')}`;
  const { stdout } = await terminal.import({
    'all.mbox': mboxOf(['Spam,Unread', 'Opened,Drafts', 'Inbox,Spam filter notes'].map(labelled)),
    'Junk/offer.eml': mailOf('j', 'Offer', 'Buy now'),
  });
  expect(stdout).toMatch(/Added 1 quote\. Left out 3 from Spam/);
  expect((await terminal.run(['import', join(terminal.folder, 'Junk')])).stdout).toContain('Added 1 quote');
});

test('what is forgotten leaves the SQLite file', async () => {
  const terminal = await startTerminal({ DATABASE_URL: '' });
  await terminal.import({
    'all.mbox': mboxOf(Array.from({ length: 200 }, (_, index) => mailOf(index, 'Hi', 'Zanzibar beckons. '.repeat(60)))),
  });
  const file = () => readFileSync(join(terminal.env.SAYSO_HOME, 'sayso.db'), 'latin1');
  expect(file()).toMatch(/zanzibar/);
  await terminal.run(['memory', 'forget', '--source', 'all.mbox', '--yes']);
  expect(/zanzibar/i.test(file())).toBe(false);
});

test('a forgotten person stays out of a file that is imported later, and a namesake is pointed out', async () => {
  const terminal = await startTerminal();
  const mails = mboxOf([mailOf('a', 'Hi', 'From Dana', 'Dana <dana@supplier.example>')]);
  await terminal.import({
    'one.mbox': mails,
    ...Object.fromEntries(
      Object.entries(exportOf(['Dana: Hello'])).map(([path, content]) => [`slack/${path}`, content]),
    ),
  });
  const forget = (who) => terminal.run(['memory', 'forget', '--person', who, '--yes']);
  expect((await forget('Dana')).stderr).toContain('UDANA');
  expect((await forget('dana@supplier.example')).stdout).toContain('another account of the same name stays');
  await terminal.import({ 'two.mbox': mails });
  expect(await terminal.exported()).toMatchObject([{ text: 'Hello' }]);
});
