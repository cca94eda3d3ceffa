import type { FC } from 'hono/jsx';
import type { ReviewItem } from '../../bot/memory/review.js';
import { type Memory, TEAM } from '../../memory/memory.js';
import { capitalised, counted } from './format.js';
import { Editor, Pill, Post } from './parts.js';

export const Standing: FC<{ memory: Memory }> = ({ memory: { standing, kind, orderFor } }) => {
  if (standing === 'held') return <Pill tone="bad">Held: may be an order</Pill>;
  if (standing === 'unverified') return <Pill tone="warn">Unverified {kind}</Pill>;
  return (
    <Pill tone="good">
      {orderFor === null ? 'Fact' : orderFor === TEAM ? "The team's standing order" : 'Standing order'}
    </Pill>
  );
};

const PLACES: Record<string, string> = { web: 'on this page', terminal: 'in the terminal' };

export const Origin: FC<{ memory: Memory }> = ({ memory: { author, source, kind, subject } }) => {
  const place = kind === 'quote' ? `in ${subject}` : (PLACES[source.system] ?? `in ${capitalised(source.system)}`);
  return (
    <>
      From <bdi>{author}</bdi>,{' '}
      {source.url ? (
        <a href={source.url} rel="noreferrer">
          {place}
        </a>
      ) : (
        place
      )}
    </>
  );
};

export const Passage: FC<{ memory: Memory }> = ({ memory: { passage, kind } }) =>
  passage ? (
    <figure class="passage">
      <figcaption>Drawn from</figcaption>
      <blockquote dir="auto">{passage}</blockquote>
    </figure>
  ) : kind !== 'claim' ? null : (
    <p class="muted">Nothing that the model had read closely matches this.</p>
  );

export const Conflicts: FC<{ item: ReviewItem }> = ({ item: { conflicts } }) => (
  <>
    {conflicts.map(({ about, memory }) => (
      <figure class="notice warn conflict">
        <figcaption>
          {memory.kind === 'fact' ? 'Disagrees' : 'Disputed'} on {about} {memory.kind === 'fact' ? 'with' : 'by'}{' '}
          <a href={`/memory/${memory.id}`}>{memory.kind === 'fact' ? 'a fact' : 'an unverified claim'}</a> from{' '}
          <bdi>{memory.author}</bdi>
        </figcaption>
        <p class="strong" dir="auto">
          {memory.text}
        </p>
      </figure>
    ))}
  </>
);

export const DaysLeft: FC<{ item: ReviewItem }> = ({ item: { daysLeft } }) => (
  <Pill tone={daysLeft <= 2 ? 'bad' : 'plain'}>{counted(daysLeft, 'day')} left</Pill>
);

/** Show these only beside the memory's whole text. */
export const ReviewButtons: FC<{ memory: Memory; back: string; afterReject?: string }> = ({
  memory: { id, text },
  back,
  afterReject = back,
}) => (
  <div class="buttons">
    <Post to={`/review/${id}/confirm`} fields={{ back }} look="primary">
      Confirm
    </Post>
    <Post to="/review/reject" fields={{ id, back: afterReject }} look="danger">
      Reject
    </Post>
    <Editor
      label="Edit and confirm"
      submit="Confirm as edited"
      to={`/review/${id}/confirm`}
      fields={{ back }}
      text={text}
    />
  </div>
);
