import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import hoodiecrow from 'hoodiecrow-imap';

const PATH = process.env.SAYSO_TEST_DOVECOT ?? '/usr/sbin/dovecot';
/** Undefined on a machine without it. */
export const DOVECOT = existsSync(PATH) ? PATH : undefined;

const FOLDERS = { Drafts: 'Drafts', Sent: 'Sent', Archive: 'Archive', Junk: 'Junk', Trash: 'Trash' };
const NOBODY = 65_534;

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** A Dovecot 2.3 of its own, which knows any user by this password. With `tls`, it offers STARTTLS. */
export async function startDovecot({ password, folders = FOLDERS, tls }) {
  if (!DOVECOT) throw new Error('No Dovecot was found. Install dovecot-imapd, or set SAYSO_TEST_DOVECOT to its path.');
  // Its sockets' paths must be short, and open to its unprivileged processes.
  const root = mkdtempSync('/tmp/dovecot-');
  const { uid, gid, username } = userInfo();
  chmodSync(root, 0o755);
  mkdirSync(`${root}/mail`);
  if (uid === 0) chownSync(`${root}/mail`, NOBODY, NOBODY);
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const asUser = [
    `default_internal_user = ${username}\ndefault_login_user = ${username}\ndefault_internal_group = ${gid}`,
    ...['anvil', 'imap-login'].map((service) => `service ${service} {\nchroot =\n}`),
  ];
  const lines = [
    `base_dir = ${root}/run\nstate_dir = ${root}/state\nlog_path = ${root}/log`,
    'protocols = imap\nlisten = 127.0.0.1\ndisable_plaintext_auth = no\nauth_failure_delay = 0\nfirst_valid_uid = 1',
    'mail_location = maildir:~/Maildir\nmail_fsync = never\nmail_max_userip_connections = 100',
    tls ? `ssl = yes\nssl_cert = <${tls.certFile}\nssl_key = <${tls.keyFile}` : 'ssl = no',
    ...(uid === 0 ? [] : asUser),
    `passdb {\ndriver = static\nargs = password=${password} nodelay=y\n}`,
    `userdb {\ndriver = static\nargs = uid=${uid || NOBODY} gid=${uid ? gid : NOBODY} home=${root}/mail\n}`,
    'service anvil {\nunix_listener anvil-auth-penalty {\nmode = 0\n}\n}',
    `service imap-login {\ninet_listener imap {\nport = ${port}\n}\ninet_listener imaps {\nport = 0\n}\n}`,
    'namespace inbox {\ninbox = yes\nseparator = /',
    ...Object.entries(folders).map(([use, name]) => `mailbox "${name}" {\nauto = subscribe\nspecial_use = \\${use}\n}`),
    '}\n',
  ];
  writeFileSync(`${root}/conf`, lines.join('\n'));
  const child = spawn(DOVECOT, ['-F', '-c', `${root}/conf`], {
    stdio: ['ignore', 'ignore', 'inherit'],
    detached: true,
  });
  const exited = once(child, 'exit');
  for (;;) {
    if (child.exitCode !== null) throw new Error('Dovecot did not start');
    const socket = connect(port, '127.0.0.1');
    if (
      await once(socket, 'connect').then(
        () => socket.destroy(),
        () => false,
      )
    )
      break;
    await sleep(10);
  }
  return {
    port,
    maildir: `${root}/mail/Maildir`,
    async stop() {
      // Its whole group, since by itself it takes a second to stop.
      process.kill(-child.pid, 'SIGKILL');
      await exited;
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export async function startInProcess({ user, password, folders = FOLDERS, plugins = [], without = [] }) {
  const account = { password, xoauth2: { accessToken: 'none yet', sessionTimeout: 3_600_000 } };
  const special = Object.entries(folders).map(([use, name]) => [name, { 'special-use': `\\${use}` }]);
  const server = hoodiecrow({
    plugins: [
      'ID',
      'SASL-IR',
      'NAMESPACE',
      'IDLE',
      'LITERALPLUS',
      'UNSELECT',
      'SPECIAL-USE',
      'UIDPLUS',
      'MOVE',
      ...plugins,
    ].filter((name) => !without.includes(name)),
    users: { [user]: account },
    storage: { INBOX: {}, '': { separator: '/', folders: Object.fromEntries(special) } },
  });
  const port = await listen(server.server);
  return { port, server, account: server.users[user], stop: () => void server.close() };
}
