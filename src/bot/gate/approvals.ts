import { z } from 'zod';
import { Fault } from '../../guard/fault.js';
import { statedUrls } from '../../guard/find-links.js';
import { isGrantable, mayBeGranted } from '../../guard/grant.js';
import { checkMarkdown } from '../../guard/outgoing/check.js';
import { linksIn } from '../../guard/outgoing/document.js';
import { HOUR } from '../../store/clock.js';
import type { Db } from '../../store/schema.js';
import type { Core } from '../core.js';
import type { CardItem, Offer } from '../message.js';
import type { Person } from '../people.js';
import { clickKey, queueRun } from '../run/inbox.js';
import { offer } from '../say.js';
import type { JobOffer } from './calls.js';
import { getCall, HOLD_HOURS, heldCallsOf, moveCall, type Prepared, type StoredCall } from './calls.js';
import { cardItem, needClickEach } from './card.js';
import { GRANT_DAYS, grantIdFor, makeGrant } from './grants.js';

export type Choice = 'approve' | 'always' | 'draft' | 'deny';

/** A call that still waits for this person. */
export async function heldCall(core: Core, person: Person, id: string): Promise<{ call: StoredCall; item: CardItem }> {
  const call = await getCall(core.store.db, id);
  if (!call?.hold || call.personId !== person.id) throw new Fault('Only the person who asked can decide this.');
  const item = cardItem(call, call.hold, core.clock());
  if (item.state !== 'held') throw new Fault(`This is no longer waiting. ${item.outcome}`);
  return { call, item };
}

/** The asker's click. It spends the hold and queues what follows, in one transaction. */
export async function choose(
  core: Core,
  person: Person,
  id: string,
  choice: Choice,
  editedText?: string,
): Promise<Offer | undefined> {
  const { call, item } = await heldCall(core, person, id);
  if (call.hold?.job) return settleForJob(core, call, call.hold.job, choice);
  if (choice === 'always' && !isGrantable(call.plan)) throw new Fault('This kind of call needs a click each time.');
  const tool = choice === 'draft' ? call.hold?.draftedBy : call.tool;
  if (!tool) throw new Fault('This kind of call cannot be saved as a draft.');
  const edited = editedText === undefined ? undefined : withText(core, call, item, editedText);
  const { args, plan, text } = edited ?? call;
  const chosen: Prepared = { args, plan, text, insteadOf: choice === 'draft' ? call.tool : undefined };
  await core.store.transaction(async (tx) => {
    await spend(core, tx, { ...call, tool }, choice, edited !== undefined);
    await tx
      .updateTable('calls')
      .set({ tool, call: JSON.stringify(chosen) })
      .where('id', '=', id)
      .execute();
    await core.outbox.redrawCard(tx, call.runId);
  });
  return undefined;
}

/** Approves none unless all of them still wait, since the click was for what the card showed. */
export async function approveAll(core: Core, person: Person, ids: readonly string[]): Promise<undefined> {
  const calls: StoredCall[] = [];
  for (const id of ids) calls.push((await heldCall(core, person, id)).call);
  if (needClickEach(calls)) throw new Fault('These need a click each.');
  await core.store.transaction(async (tx) => {
    for (const call of calls) await spend(core, tx, call, 'approve');
    for (const runId of new Set(calls.map((call) => call.runId))) await core.outbox.redrawCard(tx, runId);
  });
}

async function spend(core: Core, tx: Db, call: StoredCall, choice: Choice, isEdited = false): Promise<void> {
  const { id, runId, personId, tool } = call;
  const state = choice === 'deny' ? 'denied' : 'approved';
  if (!(await moveCall(tx, id, 'held', state))) throw new Fault('This has been decided already.');
  const { thread } = await tx.selectFrom('runs').select('thread').where('id', '=', runId).executeTakeFirstOrThrow();
  const reason = isEdited ? 'Its asker edited it and clicked.' : 'Its asker clicked.';
  await core.audit.record(tx, { personId, runId, subject: tool, verdict: state, reason });
  await queueRun(core, tx, clickKey(id), thread, { kind: 'click', callId: id, always: choice === 'always' });
}

/** A job's call is never run later, since its moment has passed. A click makes a grant for exactly that action. */
function settleForJob(core: Core, call: StoredCall, { daily, ...job }: JobOffer, choice: Choice): Promise<Offer> {
  const isAllowed = choice === 'approve';
  if (isAllowed ? !(isGrantable(call.plan) && job.sources.every(mayBeGranted)) : choice !== 'deny')
    throw new Fault('That cannot be done with a call of a job.');
  return core.store.transaction(async (tx) => {
    if (
      !(await moveCall(
        tx,
        call.id,
        'held',
        isAllowed ? 'lapsed' : 'denied',
        isAllowed ? 'Not done, and allowed from now on.' : undefined,
      ))
    )
      throw new Fault('This has been decided already.');
    if (!isAllowed) return offer(core.scrubber, 'Denied.');
    const id = grantIdFor(call.id);
    await makeGrant(core, tx, { ...call, id, job, daily });
    return offer(core.scrubber, `“${job.name}” may do that from its next run on, for ${GRANT_DAYS} days.`, {
      label: 'Revoke',
      verb: 'revoke',
      target: id,
    });
  });
}

/** Gives a waiting call its full time again. It is still decided afresh when it is clicked. */
export async function extendHold(core: Core, person: Person, id: string): Promise<Offer> {
  await heldCall(core, person, id);
  await core.store.db
    .updateTable('calls')
    .set({ expires_at: core.clock() + HOLD_HOURS * HOUR })
    .where('id', '=', id)
    .execute();
  return offer(core.scrubber, `It waits for another ${HOLD_HOURS} hours.`);
}

/** A person's held calls from every door, or those of one job. The oldest comes first. */
export async function waitingFor(core: Core, person: Person, jobId?: string): Promise<CardItem[]> {
  const now = core.clock();
  const calls = (await heldCallsOf(core.store.db, person.id, now)).filter(
    ({ hold }) => !jobId || hold?.job?.id === jobId,
  );
  const closed = await core.directory.viewer(person).unreadable(calls.flatMap(({ hold }) => hold?.scopes ?? []));
  return calls.flatMap((call) =>
    call.hold && !call.hold.scopes.some((scope) => closed.includes(scope)) ? cardItem(call, call.hold, now) : [],
  );
}

function withText(core: Core, call: StoredCall, item: CardItem, markdown: string): Prepared {
  const field = call.hold?.outgoing;
  if (!field || !call.text) throw new Fault('This call has no text to edit.');
  // A link that the asker adds is one that they typed. One that the model left there is no better than it was.
  const before = new Set(statedUrls(item.editable ?? ''));
  const added = statedUrls(markdown).filter((url) => !before.has(url));
  const text = checkMarkdown(markdown, [...linksIn(call.text.blocks), ...added], core.scrubber);
  if (text.scrubbed) throw new Fault('That text holds a credential, and those are never passed on. Take it out.');
  if (text.blocks.length === 0) throw new Fault('The text is empty.');
  // A tool that is gone is found out when the call is decided again.
  const input = core.tools.get(call.tool)?.input ?? z.unknown();
  const args = input.safeParse({ ...Object(call.args), [field]: markdown });
  if (!args.success) throw new Fault(`That text cannot be sent. ${args.error.issues[0]?.message}`);
  return { args: args.data, plan: call.plan, text };
}
