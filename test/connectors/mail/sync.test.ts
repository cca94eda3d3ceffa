import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { ALICE, BOB } from '../../support/company.js';
import { letter, PASSWORD } from '../../support/mail-server.js';
import { addMailWays, startMailServer, startMailWorld, until } from '../../support/mail-world.js';
import { ALL, call, say } from '../../support/model-server.js';
import { wordsOf } from '../../support/slack-limits.js';
import { Visitor } from '../../support/visitor.js';
import { DAY, HOUR, startWorld } from '../../support/world.js';
import { flat, multipart, plain } from './make-mail.js';

const subjects = async (world) => (await world.rows('mails')).map(({ subject }) => subject).sort();
const toldAlice = (world) => world.slack.posts.filter(({ channel }) => channel === 'DUALICE').map(wordsOf);

test('Inbox, Sent and Archive become quotes that only the owner recalls, and nothing is marked as read', async () => {
  const { world, box } = await startMailWorld({
    async fill(box) {
      for (const folder of ['INBOX', 'Sent', 'Archive', 'Junk', 'Trash', 'Drafts'])
        await box.put(letter(`The glaze is in ${folder}`, { Subject: folder }), folder);
    },
  });
  expect(await subjects(world)).toEqual(['Archive', 'INBOX', 'Sent']);
  expect(await world.search('glaze')).toMatchObject(
    Array(3).fill({ kind: 'quote', standing: 'unverified', source: { system: 'mail' } }),
  );
  expect((await world.dm(ALICE, `Where is the glaze? ${say(ALL)}`)).words).toContain('The glaze is in Archive');
  expect(
    (await world.dm(BOB, `Where is the glaze? ${call('memory_search', { query: 'glaze' })} ${say(ALL)}`)).words,
  ).not.toContain('is in');
  await world.read({ id: await world.idOf('INBOX') });
  expect(world.model.lastPrompt).toContain('The glaze is in INBOX');
  expect((await box.mails('INBOX'))[0].flags).not.toContain('\\Seen');
  expect(world.triageCalls()).toEqual([]);
});

test('the first sync stops at its bound, which the owner can move', async () => {
  const { world, box } = await startMailWorld();
  await box.put(letter('Long ago', { Subject: 'Old' }), 'INBOX', { at: new Date(Date.now() - 400 * DAY) });
  await box.put(letter('Lately', { Subject: 'New' }));
  await until(async () => expect(await subjects(world)).toEqual(['New']));
  await world.command(['mailbox', 'set', box.address, '--days', '500']);
  await until(async () => expect(await subjects(world)).toEqual(['New', 'Old']));
});

test('a moved mail stays one mail, a deleted one goes, and one that comes back is there again', async () => {
  const { world, box } = await startMailWorld();
  const mail = await world.receive('The kiln fires at dawn');
  const before = await world.rows('quotes');
  await box.move(mail.uid, 'INBOX', 'Archive');
  await world.caughtUp();
  await box.move(1, 'Archive', 'INBOX');
  await world.caughtUp();
  expect(await world.rows('quotes')).toEqual(before);
  expect(world.triageCalls()).toHaveLength(1);

  await box.move(2, 'INBOX', 'Trash');
  await until(async () => expect(await world.stored()).not.toContain('fires at dawn'));
  await box.move(1, 'Trash', 'Archive');
  await world.caughtUp();
  expect(await world.search('kiln')).toHaveLength(1);
});

test('a forgotten mail stays forgotten when it moves, and leaves no subject behind', async () => {
  const { world, box } = await startMailWorld();
  const mail = await world.receive('The kiln fires at dawn', { Subject: 'Zebra' });
  await world.command(['memory', 'forget', '--person', 'dana@partner.example', '--yes']);
  await box.move(mail.uid, 'INBOX', 'Archive');
  await world.caughtUp();
  expect((await world.dm(ALICE, `${call('mail_search', { query: '' })} ${say(ALL)}`)).words).toContain(
    'No mail matches',
  );
  await world.restart();
  expect(await world.stored()).not.toMatch(/zebra|dawn/i);
});

