import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Core } from '../bot/core.js';
import type { Clock } from '../store/clock.js';

const WINDOW_MS = 60_000;
const MAX_TRIES = 20;
const LOOPBACK = /^(?:::1|(?:::ffff:)?127\..*)$/;

/** Counts requests, a minute at a time. */
export class RateLimit {
  readonly #counts = new Map<string, number>();
  #since = 0;

  constructor(
    private readonly clock: Clock,
    private readonly most: number,
    private readonly sentence: string,
  ) {}

  /** Throws when `who` has had their share. */
  count(visit: Context, who: string): void {
    const now = this.clock();
    if (now - this.#since >= WINDOW_MS) {
      this.#counts.clear();
      this.#since = now;
    }
    const count = (this.#counts.get(who) ?? 0) + 1;
    this.#counts.set(who, count);
    if (count <= this.most) return;
    visit.header('retry-after', String(Math.ceil((this.#since + WINDOW_MS - now) / 1_000)));
    throw new HTTPException(429, { message: this.sentence });
  }
}

/** Counts each address's tries at getting in. */
export function attemptsAt({ clock, pageUrl }: Core): (visit: Context) => void {
  const limit = new RateLimit(
    clock,
    MAX_TRIES,
    'There have been too many tries from your address. Wait a minute, and try again.',
  );
  return (visit) => {
    const peer = getConnInfo(visit).remote.address ?? '';
    // Behind a TLS proxy on this machine everybody has its address, so there the one that it added last is believed.
    const isProxied = LOOPBACK.test(peer) && pageUrl.startsWith('https:');
    limit.count(visit, (isProxied && visit.req.header('x-forwarded-for')?.split(',').at(-1)?.trim()) || peer);
  };
}
