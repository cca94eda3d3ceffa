import type { Core } from '../../bot/core.js';
import type { Outlet } from '../../bot/door.js';
import { storeCall } from '../../bot/gate/calls.js';
import { describeHold } from '../../bot/gate/card.js';
import { judgeAndSpend, recordVerdict } from '../../bot/gate/judge.js';
import { ours, type Run, unattendedRun } from '../../bot/run/run.js';
import { packEntries } from '../../bot/run/turn.js';
import type { Incoming } from '../../guard/content.js';
import { admit } from '../../guard/content.js';
import type { Scope } from '../../guard/label.js';
import { OURS } from '../../guard/label.js';
import { printMarkdown } from '../../guard/outgoing/print.js';
import { inherit } from '../../guard/reading.js';
import type { Job } from '../job.js';
import { instructionsScope } from '../job.js';
import type { JobRun } from '../record.js';
import type { Report } from './messages.js';
import { reportOf } from './messages.js';
import type { Findings } from './write.js';
import { newsNote } from './write.js';

/** A report, with the run whose reading labels it. */
export type Version = Report & { readonly run: Run };

/**
 * A report to anybody else is decided like any other call of the job's, and held without a grant. A stranger can make the
 * model read what the grant does not cover, and must not stop the job by that, so code's own list then goes instead.
 */
export async function versionFor(
  core: Core,
  job: Job,
  run: Run,
  row: JobRun,
  { tool, plan }: NonNullable<Outlet['as']>,
  findings: Findings,
  report: Report,
): Promise<Version | undefined> {
  const traces = plan.destinations.map(({ kind, id }) => ({ kind, id, from: 'the job' }));
  const isAllowed = async (version: Version): Promise<boolean> => {
    const call = { args: {}, plan: { ...plan, traces }, text: version.message.text };
    const { facts, verdict } = await judgeAndSpend(core, version.run, tool, call);
    await recordVerdict(core, version.run, tool, verdict, call);
    if (verdict.kind === 'hold' && version.run === run)
      await storeCall(
        core,
        run,
        tool,
        call,
        await describeHold(core, run, { title: 'Deliver the report', outgoing: 'report' }, facts, verdict.reason),
      );
    return verdict.kind === 'allow' || verdict.kind === 'report';
  };
  if (await isAllowed({ ...report, run })) return { ...report, run };
  if (!findings.plain?.scopes) return undefined;

  const clean = unattendedRun(run.person, core.scrubber, run.id);
  clean.job = run.job;
  clean.load([newsNote(findings.plain.scopes, findings.covered)]);
  const plain = {
    ...reportOf(core, job, clean, row, { ...findings, ...findings.plain }),
    run: clean,
  };
  return (await isAllowed(plain)) ? plain : undefined;
}

/** The report as a turn. Once it stands in a channel, what it shows of the job's instructions belongs to that channel. */
export function asTurn(core: Core, job: Job, { run, message, links }: Version, place?: Scope): string {
  const label = inherit(run.reading);
  const placed = (scopes: readonly Scope[]): Scope[] =>
    scopes.map((scope) => (scope === instructionsScope(job) ? (place ?? scope) : scope));
  const report: Incoming = {
    text: printMarkdown(message.text.blocks),
    label: { ...label, scopes: placed(label.scopes), carried: placed(label.carried) },
    links: links.map((url) => ({ url, from: 'record' })),
  };
  return packEntries([
    { role: 'input', contents: [admit(ours('A job has run, and you have sent this report.'), OURS, core.scrubber)] },
    { role: 'model', calls: [], contents: [admit(report, OURS, core.scrubber)] },
  ]);
}
