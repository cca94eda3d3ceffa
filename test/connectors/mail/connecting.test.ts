import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../../src/cli/settings.js';
import { lookAlikeOf } from '../../../src/connectors/mail/write/look-alike.js';
import { makeCertificate } from '../../support/certificate.js';
import { runSayso } from '../../support/command.js';
import { ALICE, BOB, CAROL } from '../../support/company.js';
import { freshDatabase } from '../../support/database.js';
import { DOVECOT, listen } from '../../support/imap-servers.js';
import { PASSWORD } from '../../support/mail-server.js';
import { addMailWays, startMailServer, startMailWorld, until } from '../../support/mail-world.js';
import { ALL, call, say } from '../../support/model-server.js';
import { wordsOf } from '../../support/slack-limits.js';
import { Visitor } from '../../support/visitor.js';
import { HOUR, startWorld } from '../../support/world.js';

const ADMIN = { SAYSO_ADMIN: 'alice@acme.example', SAYSO_MAIL_POLL_SECONDS: '1' };
const flagsOf = ({ servers }) => ['--imap', servers.imap, '--smtp', servers.smtp];
const toldOf = (world, user) =>
  world.slack.posts
    .filter(({ channel }) => channel === `D${user}`)
    .map(wordsOf)
    .join('\n');

async function start(server, env) {
  const box = await startMailServer(server);
  const world = await startWorld({ env: { ...ADMIN, ...env } });
  addMailWays(world, box);
  return { world, box };
}

test('the page connects a mailbox only once it works, and its password is sealed with a key outside the database', async () => {
  const { world, box } = await start();
  const alice = await Visitor.as(world, ALICE);
  const wrong = await alice.post('/mail/connect', { ...box.form, password: 'not-the-one' });
  expect([wrong.status, await world.rows('mailboxes')]).toEqual([422, []]);
  expect(wrong.text).toContain('did not accept the user name and password');
  expect(wrong.html).toContain(`value="${box.servers.imap}"`);
  expect(wrong.html).not.toContain('not-the-one');

  expect((await alice.post('/mail/connect', box.form)).text).toContain('alice@acme.example is connected');
  await world.restart();
  await world.receive('Psst');
  expect(await world.stored()).toContain('Psst');
  expect(JSON.stringify([await world.stored(), world.logs, world.model.requests])).not.toContain(PASSWORD);
  const key = join(world.env.SAYSO_HOME, 'vault.key');
  expect(statSync(key).mode & 0o777).toBe(0o600);

  rmSync(key);
  await world.restart();
  await until(() => expect(toldOf(world, ALICE)).toContain('vault.key or SAYSO_VAULT_KEY is missing'));
  await alice.post('/mail/connect', box.form);
  await world.receive('Back again');
  expect(await world.rows('mails')).toHaveLength(2);
});

test('a shared mailbox is read by its named readers, by no other admin, and not after they are taken off', async () => {
  const { world, box } = await start({ address: 'support@acme.example' });
  world.slack.users.get(CAROL).is_admin = true;
  await world.restart();
  const [alice, bob, carol] = [
    await Visitor.as(world, ALICE),
    await Visitor.as(world, BOB),
    await Visitor.as(world, CAROL),
  ];
  const shared = { ...box.form, kind: 'shared', readers: 'Bob@acme.example' };
  expect((await bob.post('/mail/connect', shared)).text).toContain('Only an admin');
  expect((await alice.post('/mail/connect', { ...shared, readers: 'gus@acme.example' })).text).toContain(
    'No member has the address',
  );
  await alice.post('/mail/connect', shared);
  await world.caughtUp();
  // Being in Cc does not open the mailbox's copy.
  const mail = await world.receive('The zebra is broken', { Cc: 'carol@acme.example' });
  const path = `/mail/boxes/${mail.mailbox}`;
  const [{ seq }] = await world.rows('quotes');
  const sees = async (visitor, user) => {
    const pages = await Promise.all(
      ['/mail?show=information', `/mail/${mail.id}`, `/memory/q_${seq}`].map((page) => visitor.get(page)),
    );
    const turn = await world.dm(
      user,
      `${call('mail_read', { id: mail.id })} ${call('memory_search', { query: 'broken' })} ${say(ALL)}`,
    );
    return [...pages.map(({ text }) => text), turn.words].map((text) => /zebra|Kiln/.test(text));
  };
  expect(await sees(bob, BOB)).toEqual([true, true, true, true]);
  await carol.post(path, { readers: 'carol@acme.example' });
  expect(await sees(carol, CAROL)).toEqual([false, false, false, false]);
  await alice.post(path, { readers: '' });
  expect(await sees(bob, BOB)).toEqual([false, false, false, false]);

  await bob.post(`${path}/disconnect`);
  expect(await world.rows('mailboxes')).toHaveLength(1);
  await carol.post(`${path}/disconnect`);
  await until(() => expect(box.connections).toBeLessThan(2));
  for (const table of ['mailboxes', 'mails', 'mail_places', 'quotes']) expect(await world.rows(table)).toEqual([]);
  expect(await box.uids('INBOX')).toEqual([1]);
});

