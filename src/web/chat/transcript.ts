import type { Core } from '../../bot/core.js';
import type { Card, Message, Offer } from '../../bot/message.js';
import type { Person } from '../../bot/people.js';

export const MAX_LINES = 200;
const MAX_CHATS = 12;

/** What a chat shows: the person's own message, already scrubbed, or what Sayso delivered. */
export type Line = { readonly kind: 'said'; readonly text: string } | Message | Card;

export type Chat = { readonly thread: string; readonly title: string; readonly at: number };

/** Writing the same id again redraws that line, so a delivery that is tried twice shows once. */
export async function writeLine(
  { store, clock }: Core,
  personId: string,
  thread: string,
  id: string,
  line: Line,
): Promise<void> {
  const json = JSON.stringify(line);
  await store.db
    .insertInto('chat')
    .values({ id, person_id: personId, thread, line: json, created_at: clock() })
    .onConflict((row) => row.column('id').doUpdateSet({ line: json }).where('chat.person_id', '=', personId))
    .execute();
}

export async function linesOf({ store }: Core, person: Person, thread: string): Promise<{ id: string; line: Line }[]> {
  const own = store.db
    .selectFrom('chat')
    .select(['id', 'line'])
    .where('person_id', '=', person.id)
    .where('thread', '=', thread);
  const rows = await own.orderBy('seq', 'desc').limit(MAX_LINES).execute();
  return rows.reverse().map(({ id, line }) => ({ id, line: JSON.parse(line) }));
}

export async function replaceOffer(core: Core, person: Person, id: string, index: number, offer: Offer): Promise<void> {
  const own = core.store.db
    .selectFrom('chat')
    .select(['thread', 'line'])
    .where('id', '=', id)
    .where('person_id', '=', person.id);
  const row = await own.executeTakeFirst();
  const line: Line | undefined = row && JSON.parse(row.line);
  if (!row || line?.kind !== 'message') return;
  await writeLine(core, person.id, row.thread, id, {
    ...line,
    offers: line.offers.map((old, at) => (at === index ? offer : old)),
  });
}

/** A person's latest chats, each named by its first message. */
export async function chatsOf({ store: { db } }: Core, person: Person): Promise<Chat[]> {
  const threads = db
    .selectFrom('chat')
    .select(({ fn }) => [fn.min('seq').as('first'), fn.max('created_at').as('at')])
    .where('person_id', '=', person.id)
    .groupBy('thread')
    .orderBy('at', 'desc')
    .limit(MAX_CHATS);
  const rows = await db
    .selectFrom(threads.as('threads'))
    .innerJoin('chat', 'chat.seq', 'threads.first')
    .select(['thread', 'line', 'at'])
    .orderBy('at', 'desc')
    .execute();
  return rows.map(({ thread, line, at }) => {
    const first: Line = JSON.parse(line);
    return {
      thread,
      at,
      title:
        first.kind === 'said'
          ? first.text.slice(0, 80).toWellFormed()
          : (first.kind === 'message' && first.title) || 'From Sayso',
    };
  });
}

/** Whether anything is still to come in a chat. A run's answer is queued in the transaction that ends it. */
export async function isBusy({ store: { db } }: Core, thread: string): Promise<boolean> {
  const waiting = (table: 'runs' | 'outbox') =>
    db.selectFrom(table).select('id').where('thread', '=', thread).where('state', '=', 'waiting');
  return Boolean((await waiting('runs').executeTakeFirst()) ?? (await waiting('outbox').executeTakeFirst()));
}