test('an excluded folder is forgotten and left alone, and another can be included', async () => {
  const { world, box } = await startMailWorld({
    async fill(box) {
      await box.client.mailboxCreate('Projects');
      await box.put(letter('Plans', { Subject: 'Project' }), 'Projects');
      await box.put(letter('Private', { Subject: 'Archived' }), 'Archive');
    },
  });
  expect(await subjects(world)).toEqual(['Archived']);
  expect((await world.command(['mailbox', 'set', box.address, '--exclude', 'Nope'])).stderr).toMatch(
    /no folder Nope.*Archive, INBOX, Projects/,
  );
  await world.command(['mailbox', 'set', box.address, '--exclude', 'archive', '--include', 'Projects']);
  await until(async () => expect(await subjects(world)).toEqual(['Project']));
  expect(await world.search('private')).toEqual([]);
});

test('folders are known by their use, whatever they are called', async () => {
  const folders = { Drafts: 'Brouillons', Sent: 'Courrier parti', Archive: 'Vieux', Trash: 'Poubelle' };
  const box = await startMailServer({ folders });
  await box.put(letter('Salut', { From: box.address, To: 'lee@partner.example', Subject: 'Parti' }), 'Courrier parti');
  await box.put(letter('Adieu', { Subject: 'Jeté' }), 'Poubelle');
  const world = await startWorld({ env: box.env });
  addMailWays(world, box);
  await world.caughtUp(['INBOX', 'Courrier parti', 'Vieux']);
  expect(await world.rows('mails')).toMatchObject([{ subject: 'Parti', sent: 1 }]);
});

test('after a restart only what is new is fetched, and new mail is announced without a poll', async () => {
  const { world, box } = await startMailWorld({
    env: { SAYSO_MAIL_POLL_SECONDS: '1000' },
    fill: (box) => box.put(letter('One')),
  });
  await world.stop();
  await box.put(letter('Two'));
  box.commands.length = 0;
  await world.start();
  await world.caughtUp();
  expect(box.commands.filter((command) => /BODY\.PEEK/.test(command))).toEqual([
    expect.stringMatching(/^UID FETCH 2 /),
  ]);
  expect(world.triageCalls()).toHaveLength(1);
  await until(() => expect(box.commands.at(-1)).toBe('IDLE'));
  await world.receive('Three');
  expect(world.triageCalls()).toHaveLength(2);
});

test('a change of UIDVALIDITY doubles nothing, and only the mail that is new is triaged', async () => {
  const { world, box } = await startMailWorld({ fill: (box) => box.put(letter('First', { Subject: 'A' })) });
  await world.receive('Second', { Subject: 'B' });
  const before = (await world.rows('quotes')).map(({ seq }) => seq);
  await world.stop();
  await box.put(letter('Third', { Subject: 'C' }));
  for (const uid of [1, 2]) await box.move(uid, 'INBOX', 'Trash');
  for (const uid of [2, 1]) await box.move(uid, 'Trash', 'INBOX');
  box.rewrite = (text) => text.replace(/UIDVALIDITY \d+/, 'UIDVALIDITY 4294967295');
  await world.start();
  await world.caughtUp();
  expect(await subjects(world)).toEqual(['A', 'B', 'C']);
  expect((await world.rows('quotes')).map(({ seq }) => seq)).toEqual(expect.arrayContaining(before));
  expect(world.triageCalls()).toHaveLength(2);
});

test('a server that refuses a search is not taken for an empty one', async () => {
  const { world, box } = await startMailWorld({ fill: (box) => box.put(letter('Keep me')) });
  box.intercept = (command) => /SEARCH/.test(command) && 'NO Try later';
  box.drop();
  await until(async () => expect((await world.rows('mailboxes'))[0].read_problem).toMatch(/refused to list/));
  expect(await subjects(world)).toEqual(['Kiln']);
});

