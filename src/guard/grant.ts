import { type Destination, destinationKey } from './destination.js';
import type { Scope } from './label.js';
import { sourceScope, wholePersonScope } from './label.js';
import type { Plan } from './plan.js';
import type { Asker } from './reading.js';

export type Pin = Pick<Destination, 'kind' | 'id' | 'name' | 'field'>;

/** A job as it stands now. `hash` covers its instructions and sources. */
export type JobVersion = { readonly id: string; readonly hash: string };

export type JobTerms = JobVersion & { readonly name: string; readonly sources: readonly Scope[] };

export type Grant = {
  readonly id: string;
  readonly holderId: string;
  readonly tool: string;
  readonly pins: readonly Pin[];
  readonly daily: number;
  readonly usesLeftToday: number;
  readonly expiresAt: number;
  /** Set on a job's grant: the version that its owner approved, and what it may carry to the destination. */
  readonly job?: JobTerms;
};

export type Holder = {
  readonly asker: Asker;
  readonly job?: JobVersion;
  readonly flagged: boolean;
  readonly now: number;
};

export function isGrantable(plan: Plan): boolean {
  return plan.destinations.length > 0 && !plan.neverGranted;
}

/** No grant carries all that is private to a person: their messages to Sayso, and their memories. */
export function mayBeGranted(scope: Scope): boolean {
  return !scope.startsWith('person:') || scope !== wholePersonScope(scope);
}

/** Whether a grant is in force for this run at all. A flag suspends a person's grants, but does not stop a job. */
export function isLive(grant: Grant, { asker, job, flagged, now }: Holder): boolean {
  if (grant.holderId !== asker.id || now >= grant.expiresAt) return false;
  if (grant.job) return grant.job.id === job?.id && grant.job.hash === job.hash;
  return asker.present && job === undefined && !flagged;
}

/** `unreadable` is what the run read, besides the asker's own words, that someone at the destination may not. */
export function covers(grant: Grant, tool: string, plan: Plan, unreadable: readonly Scope[]): boolean {
  return (
    isGrantable(plan) &&
    grant.tool === tool &&
    grant.usesLeftToday > 0 &&
    samePins(grant.pins, plan.destinations) &&
    unreadable.every((scope) => mayBeGranted(scope) && grant.job?.sources.includes(sourceScope(scope)) === true)
  );
}

/** The whole set must be equal, field by field, so an absent Cc is pinned as absent. */
export function samePins(first: readonly Pin[], second: readonly Pin[]): boolean {
  const print = (pins: readonly Pin[]): string =>
    JSON.stringify([...new Set(pins.map((pin) => `${pin.field}=${destinationKey(pin)}`))].sort());
  return print(first) === print(second);
}
