import type { Reach, Scope } from './label.js';

/** Somebody or somewhere that a call sends to. `id` is canonical: a parsed lower-case address, a host, a record id. */
export type Destination = {
  readonly kind: 'channel' | 'person' | 'address' | 'folder' | 'site';
  /** The system that the id belongs to. */
  readonly system: string;
  readonly id: string;
  /** As a person would type it: `#general`, `dana@example.com`. */
  readonly name: string;
  /** The argument that named it: `channel`, `to`, `cc`. */
  readonly field?: string;
  /** The scope of what is said there, when it is a place of conversation. */
  readonly scope?: Scope;
  /** Set on a person who is reached through a token: no scope beyond these counts as theirs. */
  readonly reach?: readonly Reach[];
  /** A sentence of warning for the card. */
  readonly caution?: string;
};

/** A connected system's word that a destination identifies somebody. Never made from a body or a display name. */
export type Trace = {
  readonly kind: Destination['kind'];
  readonly id: string;
  /** Completes "traced from …". */
  readonly from: string;
  /** A stranger writes Reply-To and Cc, so such a trace holds only for a reply to this record. */
  readonly onlyInReplyTo?: string;
};

export function destinationKey(destination: Pick<Destination, 'kind' | 'id'>): string {
  return `${destination.kind}:${destination.id}`;
}