test("what a shared mailbox's readers may not see is not left in its Sent or Drafts unasked", async () => {
  const { world } = await startMailWorld();
  const support = await startMailServer({ address: 'support@acme.example' });
  await (await Visitor.as(world, ALICE)).post('/mail/connect', {
    ...support.form,
    kind: 'shared',
    readers: 'bob@acme.example',
  });
  await until(() => expect(toldOf(world, BOB)).toContain('has made you a reader of support@acme.example'));
  const { id } = await world.receive('The price is 48 million', { Subject: 'Merger' });
  const write = (tool, more) =>
    world.dm(
      ALICE,
      call(tool, { to: ['dana@partner.example'], from: support.address, subject: 'Hi', body: 'Hi', ...more }),
    );
  await world.click(ALICE, (await write('mail_send')).card, 'Always allow');
  for (const tool of ['mail_send', 'mail_draft'])
    expect(wordsOf((await write(tool, { forward: id, body: '' })).card)).toMatch(
      /for Bob Baker to read.*could not otherwise see: .*“Merger”/s,
    );
  expect([support.sent.length, await support.uids('Drafts')]).toEqual([1, []]);
  // The grant is for that mailbox alone.
  expect((await write('mail_send', { from: 'alice@acme.example' })).card).toBeDefined();
  world.shift += 7 * HOUR;
  const replies = [
    {
      calls: [
        [
          'mail_draft',
          JSON.stringify({ to: ['dana@partner.example'], from: support.address, subject: 'Hi', body: 'Hi' }),
        ],
      ],
    },
  ];
  world.model.reply = () => replies.shift() ?? { text: 'Done.' };
  await world.dm(ALICE, 'Go on');
  expect(await support.uids('Drafts')).toHaveLength(1);
});

test("a member's password is taken out of nobody's text, and one from the settings is", async () => {
  const { world, box } = await startMailWorld();
  box.sink.options.disabledCommands.push('AUTH');
  const bob = await Visitor.as(world, BOB);
  const form = { ...box.form, smtp: `smtp://x:Thursday@${box.servers.smtp}`, user: box.address };
  expect((await bob.post('/mail/connect', form)).text).toContain('only with your own address on record');
  expect((await bob.post('/mail/connect', { ...form, address: 'bob@acme.example' })).text).toContain('is connected');
  expect((await world.dm(ALICE, say(`Thursday ${PASSWORD}`))).words).toContain('Thursday [configured secret removed]');
});

test("an admin's forgetting of a person does not reach into a mailbox that is connected later", async () => {
  const { world, box } = await startMailWorld();
  await world.receive('Hello');
  await world.command(['memory', 'forget', '--person', 'dana@partner.example', '--yes']);
  await (await Visitor.as(world, BOB)).post('/mail/connect', box.form);
  await until(async () =>
    expect((await world.dm(BOB, `${call('mail_search', { query: '' })} ${say(ALL)}`)).words).toContain('Subject: Kiln'),
  );
});

test('App Home connects a mailbox, and a member cannot point Sayso at a port of their choice', async () => {
  const { world, box } = await start({ address: 'bob@acme.example' });
  const submit = async (user, fields) => {
    await world.slack.event({ type: 'app_home_opened', user, tab: 'home', channel: `D${user}` });
    await until(() => expect(world.slack.homes.has(user)).toBe(true));
    await world.click(user, world.slack.homes.get(user), 'Connect a mailbox');
    const view = world.slack.views.at(-1);
    const values = Object.fromEntries(
      view.blocks
        .filter(({ type }) => type === 'input')
        .map(({ block_id: id, element }) => [
          id,
          {
            [element.action_id]: element.options
              ? { selected_option: { value: fields[id] } }
              : { value: fields[id] ?? null },
          },
        ]),
    );
    return world.slack.envelope('interactive', {
      type: 'view_submission',
      user: { id: user },
      team: { id: 'T1' },
      view: { ...view, state: { values } },
    });
  };
  expect(await submit(BOB, box.form)).toMatchObject({
    errors: { address: expect.stringContaining("Sayso's own machine") },
  });
  expect(box.logins).toBe(0);
  await submit(ALICE, { ...box.form });
  await until(async () => expect(await world.rows('mailboxes')).toHaveLength(1));
  await submit(BOB, box.form);
  await until(() => expect(wordsOf(world.slack.homes.get(BOB))).toContain('bob@acme.example is connected'));
});

