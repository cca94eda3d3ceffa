import { randomUUID } from 'node:crypto';
import { connect, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { ImapFlow } from 'imapflow';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { DOVECOT, listen, startDovecot, startInProcess } from './imap-servers.js';

export const PASSWORD = 'quince-Lantern-7741';

/** A mail as a program would send it. A header set to undefined is left out. */
export function letter(text, headers = {}) {
  const all = {
    From: 'Dana Diaz <dana@partner.example>',
    To: 'alice@acme.example',
    Subject: 'Kiln',
    Date: new Date().toUTCString(),
    'Message-ID': `<${randomUUID()}@partner.example>`,
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, value]) => [value ?? []].flat().map((one) => `${name}: ${one}`));
  const part = text.startsWith('Content-Type:') ? text : `Content-Type: text/plain; charset=utf-8\n\n${text}`;
  return `${lines.join('\n')}\nMIME-Version: 1.0\n${part}\n`.replaceAll('\n', '\r\n');
}

/**
 * One mailbox on loopback: Dovecot, or an IMAP server in this process where there is none, and an SMTP sink. Sayso reaches
 * IMAP through a relay, where a test can watch it and break it.
 */
export class MailServer {
  /** What the sink has taken, parsed, with its envelope's `recipients`. */
  sent = [];
  commands = [];
  logins = 0;
  /** Given a command, it may give the line with which the relay answers in the server's place, or 'drop'. */
  intercept = () => undefined;
  rewrite = undefined;
  /** Each may throw an error with a `responseCode`. */
  smtp = { auth: () => undefined, recipient: () => undefined, data: () => undefined };
  #lines = new Set();

  async start({ address = 'alice@acme.example', inProcess = !DOVECOT && !process.env.CI, ...options } = {}) {
    this.address = address;
    this.imap = await (inProcess ? startInProcess : startDovecot)({ user: address, password: PASSWORD, ...options });
    this.relay = createServer((socket) => this.#carry(socket));
    const attempt = (work, done) =>
      Promise.resolve()
        .then(work)
        .then((result) => done(null, result), done);
    this.sink = new SMTPServer({
      authMethods: ['PLAIN', 'LOGIN', 'XOAUTH2'],
      allowInsecureAuth: true,
      disableReverseLookup: true,
      closeTimeout: 10,
      ...(options.tls ?? { disabledCommands: ['STARTTLS'] }),
      onAuth: (auth, session, done) =>
        attempt(() => {
          this.smtp.auth(auth, session);
          const isRight = auth.accessToken
            ? auth.accessToken === this.imap.account.xoauth2.accessToken
            : auth.password === PASSWORD;
          if (!isRight) throw new Error('Invalid login');
          return { user: auth.username };
        }, done),
      onRcptTo: ({ address }, _, done) => attempt(() => this.smtp.recipient(address), done),
      onData: (stream, { envelope }, done) =>
        attempt(async () => {
          const raw = await buffer(stream);
          const mail = {
            ...(await simpleParser(raw)),
            raw: String(raw),
            recipients: envelope.rcptTo.map(({ address }) => address),
          };
          this.sent.push(mail);
          await this.smtp.data(mail);
        }, done),
    });
    this.sink.on('error', () => undefined);
    this.servers = {
      imap: `127.0.0.1:${await listen(this.relay)}`,
      smtp: `127.0.0.1:${await listen(this.sink.server)}`,
    };
    const login = `${encodeURIComponent(address)}:${PASSWORD}`;
    this.env = {
      SAYSO_IMAP_URL: `imap://${login}@${this.servers.imap}`,
      SAYSO_SMTP_URL: `smtp://${login}@${this.servers.smtp}`,
      SAYSO_MAILBOX_OWNER: address,
    };
    this.form = { address, provider: 'other', password: PASSWORD, ...this.servers };
    const auth = { user: address, pass: PASSWORD, loginMethod: 'LOGIN' };
    this.client = new ImapFlow({
      host: '127.0.0.1',
      port: this.imap.port,
      secure: false,
      doSTARTTLS: false,
      auth,
      logger: false,
      disableAutoIdle: true,
    });
    await this.client.on('error', () => undefined).connect();
    return this;
  }

  async close() {
    this.client.close();
    this.drop();
    this.relay.close();
    this.sink.close();
    await this.imap.stop();
  }

  #carry(socket) {
    const line = { socket, server: connect(this.imap.port, '127.0.0.1'), isSilent: false };
    this.#lines.add(line);
    this.logins++;
    for (const end of [socket, line.server]) {
      end.setNoDelay(true);
      end.on('error', () => undefined).on('close', () => this.#cut(line));
    }
    line.server.on(
      'data',
      (data) => line.isSilent || socket.write(this.rewrite ? this.rewrite(data.toString('latin1')) : data, 'latin1'),
    );
    socket.on('data', (data) => {
      const [, tag, command] = /^(\w+) (.*)/.exec(data.toString('latin1', 0, 2_000)) ?? [];
      if (command) this.commands.push(command);
      const answer = command && this.intercept(command);
      if (answer === 'drop') this.#cut(line);
      else if (answer) socket.write(`${tag} ${answer}\r\n`);
      else if (!line.isSilent) line.server.write(data);
    });
  }

  #cut(line) {
    line.socket.destroy();
    line.server.destroy();
    this.#lines.delete(line);
  }

  get connections() {
    return this.#lines.size;
  }

  drop() {
    for (const line of this.#lines) this.#cut(line);
  }

  /** The open connections stay open, and carry nothing any more. */
  silence() {
    for (const line of this.#lines) line.isSilent = true;
  }

  async put(raw, folder = 'INBOX', { flags = [], at } = {}) {
    return (await this.client.append(folder, raw, flags, at)).uid;
  }

  async uids(folder) {
    await this.client.mailboxOpen(folder);
    return this.client.search({ all: true }, { uid: true });
  }

  /** The mails of a folder, parsed, each with its flags. */
  async mails(folder) {
    if ((await this.uids(folder)).length === 0) return [];
    const all = await this.client.fetchAll('1:*', { source: true, flags: true, uid: true });
    return Promise.all(
      all.map(async ({ source, flags, uid }) => ({
        ...(await simpleParser(source)),
        raw: String(source),
        flags: [...flags],
        uid,
      })),
    );
  }

  async move(uid, from, to) {
    await this.client.mailboxOpen(from);
    await this.client.messageMove([uid], to, { uid: true });
  }
}
