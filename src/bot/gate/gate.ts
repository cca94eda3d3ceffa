import { z } from 'zod';
import type { Incoming } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { checkMarkdown } from '../../guard/outgoing/check.js';
import { UNDECLARED } from '../../guard/plan.js';
import { accountedLinks } from '../../guard/reading.js';
import { newId } from '../../store/ids.js';
import { unlessAborted } from '../abort.js';
import type { Core } from '../core.js';
import { isMember } from '../people.js';
import type { Toolbox } from '../run/engine.js';
import { ours, type Run } from '../run/run.js';
import type { ModelCall } from '../run/turn.js';
import type { Tool } from '../tool.js';
import { heldCallsOf, moveCall, type Prepared, storeCall } from './calls.js';
import { describeHold } from './card.js';
import type { Outcome } from './execute.js';
import { execute, toolError } from './execute.js';
import { judgeAndSpend, recordVerdict } from './judge.js';

const MAX_CALLS = 30;
const MAX_REPEATS = 2;
const MAX_HELD = 8;
const MAX_WAITING = 30;
const MAX_ARGUMENTS = 40_000;

// A small model repeats these to the asker word for word, so they give it no orders. Its instructions do.
export const WAITING = 'That is not done yet. It waits for approval on a card.';
export const DONE_BEFORE = 'This exact call has been made already. It was not made again.';

const NOT_TWICE = 'The run was interrupted after it had acted, so it acts no further.';

/** The tools that a run may use now. A guest gets none. */
export async function toolsFor(core: Core, run: Run): Promise<Tool[]> {
  const all = isMember(run.person) ? await core.tools.current(run) : [];
  const useless = new Set<Tool['isFor']>();
  for (const isFor of new Set(all.flatMap(({ isFor }) => isFor ?? []))) if (!(await isFor(run))) useless.add(isFor);
  return all.filter(({ isFor }) => !useless.has(isFor));
}

export async function toolboxFor(core: Core, run: Run, signal: AbortSignal): Promise<Toolbox> {
  const tools = await toolsFor(core, run);
  run.load([...new Set(tools.flatMap(({ foreign }) => foreign?.brings ?? []))]);
  const call = async (request: ModelCall): Promise<void> => {
    const { result } = await pass(
      core,
      run,
      tools.find(({ name }) => name === request.tool),
      request.args,
      signal,
    );
    run.receive(request, result.length > 0 ? result : [ours('That found nothing new.')]);
  };
  return { tools, call };
}

export function signatureOf(tool: string, args: unknown): string {
  return JSON.stringify([tool, args]);
}

/** What came of a call, and what the model reads of that. */
export type Passed = { readonly state: Outcome['state'] | 'invalid' | 'refused' | 'held'; readonly result: Incoming[] };

/** The one gate: validate, plan, decide, record, execute, label. */
export async function pass(
  core: Core,
  run: Run,
  tool: Tool | undefined,
  args: unknown,
  signal: AbortSignal,
): Promise<Passed> {
  if (++run.calls > MAX_CALLS)
    throw new Fault(`The model made more than ${MAX_CALLS} tool calls, so I stopped it; try a narrower request.`);
  const call = tool
    ? await unlessAborted(prepare(core, run, tool, args), signal)
    : { problem: 'There is no such tool.' };
  if (!tool || 'problem' in call) {
    const reason = tool ? 'Its arguments were not valid, or it could not be planned.' : 'There is no such tool.';
    await recordVerdict(core, run, tool?.name ?? 'unknown tool', { kind: 'refuse', row: 0, reason });
    return { state: 'invalid', result: [toolError('problem' in call ? call.problem : reason)] };
  }
  const signature = signatureOf(tool.name, call.args);
  const repeated = run.settled.get(signature);
  if (repeated && ++run.repeats > MAX_REPEATS)
    throw new Fault('The model kept repeating one call, so I stopped it; what came of that call is below.');
  if (repeated) return { state: repeated === WAITING ? 'held' : 'refused', result: [ours(repeated)] };

  if (run.hasActedBefore && call.plan.effect !== 'read' && call.plan.staysAs !== 'memory') {
    await recordVerdict(core, run, tool.name, { kind: 'refuse', row: 0, reason: NOT_TWICE }, call);
    run.notes.add(`Not done: ${tool.title}. If it is still missing, ask again.`);
    return { state: 'refused', result: [ours(NOT_TWICE)] };
  }

  let { facts, verdict } = await judgeAndSpend(core, run, tool.name, call);
  if (run.isDelegate && verdict.kind !== 'refuse' && (verdict.kind === 'hold' || call.plan.effect !== 'read'))
    verdict = { kind: 'refuse', row: 8, reason: 'A delegate only reads, and can ask for no click.' };
  const crowded = verdict.kind === 'hold' && (await whyNoCard(core, run));
  if (crowded) verdict = { kind: 'refuse', row: 8, reason: crowded };
  await recordVerdict(core, run, tool.name, verdict, call);

  if (verdict.kind === 'refuse') {
    run.notes.add(`Refused: ${tool.title}. ${verdict.reason}`);
    return { state: 'refused', result: [ours(`That was refused, and there is no other route. ${verdict.reason}`)] };
  }
  if (verdict.kind === 'hold') {
    await storeCall(core, run, tool.name, call, await describeHold(core, run, tool, facts, verdict.reason));
    run.held++;
    run.settled.set(signature, WAITING);
    // A job's report lists its held calls.
    if (!run.job)
      run.notes.add(
        `Not done yet: ${tool.title}. It waits for ${run.person.name} to approve the card that I sent them.`,
      );
    return { state: 'held', result: [ours(WAITING)] };
  }
  if (verdict.kind === 'report')
    run.notes.add(`Report mode is on. The guard would otherwise have stopped this: ${tool.title}.`);
  if (call.plan.effect === 'read') return execute(core, run, tool, newId('c'), call, signal);
  if (!run.job?.isTrial) return act(core, run, tool, call, signal);
  const names = call.plan.destinations.map(({ name }) => name).join(', ');
  run.notes.add(`A real run would do this unasked: ${tool.title}${names && `, to ${names}`}.`);
  run.settled.set(signature, DONE_BEFORE);
  return { state: 'done', result: [ours('This is a trial run. Go on as if that were done.')] };
}

