import { z } from 'zod';
import type { Bot } from '../bot/bot.js';
import type { Core } from '../bot/core.js';
import type { Outlet } from '../bot/door.js';
import { describeGrant, jobGrantTerms } from '../bot/gate/grants.js';
import type { Person } from '../bot/people.js';
import { isMember } from '../bot/people.js';
import { Fault } from '../guard/fault.js';
import { stripInvisible } from '../guard/invisible.js';
import type { Scope } from '../guard/label.js';
import { joinScopes } from '../guard/label.js';
import { wordsOf } from '../memory/terms.js';
import { newId } from '../store/ids.js';
import { grantsOfJob } from './changes.js';
import type { Job } from './job.js';
import {
  deliveryGrantId,
  EVERYTHING,
  instructionsScope,
  jobNamed,
  jobsOf,
  sameName,
  usesADay,
  versionOf,
} from './job.js';
import { watchedWords } from './news/words.js';
import { readOutlet, readSources, scopesOf, sourcesNow } from './places.js';
import { describeTiming, isOnce, localTime, nextRuns, readSchedule, readZone } from './schedule.js';

const MAX_JOBS = 50;
const MAX_INSTRUCTIONS = 4_000;
const MAX_NAME = 80;

/** A job as a person or the model asks for it. With `replaces`, what is not given stays as it is. */
export const JobForm = z.object({
  name: z.string().max(1_000).nullish(),
  schedule: z
    .string()
    .max(200)
    .nullish()
    .describe('Cron, a local ISO time, or words: "every weekday at 8:30", "in 20 minutes"'),
  instructions: z
    .string()
    .max(10 * MAX_INSTRUCTIONS)
    .nullish()
    .describe("In the asker's own words"),
  sources: z.array(z.string().max(200)).max(200).nullish().describe('"mail", #channels or "everything"'),
  deliverTo: z.string().max(320).nullish().describe('"me" (default), "mail", "page", a #channel or an address'),
  kind: z
    .enum(['digest', 'watch', 'task', 'reminder'])
    .nullish()
    .describe('A watch reports only when something matches'),
  zone: z.string().max(100).nullish().describe('Only if the asker names one'),
  replaces: z.string().max(200).nullish().describe('The job to edit'),
});
export type JobForm = z.infer<typeof JobForm>;

/** A job that has been checked, and waits for its owner's yes. `lines` say all of it but its instructions. */
export type Proposal = {
  readonly job: Omit<Job, 'cursor' | 'since' | 'failures'>;
  readonly before?: Job;
  readonly outlet: Outlet;
  /** What its delivery's grant lets it carry. */
  readonly carried: readonly Scope[];
  readonly daily: number;
  readonly keepsGrants: boolean;
  readonly lines: readonly string[];
};

const KIND_WORDS: Record<Job['kind'], string> = {
  digest: 'a digest of what is new',
  watch: 'a watch, which reports only when something new matches',
  task: 'a task for the model',
  reminder: 'a reminder',
};

