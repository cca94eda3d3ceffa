import { Readable } from 'node:stream';
import type SMTPConnection from 'nodemailer/lib/smtp-connection';
import { Fault } from '../../../guard/fault.js';
import { wireAddress } from '../address.js';
import type { Access } from '../boxes/credentials.js';
import { NeedsOwner } from '../boxes/mailbox.js';
import { securityOf } from '../boxes/servers.js';
import { refusedLogin, unreachable } from './unreachable.js';

const CONNECT_MS = 20_000;
const SILENCE_MS = 90_000;

export type Envelope = { readonly from: string; readonly to: readonly string[] };

/** The server will never take this mail. */
export class Rejection extends Fault {}

export const NO_SMTP = 'This mailbox has no SMTP server, so it cannot send. Connect it again with one.';

/** Says whether the server checked who we are. */
export async function proveSmtp(access: Access): Promise<boolean> {
  const connection = await openSmtp(access);
  connection.quit();
  return connection.authenticated;
}

/**
 * Gives the recipients that the server refused, of a mail that went to the others. After a `Fault` nothing was sent.
 * After any other error it may have been, so it must not be sent again. `begin` is awaited when the server asks for the text,
 * which keeps the time of that doubt short.
 */
export async function sendRaw(
  access: Access,
  { from, to }: Envelope,
  raw: Buffer,
  begin?: () => Promise<void>,
): Promise<string[]> {
  const connection = await openSmtp(access);
  let hasBegun = false;
  const text = async function* (): AsyncGenerator<Buffer> {
    await begin?.();
    hasBegun = true;
    yield raw;
  };
  try {
    const envelope = { from: wireAddress(from), to: to.map(wireAddress), size: raw.length };
    return await step<string[]>(connection, (done) =>
      connection.send(envelope, Readable.from(text()), (error, info) => done(error, info?.rejected)),
    );
  } catch (error) {
    const { responseCode: status, code, command } = Object(error);
    if (!status && code !== 'EMESSAGE' && code !== 'EENVELOPE') {
      connection.close();
      throw hasBegun ? error : new Fault('The send broke off before the mail went out. Try again.', { cause: error });
    }
    if (status === 530) throw new NeedsOwner('The SMTP server wants a user name and a password before it sends.');
    const what =
      command === 'RCPT TO'
        ? 'the recipients'
        : command === 'MAIL FROM' && status && status !== 552
          ? 'the sender'
          : 'the mail';
    const why = !status || status === 552 ? 'It may be too large.' : status < 500 ? 'Try again later.' : '';
    const sentence = `The mail server refused ${what}${status ? ` (${status})` : ''}. ${why}`.trim();
    throw new (status < 500 ? Fault : Rejection)(sentence, { cause: error });
  } finally {
    connection.quit();
  }
}

async function openSmtp(access: Access): Promise<SMTPConnection> {
  const {
    servers: { smtp, certificate },
    login,
  } = access;
  if (!smtp) throw new Fault(NO_SMTP);
  const [{ default: Connection }, { default: XOAuth2 }] = await Promise.all([
    import('nodemailer/lib/smtp-connection'),
    import('nodemailer/lib/xoauth2'),
  ]);
  const { host, port, user } = smtp;
  const { secure, upgrades, tls } = securityOf(smtp, certificate);
  const timeouts = { connectionTimeout: CONNECT_MS, greetingTimeout: CONNECT_MS, socketTimeout: SILENCE_MS };
  const connection = new Connection({
    host,
    port,
    secure,
    requireTLS: upgrades,
    ignoreTLS: !upgrades,
    tls,
    ...timeouts,
  });
  // Between steps nobody waits for an error, and one without a listener would end the process.
  connection.on('error', () => undefined);
  try {
    await step(connection, (done) => connection.connect(done));
    if (user && connection.allowsAuth) {
      const auth =
        'password' in login
          ? { user, pass: login.smtpPassword ?? login.password }
          : { user, oauth2: new XOAuth2({ user, accessToken: login.accessToken }) };
      await step(connection, (done) => connection.login(auth, done));
    }
    return connection;
  } catch (error) {
    connection.close();
    const { code, responseCode } = Object(error);
    const isRefused = (code === 'EAUTH' || code === 'EOAUTH2') && !(responseCode < 500);
    throw isRefused ? refusedLogin(access, smtp) : unreachable(error, smtp);
  }
}

/** nodemailer reports a refusal to the callback, and a broken connection as an event. */
function step<Result>(
  connection: SMTPConnection,
  begin: (done: (error?: Error | null, result?: Result) => void) => void,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    connection.once('error', reject);
    // A failure ends the connection first, and its own error says more.
    connection.once('end', () => setImmediate(reject, new Error('The SMTP server hung up')));
    begin((error, result) => (error ? reject(error) : resolve(result as Result)));
  });
}