/** A program can ask without end, and must not bury its person in cards. */
async function whyNoCard({ store, clock }: Core, run: Run): Promise<string | undefined> {
  if (run.held >= MAX_HELD) return `A card holds at most ${MAX_HELD} calls. Ask for the rest afterwards.`;
  if (run.seat.present || run.job) return undefined;
  const waiting = (await heldCallsOf(store.db, run.person.id, clock())).filter(({ hold }) => !hold?.job);
  return waiting.length >= MAX_WAITING ? `${MAX_WAITING} calls wait for you already. Decide those first.` : undefined;
}

async function prepare(core: Core, run: Run, tool: Tool, raw: unknown): Promise<Prepared | { problem: string }> {
  if (JSON.stringify(raw ?? null).length > MAX_ARGUMENTS)
    return { problem: `The arguments are over ${MAX_ARGUMENTS} characters.` };
  const parsed = tool.input.safeParse(raw);
  if (!parsed.success) return { problem: `The arguments are not valid. ${z.prettifyError(parsed.error)}` };
  const args = parsed.data;
  const markdown: unknown = tool.outgoing && Reflect.get(Object(args), tool.outgoing);
  const text =
    typeof markdown === 'string' ? checkMarkdown(markdown, accountedLinks(run.reading), core.scrubber) : undefined;
  if (text?.blocks.length === 0) return { problem: 'The text is empty.' };
  try {
    return { args, text, plan: (await tool.plan?.(args, run)) ?? UNDECLARED };
  } catch (error) {
    if (!(error instanceof Fault))
      core.log.error({ err: error, run: run.id, tool: tool.name }, 'A call could not be planned');
    const problem = error instanceof Fault ? error.message : 'I could not work out where it would go. Try again later.';
    if (tool.outgoing || tool.tellsProblems) run.notes.add(`Not done: ${tool.title}. ${problem}`);
    return { problem };
  }
}

/** A call with an effect is on record as running before it runs, so that a crash cannot hide it or repeat it. */
async function act(core: Core, run: Run, tool: Tool, call: Prepared, signal: AbortSignal): Promise<Outcome> {
  const id = await storeCall(core, run, tool.name, call);
  const outcome = await execute(core, run, tool, id, call, signal);
  await moveCall(core.store.db, id, 'running', outcome.state, outcome.state === 'done' ? undefined : outcome.reason);
  if (outcome.state !== 'failed') run.settled.set(signatureOf(tool.name, call.args), DONE_BEFORE);
  if (outcome.state !== 'done')
    run.notes.add(`${outcome.state === 'failed' ? 'Not done: ' : ''}${tool.title}. ${outcome.reason}`);
  else if (!call.plan.staysAs) run.notes.add(`Done: ${tool.title}.`);
  return outcome;
}
