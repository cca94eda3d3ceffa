import type { Destination, Trace } from './destination.js';
import { hostOf } from './find-links.js';
import type { Scope } from './label.js';

type Effect = 'read' | 'write' | 'irreversible';

export type Lookup =
  | {
      readonly kind: 'fetch';
      readonly url: string;
    } /** `pages` are the URLs in a query that goes to a tool which may fetch them. */
  | { readonly kind: 'search'; readonly query: string; readonly pages?: readonly string[] };

/** What a call would do, worked out by its tool without changing anything. */
export type Plan = {
  readonly effect: Effect;
  /** Everyone who receives something. */
  readonly destinations: readonly Destination[];
  /** What the tool's own system vouches for, such as a channel that it found in the channel list. */
  readonly traces?: readonly Trace[];
  /** A read that sends data out. */
  readonly lookup?: Lookup;
  /** A command for the sandbox, and whether it gets a way to the web. */
  readonly shell?: { readonly command: string; readonly reachesOut: boolean };
  /** The values of the arguments that name a file. */
  readonly files?: readonly string[];
  /** It starts a run of its own. */
  readonly delegates?: boolean;
  /** A write that reaches nobody. */
  readonly staysAs?: 'memory' | 'draft' | 'reminder';
  readonly inReplyTo?: string;
  /** The scopes of what goes along although the run may not have read it, such as a forwarded mail. */
  readonly carries?: readonly Scope[];
  /** Where a copy stays, such as the Sent folder of a shared mailbox. Its readers get what the destinations get. */
  readonly copyAt?: Destination;
  /** What the arguments meant when the card was drawn, for the tool's own `execute`. */
  readonly pinned?: unknown;
  /** What the arguments alone do not show, in sentences for the card. */
  readonly remarks?: readonly string[];
  /** The call creates standing powers, so each one needs its own click. */
  readonly neverGranted?: boolean;
};

export const UNDECLARED: Plan = { effect: 'irreversible', destinations: [] };

/** The plan of fetching a page. `url` is a web URL. */
export function fetchPlan(url: string, field: string): Plan {
  const host = hostOf(url);
  return {
    effect: 'read',
    lookup: { kind: 'fetch', url },
    destinations: [{ kind: 'site', system: 'web', id: host, name: host, field }],
  };
}
