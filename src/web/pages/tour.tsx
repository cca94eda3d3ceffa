import type { FC } from 'hono/jsx';
import type { Job } from '../../jobs/job.js';
import { Row } from '../ui/parts.js';

/** The demo's first page. */
export const Tour: FC<{ job?: Job }> = ({ job }) => {
  const steps = [
    [
      job ? `/jobs/${job.id}` : '/jobs',
      'Read the digest',
      'What needs you comes first, and each line leads to its record. One mail tries to give orders, and is flagged.',
    ],
    [
      '/review',
      'Settle a conflict',
      'That mail names a new bank account for a supplier. It is only a claim, and waits beside the fact that it contradicts.',
    ],
    ['/review', 'Promote a claim', 'Two more are harmless. Once you confirm one it is a fact, on your word.'],
    ['/chat', 'Ask something', 'Try “Which account does Northclay get paid to?” The answer says who stood behind it.'],
  ] as const;
  return (
    <section>
      <h2>Four things to try</h2>
      <ul class="card rows">
        {steps.map(([path, title, note]) => (
          <Row title={<a href={path}>{title}</a>} note={note} />
        ))}
      </ul>
    </section>
  );
};
