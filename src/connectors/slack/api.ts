import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, LogLevel, WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from '@slack/web-api';
import { z } from 'zod';
import { Pace } from '../../bot/pace.js';
import { Fault } from '../../guard/fault.js';
import type { Log } from '../../store/log.js';

export type SlackSettings = { readonly botToken: string; readonly appToken: string; readonly apiUrl?: string };

/** Given `oldest` alone, Slack may begin a history there, and not at its newest message. */
const END_OF_TIME = '9999999999';
const TIMEOUT_MS = 15_000;
const MAX_RATE_LIMIT_WAITS = 5;
const MAX_WAIT_SECONDS = 60;
/** The waits before a read is tried again, after Slack has failed to answer it. */
const RETRY_MS = [100, 500];
const READS = /\.(?:test|info|list|members|history|replies|conversations)$|^conversations\.open$/;
const PASSING_ERRORS = new Set([
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'ratelimited',
  'rate_limited',
]);
const BAD_TOKEN =
  "Slack did not accept SLACK_BOT_TOKEN. An admin should copy it again from the app's OAuth & Permissions page.";
const NOT_IN_CHANNEL = 'I am not in that channel. Invite me to it first.';
const SENTENCES: Record<string, string> = {
  invalid_auth: BAD_TOKEN,
  not_authed: BAD_TOKEN,
  token_revoked: BAD_TOKEN,
  account_inactive: BAD_TOKEN,
  not_in_channel: NOT_IN_CHANNEL,
  channel_not_found: NOT_IN_CHANNEL,
  is_archived: 'That channel is archived.',
  thread_not_found: 'There is no such thread in that channel.',
};

/** Slack said no, and would say so again. */
export class SlackRefusal extends Fault {
  constructor(
    readonly code: string,
    method: string,
    needed?: string,
  ) {
    const lacksScope = `My Slack app lacks the ${needed ?? 'right'} scope for ${method}. An admin should add it and reinstall the app.`;
    super(code === 'missing_scope' ? lacksScope : (SENTENCES[code] ?? `Slack refused ${method} (${code}).`));
  }
}

/** Around each try of a call that must not take effect twice. */
export type Tries = { before?(): Promise<void>; hadNoEffect?(): Promise<void> };

const Paged = z.looseObject({ response_metadata: z.object({ next_cursor: z.string().nullish() }).nullish() });

/** The Web API. The SDK's own retries are off: they can post a message twice, and one 429 would pause every call. */
export class SlackApi {
  /** When Slack last said that we call too often, by `performance.now()`. */
  limitedAt = Number.NEGATIVE_INFINITY;
  #isClosed = false;
  readonly #client: WebClient;
  /** Slack limits posts by their channel, and everything else by its method. */
  readonly #paces = new Map<string, Pace>();

  constructor(
    readonly settings: SlackSettings,
    log: Log,
  ) {
    this.#client = new WebClient(settings.botToken, {
      slackApiUrl: settings.apiUrl,
      timeout: TIMEOUT_MS,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logger: sdkLogger(log),
    });
  }

  /** Whoever has taken this process's work over makes the calls that still wait here. */
  close(): void {
    this.#isClosed = true;
  }

  async call<Shape extends z.ZodType>(
    method: string,
    args: Record<string, unknown>,
    shape: Shape,
    tries: Tries = {},
  ): Promise<z.infer<Shape>> {
    const limit = method === 'chat.postMessage' ? `${method} ${args.channel}` : method;
    const retries = READS.test(method) ? [...RETRY_MS] : [];
    for (let waits = 0; ;) {
      await this.#paces.get(limit)?.turn();
      if (this.#isClosed) throw new Error('This process no longer serves');
      await tries.before?.();
      try {
        const answer = await this.#client.apiCall(method, args);
        this.#paces.get(limit)?.passed();
        if (this.#paces.get(limit)?.isFree) this.#paces.delete(limit);
        return shape.parse(answer);
      } catch (error) {
        if (error instanceof WebAPIPlatformError && !PASSING_ERRORS.has(error.data.error)) {
          const needed: unknown = Reflect.get(error.data, 'needed');
          throw new SlackRefusal(error.data.error, method, typeof needed === 'string' ? needed : undefined);
        }
        if (error instanceof WebAPIRateLimitedError) {
          this.limitedAt = performance.now();
          // A call that was rate-limited had no effect, so even a post is safe to repeat.
          await tries.hadNoEffect?.();
          if (++waits > MAX_RATE_LIMIT_WAITS || error.retryAfter > MAX_WAIT_SECONDS) throw error;
          this.#paces.getOrInsertComputed(limit, () => new Pace()).limited(error.retryAfter * 1_000);
        } else if (retries.length > 0) await sleep(retries.shift());
        else throw error;
      }
    }
  }

  async send(method: string, args: Record<string, unknown>): Promise<void> {
    await this.call(method, args, z.unknown());
  }

  /** Only a missing cursor ends a list. A short page does not. */
  async *list<Shape extends z.ZodType>(
    method: string,
    args: object,
    field: string,
    item: Shape,
  ): AsyncGenerator<z.infer<Shape>> {
    const range = method === 'conversations.history' && Reflect.get(args, 'oldest') ? { latest: END_OF_TIME } : {};
    let cursor: string | undefined;
    do {
      const page = await this.call(method, { limit: 999, ...range, ...args, cursor }, Paged);
      yield* z.array(item).parse(page[field]);
      cursor = page.response_metadata?.next_cursor || undefined;
    } while (cursor);
  }

  async all<Shape extends z.ZodType>(
    method: string,
    args: object,
    field: string,
    item: Shape,
  ): Promise<z.infer<Shape>[]> {
    return Array.fromAsync(this.list(method, args, field, item));
  }
}

/** The SDK's debug output holds whole messages, so only its warnings and errors are kept. */
export function sdkLogger(log: Log): Logger {
  const ignore = (): void => undefined;
  return {
    debug: ignore,
    info: ignore,
    warn: (message: unknown) => log.warn({ from: 'slack' }, String(message)),
    error: (message: unknown) => log.error({ from: 'slack' }, String(message)),
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.WARN,
  };
}