test('a folder that will not open is named, and keeps no other from being read', async () => {
  const { world, box } = await startMailWorld({
    fill: (box) => box.put(letter('Kept', { Subject: 'Old' }), 'Archive'),
  });
  box.intercept = (command) => /^EXAMINE "?Archive/.test(command) && 'NO [NOPERM] Denied';
  const [alice, [{ id }]] = [await Visitor.as(world, ALICE), await world.rows('mailboxes')];
  await until(async () => expect((await alice.get(`/mail/boxes/${id}`)).text).toContain('Archive (will not open)'));
  await world.receive('Hello');
  expect(await subjects(world)).toEqual(['Kiln', 'Old']);
});

test("the owner's choice holds for a folder's children, and when it is renamed", async () => {
  const { world, box } = await startMailWorld({
    async fill(box) {
      for (const folder of ['Archive/Medical', 'Archive/Medical/2026', 'Clients']) {
        await box.client.mailboxCreate(folder);
        await box.put(letter(`In ${folder}`, { Subject: folder }), folder);
      }
    },
  });
  await world.command(['mailbox', 'set', box.address, '--exclude', 'Archive/Medical', '--include', 'Clients']);
  await until(async () => expect(await subjects(world)).toEqual(['Clients']));
  await box.client.mailboxRename('Archive/Medical', 'Archive/Health');
  await until(() => expect(toldAlice(world).join()).toContain('I leave out Archive/Health'));
  await box.client.mailboxRename('Clients', 'Customers');
  await until(() => expect(toldAlice(world).join()).toContain('I read Customers'));
  await world.caughtUp(['Customers']);
  expect(await subjects(world)).toEqual(['Clients']);
});

test('a mailbox that has not been read gives no confident answer', async () => {
  const { world } = await startMailWorld();
  expect((await world.dm(ALICE, 'what do I owe?')).words).not.toContain('may be missing');
  const { url } = world.running;
  await world.stop();
  Object.assign(world, { shift: HOUR, running: { url, stop() {} } });
  expect((await world.command(['ask', 'what do I owe?'])).stdout).toContain('mail may be missing');
  expect((await world.command(['mailbox', 'list'])).stdout).toContain('It is read only while');
});

test('a server without IDLE, MOVE and UIDPLUS is polled, and nothing is deleted there', async () => {
  const { world, box } = await startMailWorld({ server: { inProcess: true, without: ['IDLE', 'MOVE', 'UIDPLUS'] } });
  await box.put(letter('Hello'));
  await world.caughtUp();
  const id = await world.idOf('Kiln');
  const { card } = await world.read({ id }, call('mail_file', { ids: [id], folder: 'Archive' }));
  expect((await world.click(ALICE, card, 'Approve')).allWords).toContain('cannot move one mail safely');
  expect(box.commands.filter((command) => /^IDLE|EXPUNGE/.test(command))).toEqual([]);
});

