import type { ImapFlow } from 'imapflow';
import { Fault } from '../../../guard/fault.js';
import type { Access } from '../boxes/credentials.js';
import { securityOf } from '../boxes/servers.js';
import { MAX_MAIL_BYTES } from '../read/limits.js';
import { refusedLogin, unreachable } from './unreachable.js';

const CONNECT_MS = 20_000;
const SILENCE_MS = 120_000;
/** Servers and routers drop a connection that idles for much longer. */
const RENEW_IDLE_MS = 4 * 60_000;

/** A client is good for one connection. A `Fault` says why there is none. */
export async function openImap(access: Access, signal?: AbortSignal): Promise<ImapFlow> {
  const { ImapFlow } = await import('imapflow');
  const {
    servers: { imap, certificate },
    login,
  } = access;
  const { secure, upgrades, tls } = securityOf(imap, certificate);
  const client = new ImapFlow({
    host: imap.host,
    port: imap.port,
    secure,
    doSTARTTLS: secure ? undefined : upgrades,
    tls,
    auth: {
      user: imap.user ?? '',
      ...('password' in login ? { pass: login.password } : { accessToken: login.accessToken }),
    },
    logger: false,
    clientInfo: { name: 'Sayso' },
    disableAutoIdle: true,
    maxIdleTime: RENEW_IDLE_MS,
    connectionTimeout: CONNECT_MS,
    greetingTimeout: CONNECT_MS,
    socketTimeout: SILENCE_MS,
    maxLiteralSize: 2 * MAX_MAIL_BYTES,
  });
  const close = (): void => client.close();
  // Without a listener an error would end the process. The command in hand fails with it, and `close` follows.
  client.on('error', close);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', close);
  client.once('close', () => signal?.removeEventListener('abort', close));
  try {
    await client.connect();
    return client;
  } catch (error) {
    close();
    const { authenticationFailed, serverResponseCode, code } = Object(error);
    // A server that is busy, or has hung up, has not judged the password.
    const isPassing =
      /^(?:UNAVAILABLE|LIMIT|INUSE|SERVERBUG)$/.test(serverResponseCode) || /connection|ECONN|ETIME|EPIPE/i.test(code);
    throw authenticationFailed && !isPassing ? refusedLogin(access, imap) : unreachable(error, imap);
  }
}

/** imapflow answers a refused command with `false`, which must never be read as "no mail". */
export function answered<Answer>(answer: Answer | false | undefined, sentence: string): Answer {
  if (answer === false || answer === undefined) throw new Fault(sentence);
  return answer;
}

export function isGmail(client: ImapFlow): boolean {
  return client.capabilities.has('X-GM-EXT-1');
}
