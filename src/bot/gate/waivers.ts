import { Fault } from '../../guard/fault.js';
import type { JobVersion } from '../../guard/grant.js';
import type { ShellRule } from '../../guard/shell/kinds.js';
import { DAY } from '../../store/clock.js';
import type { Core } from '../core.js';
import type { Person } from '../people.js';

export const WAIVER_DAYS = 30;

export type Waiver = {
  readonly job: string;
  readonly owner: string;
  readonly rule: ShellRule;
  readonly expiresAt: number;
};

/** The shell rules that this very version of a job has been let off. */
export async function waivedFor({ store, clock }: Core, { id, hash }: JobVersion): Promise<ShellRule[]> {
  const rows = await store.db
    .selectFrom('waivers')
    .select('rule')
    .where('job', '=', id)
    .where('hash', '=', hash)
    .where('expires_at', '>', clock())
    .execute();
  return rows.map(({ rule }) => rule);
}

/** It names no job by more than its id, since an admin sees nobody's jobs. */
export function waivers({ store, clock }: Core): Promise<Waiver[]> {
  return store.db
    .selectFrom('waivers')
    .innerJoin('jobs', 'jobs.id', 'waivers.job')
    .innerJoin('people', 'people.id', 'jobs.person_id')
    .select(['job', 'people.name as owner', 'rule', 'expires_at as expiresAt'])
    .where('expires_at', '>', clock())
    .orderBy('expires_at')
    .execute();
}

/** Lets a job off one rule, or puts it back under it. */
export async function setWaiver(
  core: Core,
  admin: Person,
  { id, hash }: JobVersion,
  rule: ShellRule,
  isWaived: boolean,
): Promise<void> {
  if (admin.role !== 'admin') throw new Fault('Only an admin can let a job off a rule.');
  await core.store.transaction(async (tx) => {
    await tx.deleteFrom('waivers').where('job', '=', id).where('rule', '=', rule).execute();
    if (isWaived)
      await tx
        .insertInto('waivers')
        .values({ job: id, hash, rule, expires_at: core.clock() + WAIVER_DAYS * DAY })
        .execute();
    const entry = {
      personId: admin.id,
      subject: 'shell rule',
      verdict: isWaived ? 'waived' : 'restored',
      reason: 'An admin said so.',
    };
    await core.audit.record(tx, { ...entry, detail: { job: id, rule }, scopes: ['workspace'] });
  });
}