test('at Gmail, All Mail is the archive, a mail with two labels is one, and Sent is left to the server', async () => {
  const folders = { Sent: 'Sent', Drafts: 'Drafts', All: 'All Mail' };
  const raw = letter('Hello');
  const { world, box } = await startMailWorld({
    server: { inProcess: true, plugins: ['X-GM-EXT-1'], folders },
    folders: ['INBOX', 'All Mail'],
    async fill(box) {
      box.imap.server.registerCapability('X-GM-EXT-1');
      await box.client.mailboxCreate('Medical');
      for (const folder of ['INBOX', 'All Mail']) await box.put(raw, folder);
    },
  });
  expect(await subjects(world)).toEqual(['Kiln']);
  const { card } = await world.dm(
    ALICE,
    call('mail_send', { to: ['dana@partner.example'], subject: 'Hi', body: 'Hi' }),
  );
  await world.click(ALICE, card, 'Approve');
  expect([box.sent.length, await box.uids('Sent')]).toEqual([1, []]);
  await world.command(['mailbox', 'set', box.address, '--exclude', 'Medical']);
  await until(() => expect(box.commands.join('\n')).toMatch(/X-GM-RAW "?-label:Medical/));
});

describe('connections', () => {
  test('a server that goes silent during IDLE is noticed, and what came meanwhile is caught up', async () => {
    const { world, box } = await startMailWorld();
    await until(() => expect(box.commands.at(-1)).toBe('IDLE'));
    box.silence();
    expect(await world.receive('Anybody there')).toMatchObject({ subject: 'Kiln' });
    expect(box.logins).toBe(2);
  });

  test('a connection that breaks does not end the process, and no mail is handled twice as they pile up', async () => {
    const { world, box } = await startMailWorld({ process: true });
    for (let round = 0; round < 3; round++) {
      box.drop();
      for (const twin of 'ab') await box.put(letter(`Mail ${round}${twin}`, { Subject: `${round}${twin}` }));
      await world.caughtUp();
    }
    expect(await subjects(world)).toEqual(['0a', '0b', '1a', '1b', '2a', '2b']);
    expect(world.triageCalls()).toHaveLength(6);
    expect(box.connections).toBe(1);
    expect(toldAlice(world)).toEqual([]);
  });

  test('a wrong password tells the owner once, with the fix, and shows on Status while the rest goes on', async () => {
    const box = await startMailServer();
    const world = await startWorld({
      env: { ...box.env, SAYSO_IMAP_URL: box.env.SAYSO_IMAP_URL.replace(PASSWORD, 'outdated-one') },
    });
    addMailWays(world, box);
    await until(() =>
      expect(toldAlice(world)).toEqual([
        expect.stringMatching(
          /cannot read alice@acme.example.*did not accept the user name and password.*Connect it again/,
        ),
      ]),
    );
    await world.restart();
    await until(() => expect(box.logins).toBe(2));
    expect((await world.dm(BOB, say('Still here'))).words).toContain('Still here');
    expect(toldAlice(world)).toHaveLength(1);
    expect((await (await Visitor.as(world, ALICE)).get('/status')).text).toMatch(
      /alice@acme.example.*did not accept.*Failing/,
    );
    expect((await (await Visitor.as(world, BOB)).get('/status')).text).not.toContain('alice@acme.example');
    expect((await world.command(['doctor'])).stdout).toMatch(
      /✗ alice@acme.example +The IMAP server 127.0.0.1 did not accept/,
    );
    expect(JSON.stringify([world.logs, await world.stored()])).not.toContain('outdated-one');

    Object.assign(world.env, box.env);
    await world.restart();
    await world.caughtUp();
    expect(await world.rows('mailboxes')).toMatchObject([{ read_problem: null, read_told: 0 }]);
  });

  test('a short outage troubles nobody, and a long one tells the owner', async () => {
    const { world, box } = await startMailWorld();
    box.intercept = (command) => /LOGIN|AUTHENTICATE/.test(command) && 'NO [UNAVAILABLE] Come back later';
    box.drop();
    await until(async () => expect((await world.rows('mailboxes'))[0].read_problem).toMatch(/does not answer/));
    expect(toldAlice(world)).toEqual([]);
    world.shift += HOUR;
    await until(() => expect(toldAlice(world)).toEqual([expect.stringContaining('does not answer')]));
  });

  test('deactivating the owner ends the sync', async () => {
    const { world, box } = await startMailWorld();
    world.slack.users.get(ALICE).deleted = true;
    await world.slack.event({ type: 'user_change', user: { id: ALICE } });
    await until(() => expect(box.connections).toBe(0));
    await box.put(letter('Too late'));
    await sleep(1_500);
    expect(await subjects(world)).toEqual([]);
  });
});

describe('a mail that fails', () => {
  const fetchesSecond = (command) => /BODY\.PEEK/.test(command) && command.split(' ')[2].split(',').includes('2');
  const three = async (world, box) => {
    await world.stop();
    for (const Subject of 'ABC') await box.put(letter(`Mail ${Subject}`, { Subject }));
    await world.start();
  };

  test('is tried again', async () => {
    const { world, box } = await startMailWorld();
    let refusals = 2;
    box.intercept = (command) => fetchesSecond(command) && refusals-- > 0 && 'NO Backend error';
    await three(world, box);
    await world.caughtUp();
    expect(await subjects(world)).toEqual(['A', 'B', 'C']);
    expect(toldAlice(world)).toEqual([]);
  });

  test('many times is reported once, blocks no other, and is still read in the end', async () => {
    const { world, box } = await startMailWorld();
    box.intercept = (command) => fetchesSecond(command) && 'NO Backend error';
    await three(world, box);
    await until(async () => expect(await subjects(world)).toEqual(['A', 'C']));
    expect(toldAlice(world)).toEqual([]);
    const tries = async () => (await world.rows('mail_places')).find(({ uid }) => uid === 2).tries;
    for (let before = await tries(); before < 6; before = await tries()) {
      world.shift += HOUR;
      await until(async () => expect(await tries()).toBeGreaterThan(before));
    }
    expect(toldAlice(world)).toEqual([expect.stringContaining('I skipped a mail in alice@acme.example')]);
    const page = await (await Visitor.as(world, ALICE)).get(`/mail/boxes/${(await world.rows('mailboxes'))[0].id}`);
    expect(page.text).toContain('Skipped in INBOX: UID 2');
    box.intercept = () => undefined;
    world.shift += HOUR;
    await until(async () => expect(await subjects(world)).toEqual(['A', 'B', 'C']));
  });

  test('by breaking the connection blocks no other', async () => {
    const { world, box } = await startMailWorld();
    box.intercept = (command) => fetchesSecond(command) && 'drop';
    await three(world, box);
    await until(async () => expect(await subjects(world)).toEqual(['A', 'C']));
  });

  test('with all others, for a while, loses none and troubles nobody', async () => {
    const { world, box } = await startMailWorld({ model: false });
    box.intercept = (command) => /FETCH/.test(command) && 'NO [UNAVAILABLE] Later';
    for (let count = 0; count < 12; count++) await box.put(letter(`Mail ${count}`));
    await until(async () => expect(Math.max(...(await world.rows('mail_places')).map(({ tries }) => tries))).toBe(2));
    box.intercept = () => undefined;
    world.shift += 60_000;
    await world.caughtUp();
    expect([(await subjects(world)).length, toldAlice(world)]).toEqual([12, []]);
  });

  test('because it is over a limit is reported with the cause', async () => {
    const { world } = await startMailWorld();
    await world.receive(multipart('mixed', ...Array(250).fill(plain('x'))));
    await world.receive(multipart('mixed', ...Array(251).fill(plain('x'))));
    await world.receive('Fine', { Subject: 'Next' });
    expect(toldAlice(world)).toEqual([expect.stringContaining('more than 200 parts')]);
    expect(await subjects(world)).toEqual(['Next']);
  });
});

test('mail as real programs send it reaches the model as a person would see it, and unflagged', async () => {
  const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  const expected = Object.entries(JSON.parse(fixture('expected.json')));
  const { world } = await startMailWorld({
    async fill(box) {
      for (const [name] of expected) await box.put(fixture(name));
    },
  });
  const places = await world.rows('mail_places');
  for (const [index, [name, { subject, contains }]] of expected.entries()) {
    await world.read({ id: places.find(({ uid }) => uid === index + 1).mail });
    const read = flat(world.model.requests.at(-1).messages.at(-1).content);
    for (const words of [subject, ...contains]) expect(read, name).toContain(flat(words));
  }
  expect(await world.rows('flags')).toEqual([]);
});
