import type { Scrubber } from '../guard/secrets.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { Clock } from '../store/clock.js';
import type { Log } from '../store/log.js';
import type { Peers } from '../store/peers/peers.js';
import type { Queue } from '../store/queue.js';
import type { Store } from '../store/store.js';
import type { Audit } from './audit.js';
import type { Directory } from './directory.js';
import type { Door } from './door.js';
import type { Outbox } from './outbox.js';
import type { People } from './people.js';
import type { SetPhrase } from './run/command.js';
import type { Toolset } from './toolset.js';

/** What the parts of a run share. None of it belongs to any one run. */
export type Core = Knowledge & {
  /** The page's address, with no closing slash. */
  readonly pageUrl: string;
  readonly store: Store;
  readonly queue: Queue;
  readonly peers: Peers;
  readonly clock: Clock;
  readonly log: Log;
  readonly scrubber: Scrubber;
  readonly people: People;
  readonly directory: Directory;

  readonly audit: Audit;
  readonly outbox: Outbox;
  readonly doors: ReadonlyMap<string, Door>;
  readonly tools: Toolset;
  readonly phrases: readonly SetPhrase[];
};
