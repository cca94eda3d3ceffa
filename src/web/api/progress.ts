import { z } from 'zod';
import type { Core } from '../../bot/core.js';
import type { StoredCall } from '../../bot/gate/calls.js';
import { callsOf } from '../../bot/gate/calls.js';
import { cardItem } from '../../bot/gate/card.js';
import type { Message } from '../../bot/message.js';
import { clickKey } from '../../bot/run/inbox.js';
import type { Caller } from '../../bot/tokens.js';
import { Fault } from '../../guard/fault.js';
import { checkLines } from '../../guard/outgoing/check.js';
import { linksIn } from '../../guard/outgoing/document.js';
import { printPlain } from '../../guard/outgoing/print.js';
import { unpackScopes } from '../../store/scopes.js';
import { threadsOf } from './seat.js';

export const Progress = z.object({
  id: z.string(),
  conversation: z.string(),
  state: z
    .enum(['working', 'waiting', 'answered', 'failed'])
    .meta({ description: "`waiting`: a call waits for a click on its person's card." }),
  answers: z
    .array(
      z.object({
        text: z
          .string()
          .meta({ description: 'Plain text, checked like any answer. Show it as text, and not as Markdown or HTML.' }),
        links: z.array(z.string()).meta({ description: 'The URLs that are accounted for.' }),
        notes: z
          .array(z.string())
          .meta({ description: "What Sayso's code adds: sources, refusals, and what was done." }),
      }),
    )
    .meta({ description: 'Another follows once a card has been approved. They are kept for 7 days.' }),
  held: z.array(
    z.object({
      tool: z.string(),
      state: z.enum(['held', 'approved', 'running', 'done', 'failed', 'unknown', 'denied', 'lapsed']),
    }),
  ),
  flags: z.array(z.string()).meta({ description: 'What it read that tries to give orders.' }),
});
export type Progress = z.infer<typeof Progress>;

/** How a request stands, with the turns that clicks have added to it. */
export async function progressOfRun(core: Core, caller: Caller, id: string): Promise<Progress | undefined> {
  const { db } = core.store;
  const first = await db.selectFrom('runs').select(['seq', 'thread', 'state']).where('id', '=', id).executeTakeFirst();
  const prefix = threadsOf(caller);
  if (!first?.thread.startsWith(prefix)) return undefined;
  const [way, conversation = ''] = first.thread.slice(prefix.length).split(':');
  if (way === 'calls') return undefined;
  if (first.state === 'waiting') return { id, conversation, state: 'working', answers: [], held: [], flags: [] };

  // Each is read before what follows from it, so that nothing is missed between two reads.
  const later = await db
    .selectFrom('runs')
    .select(['id', 'key', 'state', 'seat'])
    .where('thread', '=', first.thread)
    .where('seq', '>=', first.seq)
    .orderBy('seq')
    .execute();
  const own = later.filter((run) => run.id === id || JSON.parse(run.seat ?? '{}').replyTo?.run === id);
  const ids = own.map((run) => run.id);
  const cards = await Promise.all(ids.map((one) => callsOf(db, one)));
  const calls = cards
    .flat()
    .flatMap((call) => (call.hold ? [{ ...call, state: cardItem(call, call.hold, core.clock()).state }] : []));
  const unsent = await db
    .selectFrom('outbox')
    .select(['id', 'address'])
    .where('state', '=', 'waiting')
    .where('thread', '=', first.thread)
    .execute();
  const replies = await db
    .selectFrom('replies')
    .select(['id', 'message'])
    .where('run_id', '=', id)
    .orderBy('seq')
    .execute();
  const flags = await db.selectFrom('flags').select('about').where('run_id', 'in', ids).execute();

  const shown = await db
    .selectFrom('audit')
    .select('scopes')
    .where('run_id', 'in', ids)
    .where('verdict', '=', 'shown')
    .execute();
  if (
    (await core.directory.viewer(caller.person).unreadable(shown.flatMap(({ scopes }) => unpackScopes(scopes))))
      .length > 0
  )
    throw new Fault('Its answer draws on something that you may no longer read.');

  const isClickInHand = ({ id: callId, state }: StoredCall): boolean =>
    state !== 'held' &&
    state !== 'lapsed' &&
    (later.find(({ key }) => key === clickKey(callId))?.state ?? 'waiting') === 'waiting';
  const isOnItsWay = (parcel: (typeof unsent)[number]): boolean =>
    JSON.parse(parcel.address).to.run === id && !replies.some((reply) => reply.id === parcel.id);
  const settled = calls.some(({ state }) => state === 'held')
    ? 'waiting'
    : own.at(-1)?.state === 'answered'
      ? 'answered'
      : 'failed';
  return {
    id,
    conversation,
    state: calls.some(isClickInHand) || unsent.some(isOnItsWay) ? 'working' : settled,
    answers: replies.map(({ message }) => answerOf(JSON.parse(message))),
    held: calls.map(({ tool, state }) => ({ tool, state })),
    flags: flags.map(({ about }) => printPlain(checkLines([about], core.scrubber).blocks)),
  };
}

export function answerOf({ text, footer, offers }: Message): Progress['answers'][number] {
  const notes = [...offers.map((offer) => offer.text), ...(footer ? [footer] : [])];
  return {
    text: printPlain(text.blocks),
    links: [...new Set([text, ...notes].flatMap(({ blocks }) => linksIn(blocks)))],
    notes: notes.flatMap(({ blocks }) => printPlain(blocks).split('\n')).filter(Boolean),
  };
}
