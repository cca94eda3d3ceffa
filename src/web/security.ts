import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { Core } from '../bot/core.js';
import type { Env } from './site.js';

const MAX_BODY = 512 * 1_024;
const SELF = ["'self'"];
const NONE = ["'none'"];

export const securityHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    formAction: SELF,
    baseUri: NONE,
    frameAncestors: NONE,
  },
  // With no referrer at all, browsers would also blank the Origin of our own forms.
  referrerPolicy: 'same-origin',
  xFrameOptions: 'DENY',
  // That is for whoever ends TLS to decide, since it binds every service on the host.
  strictTransportSecurity: false,
});

/** A stranger's site can point its own name at this machine. It cannot make a browser send our name, or a bare address. */
export const ownHostOnly: MiddlewareHandler<{ Variables: { core: Core } }> = async (visit, next) => {
  const { hostname } = new URL(visit.req.url);
  const isOurs =
    hostname === new URL(visit.var.core.pageUrl).hostname ||
    hostname === 'localhost' ||
    isIP(hostname.replace(/^\[|\]$/g, '')) > 0;
  if (!isOurs) return visit.text('Sayso does not answer to this name. An admin can set SAYSO_URL to it.', 421);
  visit.header('cache-control', 'no-store');
  return next();
};

/** Another site can make a browser post a form here, but not with our origin. A missing header is no pass. */
export const ownPagesOnly: MiddlewareHandler<Env> = async (visit, next) => {
  const { method, url } = visit.req;
  const { origin: site, protocol } = new URL(visit.var.core.pageUrl);
  const origins = protocol === 'https:' ? [site] : [site, new URL(url).origin];
  const origin = visit.req.header('origin');
  if (method === 'GET' || method === 'HEAD' || (origin && origins.includes(origin))) return next();
  throw new HTTPException(403, {
    message: "That form did not come from one of Sayso's own pages. Behind a proxy, an admin must set SAYSO_URL.",
  });
};

const limitBody = bodyLimit({
  maxSize: MAX_BODY,
  onError(visit) {
    // The rest of the body is never read, so the connection cannot carry another request.
    visit.header('connection', 'close');
    throw new HTTPException(413, { message: `That is over ${MAX_BODY / 1_024} kB. Send less at a time.` });
  },
});

export const smallBodiesOnly: MiddlewareHandler = (visit, next) => {
  const { url, method, headers, signal } = visit.req.raw;
  // Hono copies a request of unknown length, which it cannot do with the Node adapter's stand-in for one.
  if (method !== 'GET' && method !== 'HEAD' && !headers.has('content-length'))
    visit.req.raw = new Request(url, { method, headers, signal, body: visit.req.raw.body, duplex: 'half' });
  return limitBody(visit, next);
};
