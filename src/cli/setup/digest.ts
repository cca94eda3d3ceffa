import * as prompts from '@clack/prompts';
import { changeJob } from '../../jobs/changes.js';
import { jobNamed, jobsOf } from '../../jobs/job.js';
import { FIRST_DIGEST, propose } from '../../jobs/proposal.js';
import { acceptJob, pin } from '../../jobs/saving.js';
import { besideServer } from '../beside-server.js';
import type { Environment } from '../environment.js';
import { readSettings } from '../settings.js';
import { answerTo } from './step.js';

/** Offered to somebody who has something to read, and no job yet. */
export function offerDigest(environment: Environment): Promise<void> {
  const settings = readSettings(environment);
  return besideServer(settings, async ({ bot, mail }, admin) => {
    const { core } = bot;
    const hasSources = settings.slack || (await mail.office.mailboxes.readBy(admin)).length > 0;
    if (!hasSources || (await jobsOf(core.store.db, admin)).length > 0) return;
    const proposal = await propose(bot, admin, FIRST_DIGEST);
    prompts.log.message(proposal.lines.join('\n'));
    if (
      !(await answerTo(
        prompts.confirm({ message: 'Would you like that digest, with a first one as soon as Sayso runs?' }),
      ))
    )
      return;
    const { id } = await acceptJob(bot, admin, pin(proposal));
    await changeJob(core, await jobNamed(core.store.db, admin, id), 'run');
    prompts.log.success('It is set. Change it on the Jobs page, or with `sayso job edit`.');
  });
}
