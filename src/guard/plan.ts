import type { Destination, Trace } from './destination.js';

export type Effect = 'read' | 'write' | 'irreversible';

export type Lookup =
  { readonly kind: 'fetch'; readonly url: string } | { readonly kind: 'search'; readonly query: string };

/** What a call would do, worked out by its tool without changing anything. */
export type Plan = {
  readonly effect: Effect;
  /** Everyone who receives something. */
  readonly destinations: readonly Destination[];
  /** What the tool's own system vouches for, such as a channel that it found in the channel list. */
  readonly traces?: readonly Trace[];
  /** A read that sends data out. */
  readonly lookup?: Lookup;
  /** A write that reaches nobody. */
  readonly staysAs?: 'memory' | 'draft';
  readonly inReplyTo?: string;
  /** The call creates standing powers, so each one needs its own click. */
  readonly neverGranted?: boolean;
};

export const UNDECLARED: Plan = { effect: 'irreversible', destinations: [] };
