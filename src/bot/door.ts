import type { Incoming } from '../guard/content.js';
import type { Destination } from '../guard/destination.js';
import { Fault } from '../guard/fault.js';
import type { Scope } from '../guard/label.js';
import type { Plan } from '../guard/plan.js';
import type { Card, Message } from './message.js';
import type { Person } from './people.js';

/** Somewhere that a door can deliver to. Only that door reads the other fields. */
export type Address = { readonly door: string; readonly [field: string]: string | undefined };

/** A message to Sayso, as its door hands it over to be saved. */
export type Event = {
  /** The same for every copy of the event, and unique across doors. */
  readonly key: string;
  /** The run's id, where the door has to know it. */
  readonly id?: string;
  /** Events of one thread are served in order, and see each other's turns. */
  readonly thread: string;
  /** The thread has no natural end, like a DM, so a long pause starts a new conversation in it. */
  readonly endless?: boolean;
  readonly replyTo: Address;
  /** Where its sender hears of a failure that `replyTo` will not take. */
  readonly otherwise?: Address;
  /** Who sent it, by any name of the door's. Many events of one sender do not hold up another's. */
  readonly sender?: string;
  /** The kinds of credential that the door has already taken out. */
  readonly removed?: readonly string[];
  /** It is an edit that makes a message one for Sayso, so an earlier copy that was passed over does not count. */
  readonly revives?: boolean;
  /** JSON for the door's own `open`. */
  readonly payload: unknown;
};

/** Where a run was asked for, and the ways back to its asker. */
export type Seat = {
  readonly present: boolean;
  /** Under a token: the words that complete "A program asked, …". */
  readonly through?: string;
  /** Another model words the requests. */
  readonly isRelayed?: boolean;
  /** A program calls the tools itself, so no model goes on after a click. */
  readonly isDirect?: boolean;
  /** Who sees what is delivered to `replyTo`. */
  readonly place: Destination & { readonly scope: Scope };
  /** Somebody else at the place could have sent the request in the asker's name, so tools read only what all there may. */
  readonly isConfined?: boolean;
  readonly replyTo: Address;
  /** Reaches the asker alone, and lasts. */
  readonly privately: Address;
  /** Reaches the asker alone, right where they asked. */
  readonly aside?: Address;
  /** The message that started the run. */
  readonly ref?: string;
  readonly url?: string;
};

/** An earlier turn of the thread. */
export type Visit = { readonly personId: string; readonly ref?: string };

export type Arrival =
  | {
      readonly kind: 'request';
      readonly person: Person;
      readonly seat: Seat;
      /** The asker's message, with whatever it quotes, forwards or attaches. */
      readonly request: readonly Incoming[];
      /** What was said in the thread since its last turn. */
      readonly above: readonly Incoming[];
      /** What could not be read, in sentences for the asker. */
      readonly notes: readonly string[];
    }
  | { readonly kind: 'turned away'; readonly to: Address; readonly reason: string }
  | { readonly kind: 'not for us' };

export type Delivery = {
  /** The same on every try of one delivery. */
  readonly key: string;
  /** An earlier delivery that this one redraws. */
  readonly replaces?: Address;
  /** Set when an earlier try may have arrived: the time of the first. The door must look for it before it sends. */
  readonly since?: number;
  /** An earlier try has arrived, and was cut off while it tidied up. */
  readonly hasArrived?: boolean;
  /** To be awaited right before each step that cannot be repeated. Without it, a crash leads to a plain second try. */
  begin?(): Promise<void>;
  /** Says that what was begun has surely not arrived. */
  cancel?(): Promise<void>;
  /** Says that it has arrived, for a door that has more to do afterwards. */
  confirm?(at: Address): Promise<void>;
};

/** Somewhere that a job can report to. */
export type Outlet = {
  /** Words that lead here again, whatever is renamed. */
  readonly typed: string;
  readonly name: string;
  readonly address: Address;
  /** Set when anybody but the job's owner can read it there. The delivery is then decided like this call. */
  readonly as?: { readonly tool: string; readonly plan: Plan };
};

/** It cannot be learned whether a delivery has arrived, so it is not made again, here or elsewhere. */
export class Unsure extends Fault {}

/** A way in and out. A `Fault` means that trying again is of no use; any other error is tried again. */
export interface Door {
  readonly name: string;
  /** Labels a saved event. `visits` are the thread's recent turns, oldest first. */
  open(payload: unknown, visits: readonly Visit[]): Promise<Arrival>;
  /** Gives the address of the delivered message. */
  deliver(to: Address, message: Message | Card, delivery: Delivery): Promise<Address>;
  /** Where a person can be told something that they did not ask for, if this door knows them. */
  reach?(personId: string): Promise<Address | undefined>;
  /** The threads in which a reply to a delivered message would arrive. */
  threadsUnder?(delivered: Address): string[];
  /** Reads a person's words for where a job's report goes. Undefined for what is not this door's. */
  outlet?(typed: string, person: Person): Promise<Outlet | undefined>;
  /** The bytes of an attachment that this door's system has named, if the person may still read it. */
  fetchFile?(at: Address, person: Person): Promise<Uint8Array>;
  showWorking?(at: Address, working: boolean): Promise<void>;
}
