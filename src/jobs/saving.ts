import { z } from 'zod';
import type { Bot } from '../bot/bot.js';
import type { Core } from '../bot/core.js';
import { makeGrant } from '../bot/gate/grants.js';
import type { Person } from '../bot/people.js';
import { Fault } from '../guard/fault.js';
import { DAY } from '../store/clock.js';
import { endGrants } from './changes.js';
import { deliveryGrantId, instructionsScope, versionOf } from './job.js';
import type { Proposal } from './proposal.js';
import { JobForm, propose } from './proposal.js';

/** A new job's first run reports what was said this long before it was made. */
const LOOK_BACK = DAY;

/** A proposal in words that mean the same later: "tomorrow" as a time, and "mail" as those mailboxes. */
export const Pinned = z.object({ form: JobForm, carried: z.array(z.string()) });
export type Pinned = z.infer<typeof Pinned>;

export function pin({ job, before, carried }: Proposal): Pinned {
  const { name, kind, instructions, schedule, zone } = job;
  const places = { sources: job.sources.map(({ key }) => key), deliverTo: job.outlet.typed };
  return { form: { name, kind, instructions, schedule, zone, ...places, replaces: before?.id }, carried: [...carried] };
}

/** Call it only on its owner's yes to the proposal's lines and instructions. It makes the grant that they name. */
export async function acceptJob(bot: Bot, person: Person, { form, carried }: Pinned): Promise<Proposal['job']> {
  const proposal = await propose(bot, person, form);
  if (proposal.carried.some((scope) => !carried.includes(scope) && scope !== instructionsScope(proposal.job)))
    throw new Fault(
      'Somebody has joined its destination who may not read one of its sources. Ask again, and you will be shown which.',
    );
  await saveJob(bot.core, proposal);
  return proposal.job;
}

function saveJob(core: Core, { job, before, outlet, carried, daily, keepsGrants }: Proposal): Promise<void> {
  const { id, ownerId: personId, name, kind, instructions, schedule, zone } = job;
  const values = {
    name,
    kind,
    instructions,
    schedule,
    zone,
    sources: JSON.stringify(job.sources),
    outlet: JSON.stringify(job.outlet),
  };
  const version = versionOf(job);
  const now = core.clock();
  return core.store.transaction(async (tx) => {
    if (before) {
      // A run that is due already is not lost to an edit of something else.
      const isRetimed = before.schedule !== schedule || before.zone !== zone;
      await tx
        .updateTable('jobs')
        .set({ ...values, ...(isRetimed && { next_at: job.nextAt }) })
        .where('id', '=', id)
        .execute();
      if (!keepsGrants) await endGrants(core, tx, before);
    } else {
      const fresh = {
        id,
        person_id: personId,
        next_at: job.nextAt,
        cursor: '{}',
        since: now - LOOK_BACK,
        failures: 0,
        created_at: now,
      };
      await tx
        .insertInto('jobs')
        .values({ ...values, ...fresh })
        .execute();
    }
    if (outlet.as) {
      const grant = {
        ...outlet.as,
        id: deliveryGrantId(id),
        personId,
        daily,
        job: { ...version, name, sources: carried },
      };
      await tx.deleteFrom('grants').where('id', '=', grant.id).execute();
      await makeGrant(core, tx, grant);
    }
    await core.audit.record(tx, {
      personId,
      subject: 'job',
      verdict: before ? 'edited' : 'made',
      reason: 'Its owner said so.',
      detail: { name },
    });
  });
}
