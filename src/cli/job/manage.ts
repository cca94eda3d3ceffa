import { setTimeout as sleep } from 'node:timers/promises';
import * as prompts from '@clack/prompts';
import { describeGrant } from '../../bot/gate/grants.js';
import { Fault } from '../../guard/fault.js';
import { printPlain } from '../../guard/outgoing/print.js';
import type { JobChange } from '../../jobs/changes.js';
import { changeJob, grantsOfJob } from '../../jobs/changes.js';
import type { Job } from '../../jobs/job.js';
import { jobNamed, jobsOf, summaryOf } from '../../jobs/job.js';
import { type JobForm, propose } from '../../jobs/proposal.js';
import type { RunSummary } from '../../jobs/record.js';
import { describeDelivery, runsOf } from '../../jobs/record.js';
import { acceptJob, pin } from '../../jobs/saving.js';
import { localTime } from '../../jobs/schedule.js';
import { besideServer } from '../beside-server.js';
import type { Settings } from '../settings.js';

export type JobOptions = Omit<JobForm, 'sources' | 'deliverTo'> & {
  readonly sources?: string;
  readonly to?: string;
  readonly yes?: boolean;
};

const RUNS_SHOWN = 10;
/** A running server takes a run within a second. */
const TAKEN_WITHIN_MS = 5_000;

export function listJobs(settings: Settings): Promise<void> {
  return besideServer(settings, async ({ bot }, admin) => {
    const jobs = await jobsOf(bot.core.store.db, admin);
    console.log(
      jobs.map((job) => `${job.id}  ${summaryOf(job)}`).join('\n') ||
        'There are no jobs. `sayso job add --help` shows how to make one.',
    );
  });
}

export function saveFromOptions(settings: Settings, { sources, to, yes, ...form }: JobOptions): Promise<void> {
  return besideServer(settings, async ({ bot }, admin) => {
    const proposal = await propose(bot, admin, { ...form, sources: sources?.split(','), deliverTo: to });
    console.log(
      [
        ...proposal.lines,
        ...(proposal.job.instructions ? ['', proposal.job.instructions.replace(/^/gm, '  | ')] : []),
        '',
      ].join('\n'),
    );
    if (!yes && !process.stdin.isTTY) throw new Fault('Nothing was saved. To approve that, run this again with --yes.');
    if (!yes && (await prompts.confirm({ message: 'Approve?' })) !== true) throw new Fault('Nothing was saved.');
    console.log(`Saved as ${(await acceptJob(bot, admin, pin(proposal))).id}. It runs while \`sayso start\` does.`);
  });
}

export function showJob(settings: Settings, name: string): Promise<void> {
  return besideServer(settings, async ({ bot: { core } }, admin) => {
    const job = await jobNamed(core.store.db, admin, name);
    const runs = await runsOf(core, admin, job, RUNS_SHOWN);
    const grants = (await grantsOfJob(core, job)).map(
      (grant) => `Grant, until ${localTime(grant.expiresAt, job.zone)}: ${describeGrant(core, grant)}`,
    );
    const parts = [
      summaryOf(job),
      job.instructions,
      grants.join('\n'),
      runs.map((run) => lineOf(job, run)).join('\n'),
      textOfReport(runs.find(({ message }) => message)),
    ];
    console.log(parts.filter(Boolean).join('\n\n'));
  });
}

/** Says whether all went well. */
export function change(settings: Settings, name: string, wanted: JobChange): Promise<boolean> {
  return besideServer(settings, async ({ bot: { core } }, admin) => {
    const job = await jobNamed(core.store.db, admin, name);
    const [before] = await runsOf(core, admin, job, 1);
    const sentence = await changeJob(core, job, wanted);
    if (wanted !== 'run' && wanted !== 'trial') {
      console.log(sentence);
      return true;
    }
    for (const until = performance.now() + TAKEN_WITHIN_MS; ; await sleep(100)) {
      const [run] = await runsOf(core, admin, job, 1);
      const isOver = run && run.state !== 'running' && run.delivery !== 'waiting';
      const isTaken = run && run.id !== before?.id && (run.cause === 'trial') === (wanted === 'trial');
      if (isTaken && isOver) {
        console.log([textOfReport(run), lineOf(job, run)].filter(Boolean).join('\n\n'));
        return run.state === 'done' && run.delivery !== 'failed';
      }
      if (!isTaken && performance.now() > until)
        throw new Fault(
          'It has not begun: `sayso start` is not running, or its last run is not over. It will run as soon as it can.',
        );
    }
  });
}

function lineOf(job: Job, run: RunSummary): string {
  const { started_at, cause, problem, read = 0, done = 0, held = 0, tokens = 0 } = run;
  const outcome = `${run.state === 'failed' ? 'Failed' : describeDelivery(run)}. ${problem ?? ''}`.trim();
  return `${localTime(started_at, job.zone)}${cause === 'trial' ? ' (trial)' : ''}: read ${read}, done ${done}, held ${held}, ${tokens} tokens. ${outcome}`;
}

function textOfReport(run?: RunSummary): string {
  return run?.message ? printPlain([...run.message.text.blocks, ...(run.message.footer?.blocks ?? [])]) : '';
}
