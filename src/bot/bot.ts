import { openKnowledge } from '../memory/knowledge.js';
import type { Embedder } from '../memory/meaning/vectors.js';
import { HOUR } from '../store/clock.js';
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
import type { SetPhrase } from './run/command.js';
import type { Engine } from './run/engine.js';
import { removeTurn } from './run/flags.js';
import { Runner } from './run/runner.js';
import { Working } from './run/working.js';
import { sweepSignIns } from './sign-ins.js';
import { Toolset } from './toolset.js';

/** How long runs get to finish when Sayso is told to stop. The rest start over after the next start. */
const GRACE_MS = 5_000;

export type BotOptions = Pick<Core, 'pageUrl' | 'store' | 'queue' | 'clock' | 'log' | 'scrubber'> & {
  readonly engine: Engine;
  readonly embedder?: Embedder;
  readonly runSeconds: number;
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
  #sweeper: NodeJS.Timeout | undefined;

  constructor({ engine, embedder, runSeconds, ...base }: BotOptions) {
    const { store, queue, clock, log, scrubber } = base;
    const people = new People(store, clock);
    this.core = {
      ...base,
      people,
      directory: new Directory(people, log),
      ...openKnowledge(base, embedder),
      audit: new Audit(clock, scrubber),
      outbox: new Outbox(store.db, queue, this.#doors, (runId) => drawCard(this.core, runId), scrubber, clock, log),
      doors: this.#doors,
      tools: new Toolset(),
      phrases: this.#phrases,
    };
    this.engine = engine;
    this.working = new Working(this.core, runSeconds);
    this.connect({ tools: [memorySearch(this.core), memorySave(this.core), peopleFind(this.#addressBooks)] });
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
      run: (id) => runner.serve(id),
      deliver: (id, failures) => core.outbox.deliver(id, failures),
      'remove-turn': (id) => removeTurn(core, id),
    });
  }

  /** Works, takes events, and clears away what has lapsed. */
  async serve(): Promise<void> {
    await this.#sweep();
    this.#sweeper = setInterval(() => this.#sweep(), HOUR);
    this.work();
    await Promise.all(this.#connectors.map((connector) => connector.listen?.()));
  }

  async stop(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.allSettled(this.#connectors.map((connector) => connector.close?.()));
    const impatience = setTimeout(() => this.working.shutDown(), GRACE_MS);
    await this.core.queue.stop();
    clearTimeout(impatience);
    await Promise.allSettled(this.#connectors.map((connector) => connector.release?.()));
  }

  async #sweep(): Promise<void> {
    try {
      await this.core.memories.sweep();
      await this.core.removal.sweep();
      await lapseCalls(this.core);
      await sweepSignIns(this.core);
      for (const connector of this.#connectors) await connector.sweep?.();
    } catch (error) {
      this.core.log.error({ err: error }, 'Could not clear away what has lapsed');
    }
  }
}
