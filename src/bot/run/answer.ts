import { Fault } from '../../guard/fault.js';
import { checkLines, checkMarkdown, joinChecked, type Phrase } from '../../guard/outgoing/check.js';
import { accountedLinks } from '../../guard/reading.js';
import type { Db } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { Seat } from '../door.js';
import { sourceLines } from '../memory/recall.js';
import type { Message, Offer } from '../message.js';
import type { Person } from '../people.js';
import { notice, offer } from '../say.js';
import { onThePage } from '../tell.js';
import type { Run } from './run.js';

/** `failed` means that the text is code's account of what went wrong. */
export type Reply = { readonly text: string; readonly failed?: boolean };

/** `withheld` names what keeps the answer from being shown where it was asked for. */
export type Answer = { readonly message: Message; readonly withheld: readonly string[] };

export const SHARED_BY = 'Shared by';
const SHOWN = 'Everyone in the conversation may read all that the run read.';
const WITHHELD = 'Not everyone in the conversation may read all that the run read.';

/** Checks a reply, adds what code has to say, and works out who may see it. */
export async function prepareAnswer(core: Core, run: Run, reply: Reply): Promise<Answer> {
  const written = run.write(reply.text);
  const accounted = accountedLinks(run.reading);
  const text = checkMarkdown(written.text, accounted, core.scrubber);
  if (text.scrubbed || written.scrubbed.length > 0) run.notes.add('I took a credential out of this answer.');
  const lines: (string | Phrase[])[] = [...run.notes, ...(reply.failed ? [] : sourceLines(run))];
  const footer = lines.length > 0 ? checkLines(lines, core.scrubber, accounted) : undefined;
  const isBlank = text.blocks.length === 0;
  const message: Message = {
    kind: 'message',
    text: isBlank
      ? checkLines(['The model answered with nothing that I can show. Try asking again.'], core.scrubber)
      : text,
    footer,
    offers: run.offers,
  };
  // An answer is a send.
  const closed = await core.directory.unreadableAt(run.seat.place, run.reading.scopes);
  return { message, withheld: await core.directory.describe(closed) };
}

export async function sendAnswer(core: Core, tx: Db, run: Run, { message, withheld }: Answer): Promise<void> {
  const { thread } = run.conversation;
  const { replyTo, privately, aside, place, url } = run.seat;
  const [verdict, reason] = withheld.length > 0 ? ['private', WITHHELD] : ['shown', SHOWN];
  const scopes = [...run.reading.scopes, place.scope];
  await core.audit.record(tx, { personId: run.person.id, runId: run.id, subject: 'answer', verdict, reason, scopes });
  const page = await onThePage(core, run.person.id);
  if (withheld.length === 0)
    return core.outbox.send(tx, { thread, to: replyTo, otherwise: [privately, page] }, message);

  const why = [
    'Only you got this answer to ',
    url ? { words: 'your request', url } : 'your request',
    `. It draws on ${withheld.join(' and ')}, and I cannot tell that everyone in ${place.name} may read that.`,
  ];
  const share = offer(core.scrubber, why, { label: 'Share', verb: 'share', target: run.id });
  await tx
    .updateTable('runs')
    .set({ unshared: JSON.stringify({ ...message, offers: [] }) })
    .where('id', '=', run.id)
    .execute();
  await core.outbox.send(
    tx,
    { thread, to: privately, otherwise: [page], ifLost: aside },
    { ...message, offers: [...message.offers, share] },
  );
  const pointer =
    'I answered you in a direct message, since the answer draws on something that not everyone here may read.';
  if (aside) await core.outbox.send(tx, { thread, to: aside }, notice(core.scrubber, pointer));
}

/** Shows a private answer where it was asked for, once, on its asker's word. */
export function shareAnswer(core: Core, person: Person, runId: string): Promise<Offer> {
  return core.store.transaction(async (tx) => {
    const own = tx
      .selectFrom('runs')
      .select(['thread', 'seat', 'unshared'])
      .where('id', '=', runId)
      .where('person_id', '=', person.id);
    const run = await own.executeTakeFirst();
    if (!run?.seat) throw new Fault('Only the person who asked can share this answer.');
    const spend = tx
      .updateTable('runs')
      .set({ unshared: null })
      .where('id', '=', runId)
      .where('unshared', 'is not', null);
    const { numUpdatedRows } = await spend.executeTakeFirst();
    if (!run.unshared || numUpdatedRows === 0n) throw new Fault('That answer has been shared already.');
    const { replyTo, place }: Seat = JSON.parse(run.seat);
    const message: Message = JSON.parse(run.unshared);
    const credit = checkLines([`${SHARED_BY} ${person.name}.`], core.scrubber);
    const footer = message.footer ? joinChecked(message.footer, credit) : credit;
    await core.outbox.send(tx, { thread: run.thread, to: replyTo }, { ...message, footer });
    await core.audit.record(tx, {
      personId: person.id,
      runId,
      subject: 'answer',
      verdict: 'shared',
      reason: 'Its asker said so.',
    });
    return offer(core.scrubber, `Shared in ${place.name}.`);
  });
}
