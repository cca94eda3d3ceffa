import type { Core } from '../../bot/core.js';
import type { StoredCall } from '../../bot/gate/calls.js';
import { sourceLines } from '../../bot/memory/recall.js';
import { reviewQueue } from '../../bot/memory/review.js';
import type { Message } from '../../bot/message.js';
import type { Run } from '../../bot/run/run.js';
import { literal } from '../../bot/say.js';
import { mayBeGranted } from '../../guard/grant.js';
import type { Phrase } from '../../guard/outgoing/check.js';
import { checkLines, checkMarkdown, joinChecked, withoutHeadings } from '../../guard/outgoing/check.js';
import { linksIn } from '../../guard/outgoing/document.js';
import { printPlain } from '../../guard/outgoing/print.js';
import { accountedLinks } from '../../guard/reading.js';
import type { Job } from '../job.js';
import { jobUrl } from '../job.js';
import type { JobRun } from '../record.js';
import { isOnce, localTime } from '../schedule.js';
import type { Findings } from './write.js';

const LATE_AFTER = 10 * 60_000;

export type Report = { readonly message: Message; readonly links: readonly string[] };

/** The report itself, as everybody at its destination may see it. */
export function reportOf(core: Core, job: Job, run: Run, row: JobRun, findings: Findings): Report {
  const accounted = [...findings.links, ...accountedLinks(run.reading)];
  const day = localTime(row.due_at, job.zone).replace(/,.*/, '');
  const title = `${row.cause === 'trial' ? 'Trial run: ' : ''}${job.kind === 'reminder' ? 'Reminder' : `${job.name}, ${day}`}`;
  const late =
    row.started_at - row.due_at > LATE_AFTER
      ? [`*This is late: it was due on ${localTime(row.due_at, job.zone)}.*`]
      : [];
  const pieces = [`## ${literal(title)}`, ...late, ...findings.pieces].filter(Boolean);
  const text = joinChecked(
    ...pieces.map((piece) =>
      typeof piece === 'string'
        ? checkMarkdown(piece, accounted, core.scrubber)
        : withoutHeadings(checkMarkdown(piece.model, accounted, core.scrubber)),
    ),
  );
  const lines = [
    ...findings.remarks,
    ...(text.scrubbed ? ['I took a credential out of this report.'] : []),
    ...sourceLines(run),
  ];
  const footer = lines.length > 0 ? checkLines(lines, core.scrubber, accounted) : undefined;
  const message: Message = { kind: 'message', title: printPlain(text.blocks.slice(0, 1)), text, footer, offers: [] };
  return { message, links: linksIn(text.blocks) };
}

/** What is for the owner alone: what was held, refused and done, and what went wrong with a source. */
export async function ownersPart(
  core: Core,
  job: Job,
  run: Run,
  held: readonly StoredCall[],
  isOwnReport: boolean,
  covered = 0,
): Promise<Pick<Message, 'text' | 'footer' | 'offers'>> {
  const url = jobUrl(core, job);
  const lines = held.map(
    ({ hold, plan }) =>
      `- ${literal(`${hold?.title}${plan.destinations.length > 0 ? `, to ${plan.destinations.map(({ name }) => name).join(', ')}` : ''}`)}. [${hold?.job?.sources.every(mayBeGranted) ? 'See it, and allow it' : 'See it'}](${url})`,
  );
  const heading = run.job?.isTrial ? 'Grants that it would need' : 'Not done, waiting on a person';
  const { total } =
    isOwnReport && job.kind === 'digest' ? await reviewQueue(core, run.person, { offset: 0, limit: 0 }) : { total: 0 };
  const notes: Phrase[][] = [
    ...[...run.notes].map((note) => [note]),
    ...(run.job?.isTrial
      ? [
          [
            `A trial run acts on nothing, and leaves all of this for the next real one.${held.length > 0 ? '' : ' It needed no grant that it lacks.'}`,
          ],
        ]
      : []),
    ...(total > 0
      ? [
          [
            {
              words: `${total} ${total === 1 ? 'memory waits' : 'memories wait'} for your review`,
              url: `${core.pageUrl}/review`,
            },
            '.',
          ],
        ]
      : []),
    ...(covered > 0 ? [[{ words: 'See all that was new', url: `${url}/read?run=${run.id}` }]] : []),
    ...(job.kind === 'reminder' && isOnce(job) ? [] : [[{ words: 'Change or pause this job', url }]]),
  ];
  return {
    text: checkMarkdown(held.length > 0 ? `## ${heading}\n\n${lines.join('\n')}` : '', [url], core.scrubber),
    footer: notes.length > 0 ? checkLines(notes, core.scrubber) : undefined,
    offers: run.offers,
  };
}

export function joined(first: Message, second: Pick<Message, 'text' | 'footer' | 'offers'>): Message {
  const footers = [first.footer ?? [], second.footer ?? []].flat();
  return {
    ...first,
    text: joinChecked(first.text, second.text),
    footer: footers.length > 0 ? joinChecked(...footers) : undefined,
    offers: [...first.offers, ...second.offers],
  };
}

/** For those at the destination, who may not see whom a held call was for. */
export function othersPart(
  core: Core,
  run: Run,
  held: readonly StoredCall[],
): Pick<Message, 'text' | 'footer' | 'offers'> {
  const titles = held.map(({ hold }) => hold?.title).join(', ');
  const lines = [
    ...(held.length > 0 ? [`Not done, waiting on a person: ${titles}.`] : []),
    `Sent by a job of ${run.person.name}'s.`,
  ];
  return { text: joinChecked(), footer: checkLines(lines, core.scrubber), offers: [] };
}
