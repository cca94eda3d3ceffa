import { unescape as percentDecoded } from 'node:querystring';
import { Fault } from '../../../guard/fault.js';
import { isLoopback } from '../../../guard/loopback.js';

export type Server = {
  readonly host: string;
  readonly port: number;
  /** `none` is for this machine alone. */
  readonly security: 'tls' | 'starttls' | 'none';
  /** An SMTP server without one is not signed in to. */
  readonly user?: string;
};

/** A mailbox without `smtp` sends nothing. */
export type Servers = { readonly imap: Server; readonly smtp?: Server; readonly certificate?: string };

const PORTS = { imap: { tls: 993, starttls: 143, usual: 993 }, smtp: { tls: 465, starttls: 587, usual: 587 } };

/**
 * Takes `host`, `host:port` or a URL, which may hold a user and a password. The text may be a credential, so no message
 * repeats it. `name` is what the person knows the field by.
 */
export function parseServer(
  typed: string,
  protocol: 'imap' | 'smtp',
  name: string,
): { server: Server; password?: string } {
  const text = typed.trim();
  const hasScheme = text.includes('://');
  const whole = hasScheme ? text : `${protocol}://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  const [user, password] = [url?.username, url?.password].map((part) => percentDecoded(part ?? '') || undefined);
  const isPlain =
    url && /^\/?$/.test(url.pathname + url.search + url.hash) && /^(?:[\w.-]+|\[.*\])$/.test(url.hostname);
  if (!isPlain || ![`${protocol}:`, `${protocol}s:`].includes(url.protocol)) {
    throw new Fault(
      `${name} must be a server such as ${protocol}.example.com, or a URL such as ${protocol}s://user:password@${protocol}.example.com. In a password, write # as %23, / as %2F, ? as %3F and % as %25.`,
    );
  }
  const ports = PORTS[protocol];
  const saysTls = url.protocol === `${protocol}s:`;
  const port = Number(url.port) || (saysTls ? ports.tls : hasScheme ? ports.starttls : ports.usual);
  const host = url.hostname.toLowerCase().replace(/^\[|\]$/g, '');
  const security = saysTls || port === ports.tls ? 'tls' : isLoopback(host) ? 'none' : 'starttls';
  return { server: { host, port, security, user }, password };
}

export function isUsualPort({ port }: Server): boolean {
  return Object.values(PORTS).some(({ tls, starttls }) => port === tls || port === starttls);
}

/** How either library is told to secure its connection. A password never travels in the clear beyond this machine. */
export function securityOf({ security }: Server, certificate?: string) {
  return {
    secure: security === 'tls',
    upgrades: security === 'starttls' || (security === 'none' && certificate !== undefined),
    tls: certificate ? { ca: certificate } : undefined,
  };
}
