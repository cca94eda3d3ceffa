import type { Bot } from '../bot/bot.js';
import type { Command, SetPhrase } from '../bot/run/command.js';
import { ours } from '../bot/run/run.js';
import { literal } from '../bot/say.js';
import { OURS, personScope } from '../guard/label.js';
import type { JobChange } from './changes.js';
import { changeJob } from './changes.js';
import { jobNamed, jobsOf, jobUrl, sameName, summaryOf } from './job.js';
import { propose, zoneOf } from './proposal.js';
import { confirmationOf, reminderIn } from './reminders.js';
import { acceptJob, pin } from './saving.js';

const LIST = /^(?:(?:list|show)(?: me)? |what are )?(?:my |all )?(?:jobs|reminders)[\s?.!]*$/i;
const CHANGE =
  /^(?:please )?(pause|resume|run|trial[ -]run|try|delete|cancel) (?:my |the )?(?:job )?(.{1,200}?)(?: job)?(?: now)?[\s.!]*$/i;
const WANTS_JOB = /\bsend me a digest\b|^(?:please )?remind me (?:to|in|at|on|every|tomorrow)\b/i;
const MEANINGS: Record<string, JobChange> = {
  pause: 'pause',
  resume: 'resume',
  run: 'run',
  delete: 'delete',
  cancel: 'delete',
};

/** What the asker types about a job by its name is done by code, with no model and no card. */
export function jobPhrases(bot: Bot, wake: () => void): SetPhrase[] {
  const { core, engine } = bot;
  const { db } = core.store;
  const newJob = `${core.pageUrl}/jobs/new`;
  const pointToPage: Command = async (run) => {
    run.load([{ ...ours('The Jobs page is linked.'), links: [{ url: newJob, from: 'record' }] }]);
    return `No model is connected, so I cannot work that out from words. Set it up on [the Jobs page](${newJob}), or with \`sayso job add\`.`;
  };
  const list: Command = async (run) => {
    const jobs = await jobsOf(db, run.person);
    const links = jobs.map((job) => ({ url: jobUrl(core, job), from: 'record' }) as const);
    run.load([
      { text: "The asker's jobs are listed.", label: { ...OURS, scopes: [personScope(run.person.id)] }, links },
    ]);
    if (jobs.length === 0)
      return `You have no jobs. Make one on the Jobs page, or say "${engine.hasModel ? 'every weekday at 8:30 send me a digest of my mail' : 'remind me tomorrow at 9 to call Dana'}".`;
    return jobs.map((job) => `- ${literal(summaryOf(job))} [${job.id}](${jobUrl(core, job)})`).join('\n');
  };
  return [
    {
      help: '`jobs` lists your digests, watches and reminders. `pause`, `resume`, `run`, `trial run` and `delete` take the name of one.',
      async commandFor(typed, person) {
        if (LIST.test(typed)) return list;
        const [, verb, name = ''] = CHANGE.exec(typed) ?? [];
        const isJob = verb && (await jobsOf(db, person)).some((one) => one.id === name || sameName(one.name, name));
        if (!isJob) return undefined;
        return async (run) => {
          run.load([{ text: 'A job is changed.', label: { ...OURS, scopes: [personScope(person.id)] } }]);
          const sentence = await changeJob(
            core,
            await jobNamed(db, person, name),
            MEANINGS[verb.toLowerCase()] ?? 'trial',
          );
          wake();
          return literal(sentence);
        };
      },
    },
    {
      help: '`remind me in 20 minutes to …` sets a reminder.',
      async commandFor(typed, person) {
        const form = /remind me/i.test(typed) ? reminderIn(typed, await zoneOf(core, person), core.clock()) : undefined;
        if (form)
          return async () =>
            literal(confirmationOf(await acceptJob(bot, person, pin(await propose(bot, person, form)))));
        return !engine.hasModel && WANTS_JOB.test(typed) ? pointToPage : undefined;
      },
    },
  ];
}
