import { setImmediate } from 'node:timers/promises';
import { unlessAborted } from '../../../bot/abort.js';
import type { Check } from '../../../bot/check.js';
import type { Feed } from '../../../bot/feed.js';
import { Fault } from '../../../guard/fault.js';
import type { QuoteSource } from '../../../memory/quotes/sources.js';
import { DAY, HOUR } from '../../../store/clock.js';
import type { Workspace } from '../workspace.js';
import { channelIdOf, Following } from './following.js';
import { LiveChanges } from './live.js';
import { step } from './pass.js';

/** A command beside the server can include a channel again, and cannot wake us. */
const LOOK_MS = 5_000;
const RETRY_MS = 60_000;

/**
 * Keeps the quotes in step with the channels that Sayso is in. Events do it at once. A pass over each channel, at every start
 * and once a day, brings in its history and whatever no event told of.
 */
export class Sync {
  readonly live: LiveChanges;
  readonly #following: Following;
  readonly #stop = new AbortController();
  readonly #retryAt = new Map<string, number>();
  #running: Promise<void> | undefined;
  #wake: (() => void) | undefined;
  #isWoken = false;
  #isListed = false;
  readonly #begun = new Set<string>();
  #state: Omit<Check, 'name'> = {
    state: 'ok',
    detail: 'Another process reads it. The Sources page shows how far each channel is.',
  };

  constructor(private readonly workspace: Workspace) {
    this.#following = new Following(workspace);
    this.live = new LiveChanges(workspace, this.#following, () => {
      this.#isWoken = true;
      this.#wake?.();
    });
  }

  status(): Check {
    return { name: 'Channel history', ...this.#state };
  }

  isStarting(): boolean {
    return !this.#isListed && this.#state.state !== 'failing';
  }

  /** What was said while Sayso was down comes in with the first stretch after its start. */
  gapIn(source: QuoteSource): Awaited<ReturnType<Feed['gapIn']>> {
    if (source.system !== 'slack' || source.kind !== 'sync') return undefined;
    if (source.excluded) return { sentence: 'An admin has excluded it.', isPassing: false };
    if (source.problem) return { sentence: source.problem, isPassing: false };
    if (this.#isListed && !this.#following.readable.has(channelIdOf(source)))
      return { sentence: 'I am no longer in it, or it is archived.', isPassing: false };
    return this.#begun.has(source.key)
      ? undefined
      : { sentence: 'Its latest messages have not been read yet.', isPassing: true };
  }

  start(): void {
    this.#state = { state: 'ok', detail: 'Starting.' };
    this.#running = this.#run(this.#stop.signal);
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    this.#wake?.();
    await this.#running;
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.workspace.core;
    const started = clock();
    let listAt = 0;
    while (!signal.aborted) {
      this.#isWoken = false;
      let wait = LOOK_MS;
      try {
        if (performance.now() >= listAt) {
          await unlessAborted(this.#following.followAll(signal), signal);
          listAt = performance.now() + HOUR;
          this.#isListed = true;
        }
        if (await this.#round(Math.max(started, clock() - DAY), signal)) wait = 0;
      } catch (error) {
        if (signal.aborted) return;
        log.warn({ err: error }, 'The channels could not be listed');
        this.#state = { state: 'failing', detail: `The channels could not be listed. ${sentenceFor(error)}` };
        wait = RETRY_MS;
      }
      await (wait === 0 || this.#isWoken || signal.aborted ? setImmediate() : this.#rest(wait));
    }
  }

  /** A stretch of each channel in turn, so that the latest of all of them comes first. Says whether there was any. */
  async #round(since: number, signal: AbortSignal): Promise<boolean> {
    const { sources, log } = this.workspace.core;
    const followed = (await sources.syncedFrom('slack')).filter(
      (source) => !source.excluded && this.#following.readable.has(channelIdOf(source)),
    );
    this.#state = stateOf(followed);
    const due = followed.filter(
      ({ key, cursor, synced_at }) =>
        (cursor || (synced_at ?? 0) < since) && performance.now() >= (this.#retryAt.get(key) ?? 0),
    );
    for (const source of due) {
      try {
        await step(this.workspace, this.#following, source, channelIdOf(source), signal);
        this.#begun.add(source.key);
      } catch (error) {
        signal.throwIfAborted();
        log.warn({ err: error, channel: channelIdOf(source) }, "A channel's history could not be read");
        this.#retryAt.set(source.key, performance.now() + RETRY_MS);
        await sources.set(source.seq, { problem: sentenceFor(error) });
      }
    }
    return due.length > 0;
  }

  #rest(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

function sentenceFor(error: unknown): string {
  return error instanceof Fault ? error.message : 'Slack did not answer. Sayso tries again each minute.';
}

/** It names no channel, since anybody who is signed in sees this. */
function stateOf(followed: readonly QuoteSource[]): Omit<Check, 'name'> {
  const failing = followed.find(({ problem }) => problem);
  if (failing) return { state: 'failing', detail: `A channel cannot be read. ${failing.problem}` };
  if (followed.length === 0)
    return { state: 'off', detail: 'Sayso is in no channel yet. Invite it to those that it should know.' };
  const isDone = followed.every(({ synced_at }) => synced_at);
  return {
    state: 'ok',
    detail: isDone ? 'Up to date.' : 'Still reading. The Sources page shows how far each channel is.',
  };
}
