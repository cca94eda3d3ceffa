import { type Command, Option } from 'commander';
import type { JobChange } from '../../jobs/changes.js';
import type { Settings } from '../settings.js';
import type { JobOptions } from './manage.js';

const DESCRIPTIONS: Record<JobChange, string> = {
  pause: 'stop running a job until it is resumed',
  resume: 'run a paused job again',
  run: 'have `sayso start` run a job now, and print its report',
  trial: 'have `sayso start` run a job without acting, and list the grants that it would need',
  delete: 'delete a job, with its grants and its runs',
};

export function addJobCommands(program: Command, settings: () => Promise<Settings>): void {
  const job = program.command('job').description("look after the first admin's digests, watches and reminders");
  const manage = () => import('./manage.js');
  const withOptions = (command: Command): Command =>
    command
      .option('--schedule <when>', 'such as "every weekday at 8:30", "30 8 * * 1-5" or "tomorrow at 9:00"')
      .option(
        '--sources <list>',
        'what it reads, with commas between them: mail, a mailbox\'s address, "#channel", an import or everything',
      )
      .option('--instructions <text>', 'what it is to do, look for or say')
      .option('--to <place>', 'where it reports: me (the default), mail, page, "#channel" or a mail address')
      .addOption(
        new Option(
          '--kind <kind>',
          'by default a digest with sources, or else a task, or with no model a reminder',
        ).choices(['digest', 'watch', 'task', 'reminder']),
      )
      .option('--zone <zone>', 'the time zone, such as Europe/Berlin')
      .option('-y, --yes', 'do not ask first');

  job
    .command('list')
    .description('list the jobs')
    .action(async () => (await manage()).listJobs(await settings()));
  withOptions(job.command('add').description('make a job').argument('<name>', 'what you will call it')).action(
    async (name: string, options: JobOptions) =>
      (await manage()).saveFromOptions(await settings(), { ...options, name }),
  );
  withOptions(
    job
      .command('edit')
      .description('change a job')
      .argument('<job>', 'its name or id')
      .option('--name <name>', 'a new name'),
  ).action(async (replaces: string, options: JobOptions) =>
    (await manage()).saveFromOptions(await settings(), { ...options, replaces }),
  );
  job
    .command('show')
    .description('print a job, its runs and its latest report')
    .argument('<job>', 'its name or id')
    .action(async (name: string) => (await manage()).showJob(await settings(), name));
  for (const change of ['run', 'trial', 'pause', 'resume', 'delete'] as const) {
    job
      .command(change)
      .description(DESCRIPTIONS[change])
      .argument('<job>', 'its name or id')
      .action(async (name: string) => {
        if (!(await (await manage()).change(await settings(), name, change))) process.exitCode = 1;
      });
  }
}