test('the commands connect, list, change and remove a mailbox, with no Slack', async () => {
  const box = await startMailServer();
  const { env, home, drop } = await freshDatabase();
  onTestFinished(drop);
  const sayso = (args, input) => runSayso(args, env, { input });
  const add = ['mailbox', 'add', 'Alice@Acme.example', ...flagsOf(box)];
  expect(await sayso(add)).toMatchObject({ code: 1, stderr: expect.stringContaining('Give the password') });
  expect(await sayso(add, `\uFEFF${PASSWORD}\r\n`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('is connected'),
  });
  writeFileSync(join(home, 'signature.txt'), '\uFEFFAlice\r\nAcme\r\n');
  expect(
    (await sayso(['mailbox', 'set', box.address, '--signature', join(home, 'signature.txt'), '--exclude', 'Archive']))
      .code,
  ).toBe(0);
  expect((await sayso(['mailbox', 'set', box.address, '--assistant', 'ceo@acme.example'])).stderr).toContain(
    'such as alice+sayso@acme.example',
  );
  // A new password needs nothing else.
  expect((await sayso(['mailbox', 'add', box.address], PASSWORD)).code).toBe(0);
  expect((await sayso(['mailbox', 'list'])).stdout).toContain('✓ alice@acme.example');
  expect((await sayso(['doctor'])).stdout).toContain('IMAP and SMTP accept it');
  expect((await sayso(['login', box.address])).code).toBe(0);
  await sayso(['mailbox', 'remove', box.address]);
  expect((await sayso(['mailbox', 'list'])).stdout).toContain('No mailbox is connected');
});

test('setup keeps the mailbox of the environment, with its password in the vault', async () => {
  const box = await startMailServer();
  const { env, home, drop } = await freshDatabase();
  onTestFinished(drop);
  expect((await runSayso(['setup', '--yes'], { ...env, ...box.env })).stdout).toContain('IMAP and SMTP accept it');
  expect(existsSync(join(home, 'settings.env'))).toBe(false);
  expect((await runSayso(['doctor'], env)).stdout).toContain('IMAP and SMTP accept it');
});

test.each([
  [{ SAYSO_IMAP_URL: 'imaps://alice:pass#word99@imap.acme.example' }, 'write # as %23'],
  [{ SAYSO_IMAP_URL: 'imaps://alice:993/word99@imap.acme.example' }, 'write # as %23'],
  [{ SAYSO_IMAP_URL: 'https://alice:word99@imap.acme.example' }, 'SAYSO_IMAP_URL must be a server'],
  [{ SAYSO_IMAP_URL: 'imaps://imap.acme.example' }, 'must hold a user and a password'],
  [
    { SAYSO_IMAP_URL: 'imaps://alice:word99@imap.acme.example', SAYSO_MAILBOX_OWNER: '' },
    'SAYSO_MAILBOX_OWNER is missing',
  ],
  [{ SAYSO_SMTP_URL: 'smtps://alice:word99@smtp.acme.example' }, 'SAYSO_IMAP_URL is missing'],
])('a bad setting is named with its fix, and never repeated: %j', (values, sentence) => {
  const read = () =>
    readSettings({ home: '/nowhere', values: { SAYSO_MAILBOX_OWNER: 'alice@acme.example', ...values } });
  expect(read).toThrow(sentence);
  expect(read).not.toThrow('word99');
});

test('TLS is required beyond this machine, and a password is taken as people type it', () => {
  const { mailbox } = readSettings({
    home: '/nowhere',
    values: {
      SAYSO_IMAP_URL: 'imap://alice@acme.example:p@ss%23 100%@IMAP.acme.example',
      SAYSO_SMTP_URL: 'smtp://smtp.acme.example:465',
      SAYSO_MAILBOX_OWNER: 'alice@acme.example',
    },
  }).mail;
  expect(mailbox).toMatchObject({
    servers: {
      imap: { host: 'imap.acme.example', port: 143, security: 'starttls', user: 'alice@acme.example' },
      smtp: { security: 'tls' },
    },
    secret: { password: 'p@ss# 100%' },
  });
});

test.skipIf(!DOVECOT && !process.env.CI)(
  'with a certificate, a server must show that one, and gets no password in the clear',
  async () => {
    const { env, home, drop } = await freshDatabase();
    onTestFinished(drop);
    const [own, other] = ['own', 'other'].map((name) => makeCertificate(home, name, 'IP:127.0.0.1'));
    const [secure, bare] = [await startMailServer({ tls: own }), await startMailServer()];
    const add = (box, { certFile }) =>
      runSayso(
        ['mailbox', 'add', box.address, '--provider', 'proton', ...flagsOf(box), '--certificate', certFile],
        env,
        { input: PASSWORD },
      );
    const sessions = [];
    secure.smtp.auth = (_, session) => sessions.push(session.secure);
    expect((await add(secure, other)).stderr).toContain('The certificate of');
    expect((await add(bare, own)).stderr).toContain('no password was sent');
    expect((await add(secure, own)).code).toBe(0);
    expect(sessions).toEqual([true]);
    expect([...secure.commands, ...bare.commands].filter((command) => /^(?:LOGIN|AUTHENTICATE)/.test(command))).toEqual(
      [],
    );
  },
);

