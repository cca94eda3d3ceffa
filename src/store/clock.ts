/** Milliseconds since 1970. */
export type Clock = () => number;

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Daily limits count by the day in UTC. */
export function dayOf(time: number): number {
  return Math.floor(time / DAY);
}
