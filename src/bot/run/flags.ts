import type { Content } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { SIGN_WORDS } from '../../guard/signs.js';
import { newId } from '../../store/ids.js';
import type { Db } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { Offer } from '../message.js';
import type { Person } from '../people.js';
import { excerpt, notice, offer } from '../say.js';
import type { Run } from './run.js';

const MAX_SHOWN = 8;

export function describeFlag({ label, title, signs, text }: Content): string {
  const what = `text in ${label.system} by ${label.author.name}${title ? ` (${title})` : ''}`;
  return `Flagged: ${what}. It ${signs.map((sign) => SIGN_WORDS[sign]).join('; it ')}. It starts ${excerpt(text, 120)}`;
}

/** Saves the flags that a run raised. Gives each as a line for its asker. */
export async function saveFlags(core: Core, tx: Db, run: Run): Promise<Offer[]> {
  const offers: Offer[] = [];
  for (const [digest, { content, runId }] of run.raised) {
    const id = newId('f');
    const about = describeFlag(content);
    await tx
      .insertInto('flags')
      .values({
        id,
        conversation: run.conversation.id,
        run_id: runId,
        person_id: run.person.id,
        digest,
        about,
        trusted: 0,
        created_at: core.clock(),
      })
      .execute();
    const reason = `A text ${content.signs.map((sign) => SIGN_WORDS[sign]).join('; it ')}.`;
    await core.audit.record(tx, {
      personId: run.person.id,
      runId: run.id,
      subject: 'flag',
      verdict: 'raised',
      reason,
      detail: { about },
      scopes: [...content.label.scopes, run.seat.place.scope],
    });
    offers.push(openFlag(core, id, about));
  }
  return offers;
}

export async function raiseFlags(core: Core, tx: Db, run: Run): Promise<void> {
  const offers = await saveFlags(core, tx, run);
  const { url, privately } = run.seat;
  const line = [
    'Something that I read for ',
    url ? { words: 'your request', url } : 'your request',
    ' tries to give me orders. Until you trust it or remove the turn, I ask before each action in that conversation, even one that you always allow.',
  ];
  for (let start = 0; start < offers.length; start += MAX_SHOWN) {
    const message = notice(core.scrubber, line, ...offers.slice(start, start + MAX_SHOWN));
    await core.outbox.send(tx, { thread: run.conversation.thread, to: privately }, message);
  }
}

function openFlag(core: Core, id: string, about: string): Offer {
  return offer(
    core.scrubber,
    about,
    { label: 'Trust it', verb: 'trust', target: id },
    { label: 'Remove the turn', verb: 'remove', target: id },
  );
}

export async function setTrust(core: Core, person: Person, id: string, trusted: boolean): Promise<Offer> {
  const flag = await ownFlag(core, person, id);
  await core.store.transaction(async (tx) => {
    await tx
      .updateTable('flags')
      .set({ trusted: trusted ? 1 : 0 })
      .where('id', '=', id)
      .execute();
    const verdict = trusted ? 'trusted' : 'untrusted';
    await core.audit.record(tx, {
      personId: person.id,
      runId: flag.run_id,
      subject: 'flag',
      verdict,
      reason: 'Its asker said so.',
    });
  });
  if (!trusted) return openFlag(core, id, flag.about);
  const line = 'Trusted. The flag is gone, and I still treat the text as outside content.';
  return offer(core.scrubber, line, { label: 'Undo', verb: 'untrust', target: id });
}

const MAX_LISTED = 50;

/** The flags that a person has trusted, newest first. */
export function trustedFlags({ store }: Core, person: Person): Promise<{ id: string; about: string }[]> {
  const own = store.db
    .selectFrom('flags')
    .select(['id', 'about'])
    .where('person_id', '=', person.id)
    .where('trusted', '=', 1);
  return own.orderBy('created_at', 'desc').limit(MAX_LISTED).execute();
}

/** Queued behind the thread's runs: one that has already read the turn must leave with it. */
export async function askToRemoveTurn(core: Core, person: Person, id: string): Promise<Offer> {
  const flag = await ownFlag(core, person, id);
  await core.store.transaction(async (tx) => {
    await core.queue.enqueue(tx, { lane: flag.thread, kind: 'remove-turn', subject: flag.run_id });
    await core.audit.record(tx, {
      personId: person.id,
      runId: flag.run_id,
      subject: 'turn',
      verdict: 'removed',
      reason: 'Its asker said so.',
    });
  });
  return offer(core.scrubber, 'Removed. That turn and the later ones have left the conversation.');
}

/** The queue's handler. */
export function removeTurn(core: Core, runId: string): Promise<void> {
  return core.store.transaction(async (tx) => {
    const first = await tx
      .selectFrom('runs')
      .select(['seq', 'thread', 'conversation'])
      .where('id', '=', runId)
      .executeTakeFirstOrThrow();
    const leaving = tx
      .selectFrom('runs')
      .select('id')
      .where('thread', '=', first.thread)
      .where('conversation', '=', first.conversation)
      .where('seq', '>=', first.seq);
    await tx.updateTable('runs').set({ removed: 1 }).where('id', 'in', leaving).execute();
    await tx.deleteFrom('flags').where('run_id', 'in', leaving).execute();
    const dropped = await tx
      .updateTable('calls')
      .set({ state: 'lapsed', outcome: 'Not done: its turn was removed.' })
      .where('run_id', 'in', leaving)
      .where('state', 'in', ['held', 'approved'])
      .returning('run_id')
      .execute();
    for (const id of new Set(dropped.map(({ run_id }) => run_id))) await core.outbox.redrawCard(tx, id);
  });
}

async function ownFlag({ store }: Core, person: Person, id: string) {
  const flag = await store.db
    .selectFrom('flags')
    .innerJoin('runs', 'runs.id', 'flags.run_id')
    .select(['run_id', 'flags.person_id', 'about', 'thread'])
    .where('flags.id', '=', id)
    .executeTakeFirst();
  if (!flag) throw new Fault('That flag is gone, with the turn that it belonged to.');
  if (flag.person_id !== person.id) throw new Fault('Only the person who asked can settle this flag.');
  return flag;
}