/** Changes nothing. */
export async function propose(
  { core, engine }: Pick<Bot, 'core' | 'engine'>,
  person: Person,
  form: JobForm,
): Promise<Proposal> {
  if (!isMember(person)) throw new Fault('Only a member can have jobs.');
  const others = await jobsOf(core.store.db, person);
  const before = form.replaces?.trim() ? await jobNamed(core.store.db, person, form.replaces) : undefined;
  if (!before && others.filter(({ nextAt }) => nextAt).length >= MAX_JOBS)
    throw new Fault(`One person has at most ${MAX_JOBS} jobs. Delete one first.`);

  const sources = form.sources ? await readSources(core, person, form.sources) : (before?.sources ?? []);
  const kind = form.kind ?? before?.kind ?? (sources.length > 0 ? 'digest' : engine.hasModel ? 'task' : 'reminder');
  const instructions = stripInvisible(form.instructions ?? before?.instructions ?? '').trim();
  const name = stripInvisible(form.name ?? before?.name ?? '')
    .replace(/\s+/g, ' ')
    .trim();
  // The kind was only guessed, so an error about it would puzzle.
  if (!form.kind && !before && sources.length === 0 && instructions === '')
    throw new Fault('Say what the job is to do: give sources for a digest, such as "everything", or instructions.');
  checkWords(core, kind, name, instructions);
  if (kind !== 'reminder' && others.some((job) => job.id !== before?.id && job.nextAt && sameName(job.name, name)))
    throw new Fault('You have a job of that name already. Edit it, or choose another name.');
  if ((kind === 'digest' || kind === 'watch') !== sources.length > 0)
    throw new Fault(
      sources.length > 0
        ? `A ${kind} takes no sources. Leave them out, or make it a digest or a watch.`
        : `A ${kind} needs sources, such as "mail" or a #channel.`,
    );
  if (kind === 'task' && !engine.hasModel)
    throw new Fault('A task needs a model. Without one, a job can be a digest, a watch or a reminder.');

  const zone = readZone(form.zone?.trim() || before?.zone || (await zoneOf(core, person)));
  const timing = readSchedule(form.schedule ?? before?.schedule ?? '', zone, core.clock());
  const outlet = await readOutlet(core, person, form.deliverTo ?? before?.outlet.typed ?? '');
  if (outlet.as && sources.some(({ key }) => key === EVERYTHING))
    throw new Fault('A report that others can read must name its sources, so that its grant can.');
  const id = before?.id ?? newId('j');
  const read = (await sourcesNow(core, person, sources)).sources.map(scopesOf);
  const scopes = joinScopes(
    ...read,
    instructions && kind !== 'reminder' ? [instructionsScope({ id, ownerId: person.id })] : [],
  );
  const places = outlet.as ? [...outlet.as.plan.destinations, outlet.as.plan.copyAt ?? []].flat() : [];
  const carried = joinScopes(...(await Promise.all(places.map((place) => core.directory.unreadableAt(place, scopes)))));

  // Twice its runs, since its own posts there count too, and a day in UTC can hold a part of two of its days.
  const daily = usesADay(timing);
  const wanted = kind === 'watch' && !engine.hasModel ? watchedWords(instructions) : undefined;
  if (wanted?.length === 0)
    throw new Fault('Without a model a watch matches by words, so name what to look for, such as "contract signed".');
  const runs = nextRuns(timing, core.clock(), 3);
  const job = {
    ...timing,
    id,
    ownerId: person.id,
    name,
    kind,
    instructions,
    sources,
    outlet: { typed: outlet.typed, name: outlet.name },
    nextAt: runs[0],
  };
  const losesGrants =
    before && (versionOf(before).hash !== versionOf(job).hash || before.outlet.typed !== outlet.typed);
  const granted =
    before && !losesGrants ? (await grantsOfJob(core, before)).filter((grant) => grant.id !== deliveryGrantId(id)) : [];
  const staying = await Promise.all(
    granted.map(
      async (grant) =>
        `This grant stays: ${describeGrant(core, grant)}, ${await jobGrantTerms(core, grant.job?.sources ?? [], grant.daily)}`,
    ),
  );
  const lines = [
    before
      ? `“${before.name}” ${before.name === name ? 'is changed. It is' : `becomes “${name}”,`} ${KIND_WORDS[kind]}.`
      : `“${name}” is ${KIND_WORDS[kind]}.`,
    `When: ${describeTiming(timing)}.`,
    ...(isOnce(timing) ? [] : [`Next runs: ${runs.map((time) => localTime(time, zone)).join('; ')}.`]),
    ...(sources.length > 0 ? [`It reads: ${sources.map((source) => source.name).join(', ')}.`] : []),
    `It reports to: ${outlet.name}.`,
    ...(outlet.as?.plan.remarks ?? []),
    outlet.as
      ? `It gets one grant: to write to ${outlet.name}, ${await jobGrantTerms(core, carried, daily)}`
      : 'It needs no grant to report. Whatever else it tries to do, and has no grant for, waits for you in its report.',
    ...staying,
    ...(wanted ? [`No model is set, so it looks for most of these words: ${wanted.join(', ')}.`] : []),
    ...(losesGrants ? ['The grants that it has now end.'] : []),
  ];
  return { job, before, outlet, carried, daily, keepsGrants: !losesGrants, lines };
}

function checkWords({ scrubber }: Core, kind: Job['kind'], name: string, instructions: string): void {
  if (wordsOf(name).length === 0 || name.length > MAX_NAME)
    throw new Fault(`Give the job a name, in at most ${MAX_NAME} characters.`);
  if (instructions === '' && kind !== 'digest')
    throw new Fault(
      `Give the instructions: what the ${kind} is to ${{ watch: 'look for', task: 'do', reminder: 'say' }[kind]}.`,
    );
  if (instructions.length > MAX_INSTRUCTIONS)
    throw new Fault(`Shorten the instructions to ${MAX_INSTRUCTIONS.toLocaleString('en')} characters.`);
  if (scrubber.find(`${name}\n${instructions}`).length > 0)
    throw new Fault('The job holds a credential, and those are never kept. Take it out.');
}

/** As Slack has it, or else that of their latest job, or else this machine's. */
export async function zoneOf(core: Core, person: Person): Promise<string> {
  const machine = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    (await core.directory.zoneOf(person.id)) ??
    (await jobsOf(core.store.db, person)).at(-1)?.zone ??
    (machine?.includes('/') ? machine : 'UTC')
  );
}

/** What a person is offered first. */
export const FIRST_DIGEST = {
  name: 'Morning digest',
  schedule: 'every weekday at 8:30',
  sources: [EVERYTHING],
} satisfies JobForm;
