import { joinScopes, type Scope } from '../guard/label.js';

/** Whom rows are looked up for. */
export type Viewer = {
  readonly personId: string;
  /**
   * Those of the scopes that they may not read. `lastKnown` spares a call to Slack for each private channel, and may be out
   * of date, so nothing is shown on that answer alone.
   */
  unreadable(scopes: readonly Scope[], lastKnown?: boolean): Promise<readonly Scope[]>;
};

/** A row keeps all of its scopes in one column, so that rows with the same readers can be picked by one value. */
export function packScopes(scopes: readonly Scope[]): string {
  return joinScopes(scopes).join(' ') || 'anyone';
}

export function unpackScopes(packed: string): Scope[] {
  return packed.split(' ') as Scope[];
}

/**
 * The values of that column which the viewer may read, for an `in` list, which must not be empty. It asks only about
 * the scopes that occur, since each can cost a call to Slack.
 */
export async function readableScopes(
  rows: readonly { scopes: string }[],
  viewer: Viewer,
  lastKnown = false,
): Promise<string[]> {
  const packed = [...new Set(rows.map(({ scopes }) => scopes))];
  const closed = new Set(await viewer.unreadable(joinScopes(packed.flatMap(unpackScopes)), lastKnown));
  return ['anyone', ...packed.filter((scopes) => !unpackScopes(scopes).some((scope) => closed.has(scope)))];
}
