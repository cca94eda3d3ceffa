import type { Child } from 'hono/jsx';
import { readableMemory } from '../../bot/memory/clicks.js';
import { mayForget } from '../../bot/memory/may-forget.js';
import { reviewItem } from '../../bot/memory/review.js';
import { wideningButtons } from '../../bot/memory/saved.js';
import type { Person } from '../../bot/people.js';
import { historyOf } from '../../memory/history.js';
import type { Memory } from '../../memory/memory.js';
import { idOf } from '../input.js';
import type { Visit } from '../site.js';
import { capitalised } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Conflicts, DaysLeft, Origin, Passage, ReviewButtons, Standing } from '../ui/memory-parts.js';
import { Act, Editor, Post, Row, When } from '../ui/parts.js';

function buttonsFor(person: Person, memory: Memory, here: string): Child {
  const { id, kind, text } = memory;
  const forget = <Act button={{ label: 'Forget', verb: 'forget', target: id }} fields={{ back: '/memory' }} />;
  if (kind === 'claim') return <ReviewButtons memory={memory} back={here} afterReject="/memory" />;
  if (kind === 'quote') {
    const to = `/review/${id}/confirm`;
    return (
      <div class="buttons">
        <Post to={to} fields={{ back: '/memory', text }} look="primary">
          Confirm as a fact
        </Post>
        {forget}
        <Editor label="Edit and confirm" submit="Confirm as edited" to={to} fields={{ back: '/memory' }} text={text} />
      </div>
    );
  }
  if (!mayForget(person, memory)) return <p class="muted">Only its author or an admin can forget it.</p>;
  const mayPublish = memory.personId === person.id && !memory.scopes.includes('anyone');
  return (
    <div class="buttons">
      {wideningButtons(person, memory).map((button) => (
        <Act button={button} />
      ))}
      {mayPublish && <Act button={{ label: 'Share with anyone, guests too', verb: 'publish', target: id }} />}
      {forget}
    </div>
  );
}

export async function showMemory(visit: Visit): Promise<Response> {
  const { core, person } = visit.var;
  const now = core.clock();
  const memory = await readableMemory(core, person, idOf(visit));
  const item = await reviewItem(core, person, memory);
  const history = await historyOf(core.store.db, memory.id);
  const versions = await core.revisions.earlierVersions(memory.id);
  const closed = await core.directory.viewer(person).unreadable(versions.flatMap(({ scopes }) => scopes));
  const earlier = versions.filter(({ scopes }) => !scopes.some((scope) => closed.includes(scope)));
  return page(
    visit,
    { title: 'A memory', lead: <a href="/memory">Back to all memories</a> },
    <>
      <article class="card stack">
        <div class="meta">
          <Standing memory={memory} />
          {memory.kind === 'claim' && <DaysLeft item={item} />}
          <code>{memory.id}</code>
        </div>
        <p class={memory.kind === 'quote' ? 'prose' : 'statement'} dir="auto">
          {memory.text}
        </p>
        <Conflicts item={item} />
        <Passage memory={memory} />
        <p class="muted">
          <Origin memory={memory} />, <When time={memory.createdAt} now={now} />. Readable by {item.readers}.
        </p>
        {buttonsFor(person, memory, visit.req.path)}
      </article>
      {history.length > 0 && (
        <section>
          <h2>History</h2>
          <ol class="card rows">
            {history.map(({ at, change, by }) => (
              <Row
                title={capitalised(change)}
                note={
                  <>
                    <bdi>{by ?? 'Somebody'}</bdi>, <When time={at} now={now} />
                  </>
                }
              />
            ))}
          </ol>
        </section>
      )}
      {earlier.length > 0 && (
        <section>
          <h2>What it replaced</h2>
          <ol class="card rows">
            {earlier.map((old) => (
              <Row
                title={<bdi>{old.text}</bdi>}
                note={
                  <>
                    <Origin memory={old} />, <When time={old.createdAt} now={now} />
                  </>
                }
              >
                {mayForget(person, old) && <Act button={{ label: 'Bring back', verb: 'restore', target: old.id }} />}
              </Row>
            ))}
          </ol>
        </section>
      )}
    </>,
  );
}
