import { sql } from 'kysely';
import { Fault } from '../../guard/fault.js';
import type { JobTerms } from '../../guard/grant.js';
import { type Grant, type Pin, samePins } from '../../guard/grant.js';
import type { Scope } from '../../guard/label.js';
import { DAY, dayOf } from '../../store/clock.js';
import type { Db } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { Offer } from '../message.js';
import type { Person } from '../people.js';
import { offer } from '../say.js';
import type { StoredCall } from './calls.js';

export const GRANT_DAYS = 30;
export const GRANT_USES_A_DAY = 20;

export const GRANT_TERMS = `Allowed for ${GRANT_DAYS} days, ${GRANT_USES_A_DAY} times a day, while nothing is flagged and nothing private would go with it.`;
const NO_GRANT = 'You hold no such grant. It may have ended already.';

export async function grantsOf({ store, clock }: Core, personId: string, db = store.db): Promise<Grant[]> {
  const now = clock();
  const rows = await db
    .selectFrom('grants')
    .selectAll()
    .where('person_id', '=', personId)
    .where('expires_at', '>', now)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    holderId: row.person_id,
    tool: row.tool,
    pins: JSON.parse(row.pins),
    daily: row.daily,
    usesLeftToday: row.daily - (row.used_on === dayOf(now) ? row.used : 0),
    expiresAt: row.expires_at,
    job: row.job === null ? undefined : JSON.parse(row.job),
  }));
}

/** A grant is named after the call whose click made it. */
export function grantIdFor(callId: string): string {
  return `g_${callId}`;
}

/** What a job's grant may carry, each by its own name, so that one source more is plain to see. */
export function describeCarried({ store, directory }: Core, scopes: readonly Scope[]): Promise<string[]> {
  const sources = store.db.selectFrom('sources').select('name');
  const nameOf = async (scope: Scope): Promise<string> => {
    const part = scope.startsWith('person:') ? scope.split(':')[2] : undefined;
    if (part?.startsWith('j_')) return 'its instructions';
    if (part?.startsWith('mcp_')) return `what ${part.slice('mcp_'.length)} gave you`;
    if (part?.startsWith('s_')) return 'what a program saved with one of your tokens';
    const named = part
      ? sources.where('seq', '=', Number(part))
      : scope.startsWith('workspace:') && sources.where('scopes', '=', scope);
    return (named ? (await named.executeTakeFirst())?.name : undefined) ?? (await directory.describe([scope])).join();
  };
  return Promise.all(scopes.map(nameOf));
}

/** What a job's grant allows, as the end of a sentence. */
export async function jobGrantTerms(core: Core, sources: readonly Scope[], daily: number): Promise<string> {
  const carried =
    sources.length > 0
      ? `anything from ${(await describeCarried(core, sources)).join(' and ')}`
      : 'only what everybody there may read';
  return `${daily} times a day for ${GRANT_DAYS} days, and carry ${carried}. Editing its instructions, sources or destination ends that.`;
}

export type NewGrant = Pick<StoredCall, 'personId' | 'tool' | 'plan'> & {
  readonly id: string;
  readonly runId?: string;
  readonly job?: JobTerms;
  readonly daily?: number;
};

/** Only a person's click leads here. A second grant for the same thing, or for more, replaces the first, so counts do not add up. */
export async function makeGrant(
  core: Core,
  tx: Db,
  { id, personId, runId, tool, plan, job, daily = GRANT_USES_A_DAY }: NewGrant,
): Promise<void> {
  const pins = plan.destinations.map(({ kind, id, name, field }): Pin => ({ kind, id, name, field }));
  const older = (await grantsOf(core, personId, tx)).filter(
    (grant) =>
      grant.job?.id === job?.id &&
      grant.tool === tool &&
      samePins(grant.pins, pins) &&
      (grant.job?.sources ?? []).every((scope) => job?.sources.includes(scope)),
  );
  for (const grant of older) await tx.deleteFrom('grants').where('id', '=', grant.id).execute();
  await tx
    .insertInto('grants')
    .values({
      id,
      person_id: personId,
      tool,
      pins: JSON.stringify(pins),
      job: job && JSON.stringify(job),
      daily,
      used_on: 0,
      used: 0,
      reminded: 0,
      expires_at: core.clock() + GRANT_DAYS * DAY,
    })
    .execute();
  const reason = job ? `Its holder allows a job this ${tool} call.` : `Its holder always allows this ${tool} call.`;
  await core.audit.record(tx, { personId, runId, subject: 'grant', verdict: 'made', reason, detail: { pins, job } });
}

/** One atomic update, so that runs side by side cannot overdraw the day's count. */
export async function spendGrant({ store, clock }: Core, id: string): Promise<boolean> {
  const today = dayOf(clock());
  const usedToday = sql<number>`(case when used_on = ${today} then used else 0 end)`;
  const { numUpdatedRows } = await store.db
    .updateTable('grants')
    .set({ used: sql<number>`${usedToday} + 1`, used_on: today })
    .where('id', '=', id)
    .where('daily', '>', usedToday)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

/** A grant as a line for its holder. */
export function describeGrant({ tools }: Core, { tool, pins, job }: Grant): string {
  return `${tools.get(tool)?.title ?? tool}: ${pins.map(({ name }) => name).join(', ')}${job ? `, for the job “${job.name}”` : ''}`;
}

export function renewGrant(core: Core, person: Person, id: string): Promise<Offer> {
  const now = core.clock();
  return core.store.transaction(async (tx) => {
    const own = tx
      .updateTable('grants')
      .where('id', '=', id)
      .where('person_id', '=', person.id)
      .where('expires_at', '>', now);
    if ((await own.set({ expires_at: now + GRANT_DAYS * DAY, reminded: 0 }).executeTakeFirst()).numUpdatedRows === 0n)
      throw new Fault(NO_GRANT);
    await core.audit.record(tx, {
      personId: person.id,
      subject: 'grant',
      verdict: 'renewed',
      reason: 'Its holder said so.',
    });
    return offer(core.scrubber, `Renewed for ${GRANT_DAYS} days.`);
  });
}

export function revokeGrant(core: Core, person: Person, id: string): Promise<void> {
  return core.store.transaction(async (tx) => {
    const own = tx.deleteFrom('grants').where('id', '=', id).where('person_id', '=', person.id);
    if ((await own.executeTakeFirst()).numDeletedRows === 0n) throw new Fault(NO_GRANT);
    await core.audit.record(tx, {
      personId: person.id,
      subject: 'grant',
      verdict: 'revoked',
      reason: 'Its holder said so.',
    });
    const call = await tx
      .selectFrom('calls')
      .select('run_id')
      .where('id', '=', id.slice(grantIdFor('').length))
      .executeTakeFirst();
    if (call) await core.outbox.redrawCard(tx, call.run_id);
  });
}
