import type { FC } from 'hono/jsx';
import type { AuditRow, DayCount } from '../../bot/audit-trail.js';
import { DAY, dayOf } from '../../store/clock.js';
import { capitalised, figure } from './format.js';
import { Pill, type Tone, When } from './parts.js';

/** The guard's verdicts, in groups. The key is the group's name in a filter and in the style sheet. */
export const VERDICTS = {
  allowed: { words: 'Allowed', tone: 'good', verdicts: ['allow'] },
  held: { words: 'Held', tone: 'warn', verdicts: ['hold'] },
  refused: { words: 'Refused', tone: 'bad', verdicts: ['refuse'] },
  reported: { words: 'Let through by report mode', tone: 'warn', verdicts: ['would hold', 'would refuse'] },
} satisfies Record<string, { words: string; tone: Tone; verdicts: string[] }>;

export const CHART_DAYS = 14;

export const Verdict: FC<{ verdict: string }> = ({ verdict }) => {
  const group = Object.values(VERDICTS).find(({ verdicts }) => verdicts.includes(verdict));
  return (
    <Pill tone={group?.tone ?? (verdict === 'raised' ? 'bad' : 'plain')}>
      {group?.verdicts.length === 1 ? group.words : capitalised(verdict)}
    </Pill>
  );
};

export const AuditTable: FC<{ rows: readonly AuditRow[]; now: number }> = ({ rows, now }) => (
  <div class="card flush">
    <table class="folds">
      <thead>
        <tr>
          <th>When</th>
          <th>Who</th>
          <th>What</th>
          <th>Verdict</th>
          <th>Why</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ at, person, subject, verdict, rule, reason, runId }) => (
          <tr>
            <td class="muted tight">
              <When time={at} now={now} />
            </td>
            <td class="name">
              <bdi>{person}</bdi>
            </td>
            <td class="tight">{runId ? <a href={`/audit/runs/${runId}`}>{subject}</a> : subject}</td>
            <td>
              <Verdict verdict={verdict} />
            </td>
            <td class="wide">
              {reason}{' '}
              {rule ? (
                <a class="tight" href={`/guard#rule-${rule}`}>
                  Rule {rule}
                </a>
              ) : null}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

/** A stacked bar for each day. Each bar says its figures in words too. */
export const VerdictChart: FC<{ counts: readonly DayCount[]; now: number }> = ({ counts, now }) => {
  const sum = (verdicts: readonly string[], day?: number): number =>
    counts
      .filter((row) => verdicts.includes(row.verdict) && (day ?? row.day) === row.day)
      .reduce((total, { count }) => total + count, 0);
  const groups = Object.entries(VERDICTS).filter(([name, { verdicts }]) => name !== 'reported' || sum(verdicts) > 0);
  const days = Array.from({ length: CHART_DAYS }, (_, index) => {
    const day = dayOf(now) - CHART_DAYS + 1 + index;
    const parts = groups.map(([name, { words, verdicts }]) => ({ name, words, count: sum(verdicts, day) }));
    return { date: new Date(day * DAY), parts, total: parts.reduce((total, { count }) => total + count, 0) };
  });
  const tallest = Math.max(1, ...days.map(({ total }) => total));
  return (
    <figure class="card stack">
      <figcaption class="split">
        <span class="strong">Tool calls by day (UTC)</span>
        <span class="legend">
          {groups.map(([name, { words, verdicts }]) => (
            <span class={name}>
              {words} {figure(sum(verdicts))}
            </span>
          ))}
        </span>
      </figcaption>
      <div class="chart">
        {days.map(({ date, parts, total }) => {
          let top = tallest;
          return (
            <div>
              <svg viewBox={`0 0 1 ${tallest}`} preserveAspectRatio="none" role="img">
                <title>{`${date.toUTCString().slice(0, 11)}: ${parts.map(({ words, count }) => `${words} ${count}`).join(', ')}`}</title>
                {parts.map(({ name, count }) => {
                  top -= count;
                  return <rect class={name} x="0" y={top} width="1" height={count} />;
                })}
              </svg>
              <span class="strong">{total || ''}</span>
              <span class="muted">{date.getUTCDate()}</span>
            </div>
          );
        })}
      </div>
    </figure>
  );
};
