import type { FC } from 'hono/jsx';
import { type AuditRow, AuditTrail, type RunRecord } from '../../bot/audit-trail.js';
import type { Core } from '../../bot/core.js';
import type { Entry } from '../../bot/run/turn.js';
import type { Content } from '../../guard/content.js';
import { SIGN_WORDS } from '../../guard/signs.js';
import { notFound } from '../errors.js';
import { idOf } from '../input.js';
import type { Visit } from '../site.js';
import { capitalised, counted } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Pill, Row, When } from '../ui/parts.js';
import { Verdict } from '../ui/verdicts.js';

const MAX_DECISIONS = 200;
const SHORT = 400;
const ORIGINS = {
  typed: 'Own words',
  fact: 'Trusted fact',
  job: "A job's instructions",
  team: "From the team's own server",
  ours: 'From Sayso',
  outside: 'Outside content',
  model: 'Written by the run',
};

/** An entry's details, with a line for each argument. */
function linesOf(detail: string): string {
  const { args, marked: _, ...rest } = JSON.parse(detail);
  return [...Object.entries(args ?? {}), ...Object.entries(rest).filter(([, value]) => String(value) !== '')]
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join('\n');
}

const Decision: FC<{ row: AuditRow }> = ({ row: { subject, verdict, reason, rule, detail } }) => (
  <Row
    title={subject}
    note={
      <>
        {reason} {rule ? <a href={`/guard#rule-${rule}`}>Rule {rule}</a> : null}
        {detail && <code class="detail">{linesOf(detail)}</code>}
      </>
    }
  >
    <Verdict verdict={verdict} />
  </Row>
);

async function stepOf(core: Core, run: RunRecord, entry: Entry, content: Content) {
  const { label, text, title, signs, memoryId } = content;
  const marks = run.marksRun(content) && label.origin !== 'model';
  const calls = entry.role === 'model' ? entry.calls.map(({ tool, args }) => `${tool} ${JSON.stringify(args)}`) : [];
  const body = [text, ...calls].filter(Boolean).join('\n');
  const about = [
    entry.role === 'result' && `Result of ${entry.call.tool}`,
    title && capitalised(title),
    label.origin !== 'ours' && label.origin !== 'model' && `By ${label.author.name} in ${label.system}`,
    label.origin !== 'ours' && `Readable by ${await core.directory.describeReaders(label.scopes)}`,
  ];
  return (
    <li class="stack">
      <div class="meta">
        <Pill tone={marks ? 'warn' : label.origin === 'typed' || label.origin === 'fact' ? 'good' : 'plain'}>
          {ORIGINS[label.origin]}
        </Pill>
        {signs.map((sign) => (
          <Pill tone="bad">Flag: it {SIGN_WORDS[sign]}</Pill>
        ))}
        <span class="muted">{about.filter(Boolean).join(' · ')}</span>
      </div>
      {memoryId ? (
        <a href={`/memory/${memoryId}`}>The memory {memoryId}</a>
      ) : body.length > SHORT ? (
        <details>
          <summary>{counted(body.length, 'character')}</summary>
          <pre>{body}</pre>
        </details>
      ) : (
        <pre>{body}</pre>
      )}
    </li>
  );
}

/** One run: what it read, and why each call went as it did. */
export async function showRun(visit: Visit): Promise<Response> {
  const { core, person } = visit.var;
  const trail = await AuditTrail.for(core, person);
  const run = await trail.run(idOf(visit));
  if (!run) throw notFound();
  const decisions = (await trail.rows({ runId: idOf(visit) }, MAX_DECISIONS)).reverse();
  const steps = await Promise.all(
    run.entries.flatMap((entry) => entry.contents.map((content) => stepOf(core, run, entry, content))),
  );
  const { place, url } = run.seat;
  const where = place.kind === 'person' ? 'in private' : `in ${place.name}`;
  const lead = (
    <>
      <bdi>{run.asker}</bdi> asked{' '}
      {url ? (
        <a href={url} rel="noreferrer">
          {where}
        </a>
      ) : (
        where
      )}
      , <When time={run.at} now={core.clock()} />.
    </>
  );
  return page(
    visit,
    {
      title: 'A run',
      lead,
      aside: (
        <a class="button" href="/audit">
          Back to the audit
        </a>
      ),
    },
    <>
      <div class="meta">
        <Pill tone={run.marked ? 'warn' : 'good'}>{run.marked ? 'Marked: it read outside content' : 'Unmarked'}</Pill>
        {run.failed && <Pill tone="bad">Failed</Pill>}
        {run.removed && <Pill>Removed from its conversation</Pill>}
        <Pill>{counted(run.tokens, 'token')}</Pill>
      </div>
      {decisions.length > 0 && (
        <section>
          <h2>What was decided</h2>
          <ol class="card rows">
            {decisions.map((row) => (
              <Decision row={row} />
            ))}
          </ol>
        </section>
      )}
      <section>
        <h2>What it read and wrote</h2>
        {run.earlierTurns && (
          <p class="muted">It also had the earlier turns of its conversation, with their marks and scopes.</p>
        )}
        {run.hidden > 0 && (
          <p class="notice">
            {counted(run.hidden, 'text')} that you may no longer read {run.hidden === 1 ? 'is' : 'are'} left out.
          </p>
        )}
        <ol class="card rows">{steps}</ol>
      </section>
    </>,
  );
}
