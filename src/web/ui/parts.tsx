import type { Child, FC, PropsWithChildren } from 'hono/jsx';
import type { Check } from '../../bot/check.js';
import type { Button } from '../../bot/message.js';
import { withQuery } from '../input.js';
import type { Visit } from '../site.js';
import { figure, relative } from './format.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';
export type Fields = Record<string, string | number | undefined>;

export const Icon: FC<{ d: string }> = ({ d }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={d} />
  </svg>
);

export const Pill: FC<PropsWithChildren<{ tone?: Tone }>> = ({ tone = 'plain', children }) => (
  <span class={`pill ${tone}`}>{children}</span>
);

export const When: FC<{ time: number; now: number }> = ({ time, now }) => (
  <time datetime={new Date(time).toISOString()} title={new Date(time).toUTCString()}>
    {relative(time, now)}
  </time>
);

export const Empty: FC<PropsWithChildren<{ icon?: string; title: string }>> = ({ icon, title, children }) => (
  <div class="empty">
    {icon && <Icon d={icon} />}
    <p class="strong">{title}</p>
    <p>{children}</p>
  </div>
);

export const Hidden: FC<{ fields: Fields }> = ({ fields }) => (
  <>
    {Object.entries(fields).map(
      ([name, value]) => value !== undefined && <input type="hidden" name={name} value={value} />,
    )}
  </>
);

/** A form that is one button. */
export const Post: FC<PropsWithChildren<{ to: string; fields?: Fields; look?: 'primary' | 'danger' }>> = ({
  to,
  fields = {},
  look,
  children,
}) => (
  <form method="post" action={to}>
    <Hidden fields={fields} />
    <button type="submit" class={look}>
      {children}
    </button>
  </form>
);

/** One of the core's buttons. */
export const Act: FC<{ button: Button; fields?: Fields }> = ({ button: { label, verb, target }, fields }) => (
  <Post
    to="/act"
    fields={{ ...fields, verb, target }}
    look={verb === 'approve' ? 'primary' : verb === 'deny' || verb === 'revoke' ? 'danger' : undefined}
  >
    {label}
  </Post>
);

/** A button that unfolds a text box. It needs no script. */
export const Editor: FC<{ label: string; submit: string; to: string; fields: Fields; text: string }> = ({
  label,
  submit,
  to,
  fields,
  text,
}) => (
  <details class="editor">
    <summary class="button">{label}</summary>
    <form class="stack" method="post" action={to}>
      <Hidden fields={fields} />
      <textarea name="text" rows={5} aria-label="The text" required>
        {text}
      </textarea>
      <button type="submit" class="primary">
        {submit}
      </button>
    </form>
  </details>
);

export const Choice: FC<{ label: string; name: string; chosen?: string; options: Record<string, string> }> = ({
  label,
  name,
  chosen,
  options,
}) => (
  <label>
    {label}
    <select name={name}>
      {Object.entries(options).map(([value, words]) => (
        <option value={value} selected={value === (chosen ?? '')}>
          {words}
        </option>
      ))}
    </select>
  </label>
);

export const Pager: FC<{ visit: Visit; page: number; size: number; total: number }> = ({ visit, page, size, total }) =>
  total <= size ? null : (
    <nav class="pager" aria-label="Pages">
      {page > 1 && <a href={withQuery(visit, { page: page - 1 })}>Previous</a>}
      <span>
        Page {figure(page)} of {figure(Math.ceil(total / size))}
      </span>
      {page * size < total && <a href={withQuery(visit, { page: page + 1 })}>Next</a>}
    </nav>
  );

/** One line of a list, with its buttons at the end. */
export const Row: FC<PropsWithChildren<{ title: Child; note?: Child }>> = ({ title, note, children }) => (
  <li class="row">
    <div>
      <p class="strong">{title}</p>
      {note && <p class="muted">{note}</p>}
    </div>
    <div class="buttons">{children}</div>
  </li>
);

/** Code's own sentence, with its commands in backticks. */
export const Sentence: FC<{ text: string }> = ({ text }) => (
  <>{text.split('`').map((piece, index) => (index % 2 === 1 ? <code>{piece}</code> : piece))}</>
);

const STATES: Record<Check['state'], [Tone, string]> = {
  ok: ['good', 'Working'],
  off: ['plain', 'Not set up'],
  warning: ['warn', 'Needs a look'],
  failing: ['bad', 'Failing'],
};

export const StatePill: FC<{ state: Check['state']; words?: string }> = ({ state, words }) => (
  <Pill tone={STATES[state][0]}>{words ?? STATES[state][1]}</Pill>
);

export const Checks: FC<{ checks: readonly Check[] }> = ({ checks }) => (
  <ul class="card rows">
    {checks.map(({ name, state, detail }) => (
      <Row title={name} note={<Sentence text={detail} />}>
        <StatePill state={state} />
      </Row>
    ))}
  </ul>
);

export const Tick: FC<{ name: string; value: string; on: boolean; label: string }> = ({ name, value, on, label }) => (
  <label class="tick">
    <input type="checkbox" name={name} value={value} checked={on} />
    <bdi>{label}</bdi>
  </label>
);