describe('OAuth', () => {
  /** A sign-in service whose refresh tokens are good for one use, and whose newest access token alone opens the mailbox. */
  async function startOAuthWorld() {
    const service = { count: 0, isSignedIn: false, isRevoked: false };
    const http = createServer(async (request, response) => {
      const fields = Object.fromEntries(new URLSearchParams(await readAll(request)));
      const answer = (status, body) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      if (fields.client_id !== 'app') return answer(401, { error: 'invalid_client' });
      if (request.url === '/common/oauth2/v2.0/devicecode')
        return answer(200, {
          device_code: 'device',
          user_code: 'BQ7XK2MZP',
          verification_uri: 'https://login.example/device',
          expires_in: 60,
          interval: 1,
        });
      if (fields.device_code && !service.isSignedIn) return answer(400, { error: 'authorization_pending' });
      if (!fields.device_code && (service.isRevoked || fields.refresh_token !== `refresh-${service.count}`))
        return answer(400, { error: 'invalid_grant' });
      box.imap.account.xoauth2.accessToken = `access-${++service.count}`;
      answer(200, {
        access_token: `access-${service.count}`,
        refresh_token: `refresh-${service.count}`,
        expires_in: 3_600,
      });
    });
    const url = `http://127.0.0.1:${await listen(http)}`;
    onTestFinished(() => void http.close());
    const { world, box } = await start(
      { inProcess: true, plugins: ['XOAUTH2'] },
      { SAYSO_MICROSOFT_CLIENT_ID: 'app', SAYSO_MICROSOFT_URL: url },
    );
    return { world, box, service, url };
  }

  test("Microsoft's code connects a mailbox, its tokens are renewed, and an expired sign-in tells the owner once", async () => {
    const { world, box, service } = await startOAuthWorld();
    const added = world.command(['mailbox', 'add', box.address, '--provider', 'microsoft', ...flagsOf(box)]);
    setTimeout(() => Object.assign(service, { isSignedIn: true }), 2_500);
    expect((await added).stdout).toMatch(
      /Open https:\/\/login.example\/device and enter the code BQ7XK2MZP.*is connected/s,
    );
    await world.caughtUp();

    world.shift += 2 * HOUR;
    const before = service.count;
    await world.click(
      ALICE,
      (await world.dm(ALICE, call('mail_send', { to: ['dana@partner.example'], subject: 'Hi', body: 'Hi' }))).card,
      'Approve',
    );
    expect([box.sent.length, service.count]).toEqual([1, before + 1]);
    expect(await world.stored()).not.toMatch(/refresh-\d|access-\d/);

    box.imap.account.xoauth2.accessToken = 'withdrawn';
    box.drop();
    await world.receive('A withdrawn token is replaced');
    Object.assign(service, { isRevoked: true });
    await world.restart();
    await until(() =>
      expect(toldOf(world, ALICE)).toMatch(
        /cannot read alice@acme.example. The sign-in has expired or was withdrawn \(invalid_grant\). Connect it again/,
      ),
    );
  });

  test('any provider takes a refresh token', async () => {
    const { world, box, url } = await startOAuthWorld();
    const add = (given) =>
      world.command(['mailbox', 'add', box.address, '--oauth', ...flagsOf(box)], JSON.stringify(given));
    expect((await add({ client_id: 'app', refresh_token: 'refresh-0' })).stderr).toContain('token_uri');
    expect((await add({ client_id: 'app', refresh_token: 'refresh-0', token_uri: `${url}/token` })).code).toBe(0);
    await world.caughtUp();
    expect(await world.receive('Hello')).toMatchObject({ subject: 'Kiln' });
  });
});

test.each([
  ['acrne.example', 'acme.example'],
  ['аcme.example', 'acme.example'],
  ['ácme.example', 'acme.example'],
  ['acme.co', 'acme.example'],
  ['acme-billing.example', 'acme.example'],
  ['acme.example.evil.org', 'acme.example'],
  ['northwimd.co.uk', 'northwind.co.uk'],
  ['nortwhind.co.uk', 'northwind.co.uk'],
  ['north-wind.co.uk', 'northwind.co.uk'],
  ['mail.acme.example', undefined],
  ['acne.example', undefined],
  ['southwind.co.uk', undefined],
  ['почта.example', undefined],
])('%s looks like %s', (domain, twin) => {
  expect(lookAlikeOf(domain, new Set(['acme.example', 'northwind.co.uk']))).toBe(twin);
});
