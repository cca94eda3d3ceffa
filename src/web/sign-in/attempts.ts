import { getConnInfo } from '@hono/node-server/conninfo';
import { HTTPException } from 'hono/http-exception';
import type { Visit } from '../site.js';

const MAX_TRIES = 20;
const WINDOW_MS = 60_000;
const LOOPBACK = /^(?:::1|(?:::ffff:)?127\..*)$/;

/** Counts each address's tries at signing in, a minute at a time. */
export class Attempts {
  readonly #tries = new Map<string, number>();
  #since = 0;

  /** Throws when this visitor has had their share. */
  count(visit: Visit): void {
    const now = visit.var.core.clock();
    if (now - this.#since >= WINDOW_MS) {
      this.#tries.clear();
      this.#since = now;
    }
    const who = addressOf(visit);
    const tries = (this.#tries.get(who) ?? 0) + 1;
    this.#tries.set(who, tries);
    if (tries <= MAX_TRIES) return;
    visit.header('retry-after', String(WINDOW_MS / 1_000));
    throw new HTTPException(429, {
      message: 'There have been too many tries from your address. Wait a minute, and try again.',
    });
  }
}

/** Behind a TLS proxy on this machine everybody has its address, so there the one that it added last is believed. */
function addressOf(visit: Visit): string {
  const peer = getConnInfo(visit).remote.address ?? '';
  const isProxied = LOOPBACK.test(peer) && visit.var.core.pageUrl.startsWith('https:');
  return (isProxied && visit.req.header('x-forwarded-for')?.split(',').at(-1)?.trim()) || peer;
}
