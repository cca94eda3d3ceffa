import type { Content } from '../../guard/content.js';
import { checkLines } from '../../guard/outgoing/check.js';
import { printPlain } from '../../guard/outgoing/print.js';
import { accountedLinks } from '../../guard/reading.js';
import { dayOf } from '../../store/clock.js';
import { newId } from '../../store/ids.js';
import type { Bot } from '../bot.js';
import type { Core } from '../core.js';
import { toPerson } from '../directory.js';
import type { Seat } from '../door.js';
import { heldInThread } from '../gate/calls.js';
import { cardItem } from '../gate/card.js';
import { CALL_MS, readable } from '../gate/execute.js';
import type { Passed } from '../gate/gate.js';
import { pass, signatureOf, toolsFor, WAITING } from '../gate/gate.js';
import type { Person } from '../people.js';
import type { Tool } from '../tool.js';
import { ONLY_READS } from '../tool.js';
import type { PastRun } from './history.js';
import { insertTurn, loadConversation, pastRuns } from './history.js';
import { clickKey } from './inbox.js';
import { ours, Run } from './run.js';
import type { ModelCall } from './turn.js';
import { contentsOf, unpackEntries } from './turn.js';

/** For this long a program's fetches count towards the limit of pages, and a decided call answers for a repeat of it. */
const LATELY_MS = 10 * 60_000;

/** A program that calls tools itself. It stands where the model stands in any other run. */
export type Program = { readonly person: Person; readonly seat: Seat; readonly thread: string };

export type Called = { readonly state: Passed['state']; readonly run: Run; readonly contents: readonly Content[] };

/** Sayso's own tools. Those of other servers are not passed on, since their descriptions would go out unlabelled. */
export async function toolsOf(core: Core, program: Program): Promise<Tool[]> {
  return (await toolsFor(core, await runOf(core, program, []))).filter(({ foreign }) => !foreign);
}

/** One call through the gate, as a turn of its own. */
export async function callDirectly(
  { core, working }: Pick<Bot, 'core' | 'working'>,
  program: Program,
  name: string,
  args: unknown,
): Promise<Called> {
  const tool = (await toolsOf(core, program)).find((one) => one.name === name);
  const call = { id: newId('t').slice(-9), tool: name, args };
  // What was read before has no bearing on a plain read, and is slow to load.
  if (tool?.plan === ONLY_READS) return takeTurn(core, program, [], tool, call);
  return working.inTurn(program.thread, async () =>
    takeTurn(core, program, await pastRuns(core, program.thread), tool, call),
  );
}

async function takeTurn(
  core: Core,
  program: Program,
  past: readonly PastRun[],
  tool: Tool | undefined,
  call: ModelCall,
): Promise<Called> {
  const { person, seat, thread } = program;
  const { args } = call;
  const run = await runOf(core, program, past);
  // Nobody knows what else the program has read, so all that it says counts as not public.
  const author = { name: person.name, personId: person.id };
  run.hear([{ text: '', label: { origin: 'typed', system: seat.replyTo.door, author, scopes: [seat.place.scope] } }]);
  run.write('', [call]);

  const { state, result } =
    (tool && (await answerForRepeat(core, run, past, tool, args))) ??
    (await pass(core, run, tool, args, AbortSignal.timeout(CALL_MS)));
  run.receive(call, result);
  await core.memories.noteUse([...run.recalled.values()]);
  await core.store.transaction(async (tx) => {
    await insertTurn(core, tx, run);
    if (run.held > 0) await core.outbox.sendCard(tx, { thread, to: seat.privately }, run.id);
  });
  return { state, run, contents: run.entries.at(-1)?.contents ?? [] };
}

async function runOf(core: Core, { person, seat, thread }: Program, past: readonly PastRun[]): Promise<Run> {
  // A program's calls have no natural end, so each day is a conversation.
  const ids = { id: `${thread}:${dayOf(core.clock())}`, thread };
  const conversation = await loadConversation(core, ids, past, toPerson(person));
  const run = new Run(newId('r'), person, seat, conversation, core.scrubber);
  run.fetchedBefore = past.filter(({ at }) => core.clock() - at < LATELY_MS).flatMap(({ fetched }) => fetched);
  return run;
}

/** A program learns what became of a held call by making it again. That draws no second card, and has no second effect. */
async function answerForRepeat(
  core: Core,
  run: Run,
  past: readonly PastRun[],
  tool: Tool,
  args: unknown,
): Promise<Passed | undefined> {
  if (past.length === 0) return undefined;
  const now = core.clock();
  const signature = signatureOf(tool.name, tool.input.safeParse(args).data);
  const call = (await heldInThread(core.store.db, run.conversation.thread, tool.name, now)).findLast(
    (one) => signatureOf(one.tool, one.args) === signature,
  );
  if (!call?.hold || call.state === 'lapsed') return undefined;
  const click = await core.store.db
    .selectFrom('runs')
    .select(['state', 'entries', 'created_at'])
    .where('key', '=', clickKey(call.id))
    .executeTakeFirst();
  if (!click || click.state === 'waiting') return { state: 'held', result: [ours(WAITING)] };
  if (now - click.created_at > LATELY_MS) return undefined;
  const read = contentsOf(unpackEntries(click.entries)).filter(({ label }) => label.origin !== 'ours');
  const outcome = `This call had a card, and was not made again. ${cardItem(call, call.hold, now).outcome}`;
  const state = call.state === 'done' || call.state === 'failed' || call.state === 'unknown' ? call.state : 'refused';
  return { state, result: [ours(outcome), ...(await readable(core, run, read))] };
}

/** What code has to say of a call, checked like all text that leaves. */
export function notesOf({ scrubber }: Core, run: Run): string[] {
  const notes = checkLines([...run.notes], scrubber, accountedLinks(run.reading));
  return [...run.offers.map(({ text }) => text), notes].map(({ blocks }) => printPlain(blocks)).filter(Boolean);
}
