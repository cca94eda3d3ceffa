import type { Handler } from '../store/queue.js';
import type { Check } from './check.js';
import type { Roster } from './directory.js';
import type { Door } from './door.js';
import type { Feed } from './feed.js';
import type { AddressBook } from './people-find.js';
import type { SetPhrase } from './run/command.js';
import type { Tool } from './tool.js';
import type { ToolSource } from './toolset.js';

/** What an outside system adds to Sayso. */
export type Connector = {
  readonly door?: Door;
  readonly roster?: Roster;
  readonly tools?: readonly Tool[];
  readonly toolSource?: ToolSource;
  readonly phrases?: readonly SetPhrase[];
  readonly addressBook?: AddressBook;
  readonly feed?: Feed;
  /** Its own kinds of queued task. */
  readonly tasks?: Readonly<Record<string, Handler>>;
  /** Those that need what only the leading process knows. */
  readonly leadTasks?: Readonly<Record<string, Handler>>;
  /** How it is doing, from what it knows already. */
  status?(): Check | Check[];
  /** Clears away what has lapsed. The leading process calls it every hour. */
  sweep?(): Promise<void>;
  /** Starts to take events. */
  listen?(): Promise<void>;
  /** Starts what only one process may do at a time. */
  lead?(): Promise<void>;
  /** Takes no more events, and ends what `lead` began. */
  close?(): Promise<void>;
  /** Lets go of what its tools use, once the last run has ended. */
  release?(): Promise<void>;
};
