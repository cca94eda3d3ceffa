import { openKnowledge } from '../memory/knowledge.js';
import type { Embedder } from '../memory/meaning/vectors.js';
import { HOUR } from '../store/clock.js';
import { endsWithin } from './abort.js';
import { Audit } from './audit.js';
import type { Check } from './check.js';
import type { Connector } from './connector.js';
import type { Core } from './core.js';
import { Directory } from './directory.js';
import type { Door } from './door.js';
import type { Feed } from './feed.js';
import { lapseCalls } from './gate/calls.js';
import { drawCard } from './gate/card.js';
import { meaningConnector } from './memory/meaning.js';
import { memorySave, memorySearch } from './memory/tools.js';
import { Outbox } from './outbox.js';
import { People } from './people.js';
import type { AddressBook } from './people-find.js';
import { peopleFind } from './people-find.js';
import type { Retention } from './retention.js';
import { deleteOld } from './retention.js';
import type { SetPhrase } from './run/command.js';
import { delegateTool } from './run/delegate.js';
import type { Engine } from './run/engine.js';
import { removeTurn } from './run/flags.js';
import { Runner } from './run/runner.js';
import { Working } from './run/working.js';
import { sweepSignIns } from './sign-ins.js';
import { Ticker } from './ticker.js';
import { Toolset } from './toolset.js';

/** How long a run that has been told to stop, or a send, is still waited for. */
const LAST_MS = 3_000;
const TRY_TO_LEAD_MS = 500;

export type BotOptions = Pick<Core, 'pageUrl' | 'store' | 'queue' | 'peers' | 'clock' | 'log' | 'scrubber'> & {
  readonly engine: Engine;
  readonly embedder?: Embedder;
  readonly runSeconds: number;
  readonly retention: Retention;
};

/** The core with its connectors, from start to stop. */
export class Bot {
  readonly core: Core;
  readonly engine: Engine;
  readonly working: Working;
  readonly feeds: Feed[] = [];
  readonly #doors = new Map<string, Door>();
  readonly #phrases: SetPhrase[] = [];
  readonly #addressBooks: AddressBook[] = [];
  readonly #connectors: Connector[] = [];
  readonly #sweeper: Ticker;
  readonly #candidate: Ticker;
  #leads = false;

  constructor({ engine, embedder, runSeconds, retention, ...base }: BotOptions) {
    const { store, queue, clock, log, scrubber } = base;
    const people = new People(store, clock);
    this.core = {
      ...base,
      people,
      directory: new Directory(people, log),
      ...openKnowledge(base, embedder),
      audit: new Audit(clock, scrubber),
      outbox: new Outbox(store, queue, this.#doors, (runId) => drawCard(this.core, runId), scrubber, clock, log),
      doors: this.#doors,
      tools: new Toolset(),
      phrases: this.#phrases,
    };
    this.#sweeper = new Ticker(
      HOUR,
      () => this.#sweep(retention),
      (error) => log.error({ err: error }, 'Could not clear away what has lapsed'),
    );
    this.#candidate = new Ticker(
      TRY_TO_LEAD_MS,
      () => this.#lead(),
      (error) => log.error({ err: error }, 'Could not take the lead'),
    );
    this.engine = engine;
    this.working = new Working(this.core, runSeconds);
    this.connect({ tools: [memorySearch(this.core), memorySave(this.core), peopleFind(this.#addressBooks)] });
    if (engine.hasModel) this.connect({ tools: [delegateTool(this.core, engine)] });
    if (this.core.meaning) this.connect(meaningConnector(this.core.meaning));
  }

  connect(connector: Connector): void {
    this.#connectors.push(connector);
    if (connector.door) this.#doors.set(connector.door.name, connector.door);
    if (connector.roster) this.core.directory.rosters.push(connector.roster);
    if (connector.feed) this.feeds.push(connector.feed);
    if (connector.addressBook) this.#addressBooks.push(connector.addressBook);
    this.#phrases.push(...(connector.phrases ?? []));
    this.core.tools.add(connector.tools ?? [], connector.toolSource);
  }

  statuses(): Check[] {
    return [this.engine.status(), ...this.#connectors.flatMap((connector) => connector.status?.() ?? [])];
  }

  /** Works on this process's queue. */
  work(): void {
    const { core } = this;
    const runner = new Runner(core, this.engine, this.working);
    core.queue.start({
      ...Object.fromEntries(this.#connectors.flatMap(({ tasks }) => Object.entries(tasks ?? {}))),
      run: (id, failures) => runner.serve(id, failures),
      deliver: (id, failures) => core.outbox.deliver(id, failures),
      'remove-turn': (id) => removeTurn(core, id),
    });
  }

  /** Works and takes events. It leads at once, or when the process that does has gone. */
  async serve(): Promise<void> {
    this.work();
    await Promise.all(this.#connectors.map((connector) => connector.listen?.()));
    await this.#lead();
    if (!this.#leads) this.#candidate.start();
  }

  /** Runs get `drainMs` to finish, and their answers to go out. What is left starts over in another process, or the next. */
  async stop(drainMs: number): Promise<void> {
    const { queue } = this.core;
    await this.#candidate.stop();
    const closed = Promise.allSettled([
      this.#sweeper.stop(),
      ...this.#connectors.map((connector) => connector.close?.()),
    ]);
    if (!(await endsWithin(Promise.all([closed, queue.stop(['deliver'])]), drainMs))) {
      this.working.shutDown();
      await endsWithin(Promise.all([closed, queue.stop()]), LAST_MS);
    }
    await Promise.allSettled(this.#connectors.map((connector) => connector.release?.()));
  }

  async #lead(): Promise<void> {
    const { peers, queue, log } = this.core;
    if (this.#leads || !(await peers.tryToLead())) return;
    this.#leads = true;
    if (peers.id !== undefined) log.info({}, 'This process leads');
    this.#sweeper.start();
    await this.#sweeper.idle();
    await Promise.all(this.#connectors.map((connector) => connector.lead?.()));
    queue.start(Object.fromEntries(this.#connectors.flatMap(({ leadTasks }) => Object.entries(leadTasks ?? {}))));
  }

  async #sweep(retention: Retention): Promise<void> {
    const { core } = this;
    await core.memories.sweep();
    await core.removal.sweep();
    await lapseCalls(core);
    await sweepSignIns(core);
    await core.queue.adopt();
    for (const connector of this.#connectors) await connector.sweep?.();
    await deleteOld(core, retention);
  }
}
