import { z } from 'zod';
import type { Bot } from '../bot/bot.js';
import { toPerson } from '../bot/directory.js';
import { ours, type Run } from '../bot/run/run.js';
import type { Tool } from '../bot/tool.js';
import { ONLY_READS } from '../bot/tool.js';
import type { Incoming } from '../guard/content.js';
import { isWithin, OURS, personScope } from '../guard/label.js';
import type { JobChange } from './changes.js';
import { CHANGE_WORDS, changeJob, JOB_CHANGES } from './changes.js';
import { jobNamed, jobsOf, summaryOf } from './job.js';
import type { Proposal } from './proposal.js';
import { JobForm, propose } from './proposal.js';
import { confirmationOf, ownReminderText, reminderForm } from './reminders.js';
import { acceptJob, Pinned, pin } from './saving.js';
import { describeTiming, isOnce } from './schedule.js';

/** Jobs are private to their owner, who is either there or has given a token their private scope. */
const isForOwner = async ({ seat, person }: Run): Promise<boolean> =>
  seat.present || (person.reach !== undefined && isWithin(personScope(person.id), person.reach));

export function jobTools(bot: Bot, wake: () => void): Tool[] {
  const { core } = bot;
  // What a job is called, reads and says is its owner's alone, so an answer that holds it goes to them in private.
  const privately = (run: Run, text: string): Incoming => ({
    text,
    label: { ...OURS, scopes: [personScope(run.person.id)] },
  });

  const create: Tool<JobForm> = {
    name: 'job_create',
    title: 'Set up a job',
    description: 'Set up or edit something for later, or on a schedule: a digest, a watch, a reminder or a task.',
    input: JobForm,
    tellsProblems: true,
    isFor: isForOwner,
    async plan(form, run) {
      const reminder = await ownReminder(bot, run, form);
      if (reminder) return { effect: 'write', destinations: [], staysAs: 'reminder', pinned: pin(reminder) };
      const proposal = await propose(bot, run.person, form);
      const { job, outlet, lines } = proposal;
      const kept = form.instructions == null ? [`Its instructions stay: ${job.instructions || 'none'}`] : [];
      const { destinations = [], traces = [], copyAt } = outlet.as?.plan ?? {};
      const unchanged =
        form.deliverTo == null ? destinations.map(({ kind, id }) => ({ kind, id, from: 'the job' })) : [];
      return {
        effect: 'irreversible',
        neverGranted: true,
        destinations: outlet.as ? destinations : [{ ...toPerson(run.person), name: 'you' }],
        traces: [...traces, ...unchanged, { kind: 'person', id: run.person.id, from: 'your own request' }],
        copyAt,
        pinned: pin(proposal),
        remarks: [...lines, ...kept],
      };
    },
    async execute(_, { run, plan }) {
      const job = await acceptJob(bot, run.person, Pinned.parse(plan.pinned));
      if (plan.staysAs) run.notes.add(confirmationOf(job));
      return [ours(`It is set. ${describeTiming(job)}.`)];
    },
  };

  const list: Tool<object> = {
    name: 'job_list',
    title: 'List jobs',
    description: "List the asker's jobs.",
    input: z.object({}),
    isFor: isForOwner,
    plan: ONLY_READS,
    async execute(_, { run }) {
      const jobs = await jobsOf(core.store.db, run.person);
      return [
        privately(
          run,
          jobs.map((job) => `${summaryOf(job)} Instructions: ${job.instructions}`).join('\n') || 'There are none.',
        ),
      ];
    },
  };

  const change: Tool<{ job: string; action: JobChange }> = {
    name: 'job_change',
    title: 'Change a job',
    description: 'Pause, resume, run now, trial-run or delete a job.',
    input: z.object({ job: z.string().min(1).max(200), action: z.enum(JOB_CHANGES) }),
    tellsProblems: true,
    isFor: isForOwner,
    async plan({ job: typed, action }, run) {
      const job = await jobNamed(core.store.db, run.person, typed);
      return {
        effect: 'irreversible',
        neverGranted: true,
        destinations: [],
        remarks: [`${CHANGE_WORDS[action]}: ${summaryOf(job)}`],
      };
    },
    async execute({ job: typed, action }, { run }) {
      await changeJob(core, await jobNamed(core.store.db, run.person, typed), action);
      wake();
      return [ours('Done.')];
    },
  };
  return [create, list, change];
}

/** Planted text can still choose the time, so after outside content only a single reminder goes without a card. */
async function ownReminder(bot: Bot, run: Run, form: JobForm): Promise<Proposal | undefined> {
  const isPlain = (form.kind ?? 'reminder') === 'reminder' && !form.replaces && !form.sources?.length && !run.flagged;
  const text = isPlain ? ownReminderText(run.typed, form.instructions ?? '') : undefined;
  const proposal = text ? await propose(bot, run.person, reminderForm(text, form)) : undefined;
  return proposal && !proposal.outlet.as && (isOnce(proposal.job) || !run.reading.marked) ? proposal : undefined;
}
