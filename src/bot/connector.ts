import type { Handler } from '../store/queue.js';
import type { Check } from './check.js';
import type { Roster } from './directory.js';
import type { Door } from './door.js';
import type { Tool } from './tool.js';

/** What an outside system adds to Sayso. */
export type Connector = {
  readonly door?: Door;
  readonly roster?: Roster;
  readonly tools?: readonly Tool[];
  /** Its own kinds of queued task. */
  readonly tasks?: Readonly<Record<string, Handler>>;
  /** How it is doing, from what it knows already. */
  status?(): Check | Check[];
  /** Starts to take events. */
  listen?(): Promise<void>;
  close?(): Promise<void>;
};
