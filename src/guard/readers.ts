import { isWorkspace, type Scope } from './label.js';

/** An account is `system:id`, such as `slack:U123`. Guests, Slack Connect users and strangers are no members. */
export type Reader = {
  readonly account: string;
  readonly member: boolean;
  /** A second account that is reached along with the first: the mail address at which a person is written to. */
  readonly alias?: string;
};

export type Audience = {
  readonly readers: readonly Reader[];
  /** Any member of the workspace can walk in, so the list of readers is not the whole of it. */
  readonly open: boolean;
};

/**
 * Whether everyone in an audience may read a scope. `holders` are the accounts that a narrow scope belongs to now.
 * An audience or a list of holders that could not be learned makes the scope unreadable.
 */
export function allMayRead(audience: Audience | undefined, scope: Scope, holders?: ReadonlySet<string>): boolean {
  if (scope === 'anyone') return true;
  if (!audience || (audience.readers.length === 0 && !audience.open)) return false;
  if (isWorkspace(scope)) return audience.readers.every((reader) => reader.member);
  const holds = ({ account, alias = account }: Reader): boolean =>
    Boolean(holders?.has(account) || holders?.has(alias));
  return !audience.open && audience.readers.every(holds);
}
