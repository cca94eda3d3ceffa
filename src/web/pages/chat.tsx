import { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import { z } from 'zod';
import { Fault } from '../../guard/fault.js';
import { newId } from '../../store/ids.js';
import { sendChat, threadOf } from '../chat/door.js';
import { chatsOf, isBusy, type Line, linesOf, MAX_LINES } from '../chat/transcript.js';
import { formOf, Id, idOf, Text } from '../input.js';
import { goTo } from '../session.js';
import type { Env, Section, Visit } from '../site.js';
import { Prose } from '../ui/checked.js';
import { figure } from '../ui/format.js';
import { HeldCall } from '../ui/held-call.js';
import { page } from '../ui/layout.js';
import { Act, Empty, Hidden, Post, Row, When } from '../ui/parts.js';
import { isStillBusy } from '../waiting.js';

const MAX_MESSAGE = 40_000;
const ICON = 'M4 5h16v11h-9l-4.5 4v-4H4z';

const Said: FC<{ id: string; line: Line; now: number }> = ({ id, line, now }) => {
  if (line.kind === 'card')
    return (
      <div class="stack" id={id}>
        {line.items.map((item) => (
          <HeldCall item={item} now={now} fields={{ line: id }} />
        ))}
        {line.all && (
          <div class="buttons">
            <Act button={line.all} fields={{ line: id }} />
          </div>
        )}
      </div>
    );
  if (line.kind === 'said') {
    return (
      <p class="said" id={id} dir="auto">
        <span class="unseen">You: </span>
        {line.text}
      </p>
    );
  }
  return (
    <div class="answer stack" id={id}>
      <span class="unseen">Sayso: </span>
      <Prose text={line.text} />
      {line.offers.map(({ text, buttons }, offer) => (
        <div class="notice">
          <Prose text={text} />
          <div class="buttons">
            {buttons.map((button) => (
              <Act button={button} fields={{ line: id, offer }} />
            ))}
          </div>
        </div>
      ))}
      {line.footer && (
        <footer class="muted">
          <Prose text={line.footer} />
        </footer>
      )}
    </div>
  );
};

async function show(visit: Visit, chatId: string): Promise<Response> {
  const { core, person, site } = visit.var;
  const thread = threadOf(person, chatId);
  // Asked first: the other way round, an answer that lands between the two would never be shown.
  const busy = await isStillBusy(visit, () => isBusy(core, thread));
  const lines = await linesOf(core, person, thread);
  const earlier = lines.length === 0 ? await chatsOf(core, person) : [];
  const aside = lines.length > 0 && (
    <a class="button" href="/chat">
      New chat
    </a>
  );
  return page(
    visit,
    {
      title: 'Chat',
      lead: 'Only you can read this. What you quote with > or paste between ``` counts as outside content.',
      aside,
      busy,
    },
    <>
      <div
        class="transcript"
        id="transcript"
        role="log"
        aria-label="The conversation"
        data-live
        data-busy={busy ? '' : undefined}
      >
        {lines.length === 0 && (
          <Empty
            icon={ICON}
            title={site.bot.engine.hasModel ? 'Ask anything' : 'No model is connected, so Sayso answers from memory'}
          >
            Type <code>remember</code> to teach it a fact, <code>forget</code> to drop one, or <code>help</code>.
          </Empty>
        )}
        {lines.length === MAX_LINES && <p class="muted">Only the last {MAX_LINES} messages are shown.</p>}
        {lines.map(({ id, line }) => (
          <Said id={id} line={line} now={core.clock()} />
        ))}
        {busy && (
          <div class="buttons working" id="working">
            <span class="muted">Working…</span>
            <Post to={`/chat/${chatId}/stop`}>Stop</Post>
          </div>
        )}
      </div>
      <form class="composer" method="post" action={`/chat/${chatId}`}>
        <Hidden fields={{ nonce: newId('n') }} />
        <textarea
          name="text"
          rows={2}
          aria-label="Your message"
          placeholder="Message Sayso"
          required
          autofocus
          data-enter-sends
        />
        <button type="submit" class="primary">
          Send
        </button>
      </form>
      {earlier.length > 0 && (
        <section>
          <h2>Earlier chats</h2>
          <ul class="card rows">
            {earlier.map(({ thread: key, title, at }) => (
              <Row
                title={
                  <a class="clamp" href={`/chat/${key.split(':').at(-1)}`} dir="auto">
                    {title}
                  </a>
                }
                note={<When time={at} now={core.clock()} />}
              />
            ))}
          </ul>
        </section>
      )}
    </>,
  );
}

const routes = new Hono<Env>()
  .get('/', (visit) => show(visit, newId('t')))
  .get('/:id', (visit) => show(visit, idOf(visit)))
  .post('/:id', async (visit) => {
    const { core, person } = visit.var;
    const { text, nonce } = await formOf(visit, z.object({ text: Text, nonce: Id }));
    if (text.trim() === '') throw new Fault('Type a message first.');
    if (text.length > MAX_MESSAGE)
      throw new Fault(`A message holds at most ${figure(MAX_MESSAGE)} characters. Send it in parts.`);
    await sendChat(core, person, threadOf(person, idOf(visit)), nonce, text.trim());
    return goTo(visit, `/chat/${idOf(visit)}`);
  })
  .post('/:id/stop', (visit) => {
    visit.var.site.bot.working.stop(threadOf(visit.var.person, idOf(visit)));
    return goTo(visit, `/chat/${idOf(visit)}`);
  });

export const chat: Section = { path: '/chat', label: 'Chat', icon: ICON, routes };
