import type { Core } from '../bot/core.js';
import type { Command, SetPhrase } from '../bot/run/command.js';
import { literal } from '../bot/say.js';
import { OURS, personScope } from '../guard/label.js';
import type { JobChange } from './changes.js';
import { changeJob } from './changes.js';
import { jobsOf, jobUrl, sameName, summaryOf } from './job.js';

const LIST = /^(?:(?:list|show)(?: me)? |what are )?(?:my |all )?(?:jobs|reminders)[\s?.!]*$/i;
const CHANGE =
  /^(?:please )?(pause|resume|run|trial[ -]run|try|delete|cancel) (?:my |the )?(?:job )?(.{1,200}?)(?: job)?(?: now)?[\s.!]*$/i;
const MEANINGS: Record<string, JobChange> = {
  pause: 'pause',
  resume: 'resume',
  run: 'run',
  delete: 'delete',
  cancel: 'delete',
};

/** What the asker types about a job by its name is done by code, with no model and no card. */
export function jobPhrases(core: Core, wake: () => void): SetPhrase[] {
  const { db } = core.store;
  const list: Command = async (run) => {
    const jobs = await jobsOf(db, run.person);
    const links = jobs.map((job) => ({ url: jobUrl(core, job), from: 'record' }) as const);
    run.load([
      { text: "The asker's jobs are listed.", label: { ...OURS, scopes: [personScope(run.person.id)] }, links },
    ]);
    if (jobs.length === 0)
      return 'You have no jobs. Ask for one, such as "every weekday at 8:30 send me a digest of my mail", or use the Jobs page.';
    return jobs.map((job) => `- ${literal(summaryOf(job))} [Open](${jobUrl(core, job)})`).join('\n');
  };
  return [
    {
      help: '`jobs` lists your digests, watches and reminders. `pause`, `resume`, `run`, `trial run` and `delete` take the name of one.',
      async commandFor(typed, person) {
        if (LIST.test(typed)) return list;
        const [, verb, name = ''] = CHANGE.exec(typed) ?? [];
        const [job, other] = verb
          ? (await jobsOf(db, person)).filter((one) => one.id === name || sameName(one.name, name))
          : [];
        if (!verb || !job || other) return undefined;
        return async (run) => {
          run.load([{ text: 'A job is changed.', label: { ...OURS, scopes: [personScope(person.id)] } }]);
          const sentence = await changeJob(core, job, MEANINGS[verb.toLowerCase()] ?? 'trial');
          wake();
          return literal(sentence);
        };
      },
    },
  ];
}
