import type { Incoming } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { joinScopes, unknownLabel } from '../../guard/label.js';
import { pagesOf } from '../../guard/lookups.js';
import { unlessAborted } from '../abort.js';
import type { Core } from '../core.js';
import type { Run } from '../run/run.js';
import type { Tool } from '../tool.js';
import { ToolFailure } from '../tool.js';
import { type Prepared, UNKNOWN_OUTCOME } from './calls.js';

/** For a call that no run's time limit covers. */
export const CALL_MS = 120_000;

export type Outcome = { readonly result: Incoming[] } & (
  | { readonly state: 'done' }
  | { readonly state: 'failed' | 'unknown'; readonly reason: string }
);

/** A tool's error is outside content: it marks the run like any other. */
export function toolError(text: string): Incoming {
  return {
    text,
    title: 'tool error',
    label: { origin: 'outside', system: 'sayso', author: { name: 'a tool' }, scopes: ['anyone'] },
  };
}

/** Runs a call that has been decided, and labels what comes back. */
export async function execute(
  core: Core,
  run: Run,
  tool: Tool,
  key: string,
  { args, plan, text }: Prepared,
  signal: AbortSignal,
): Promise<Outcome> {
  let result: Incoming[];
  try {
    if (plan.lookup) run.fetched.push(...pagesOf(plan.lookup));
    const work = tool.execute(args, { key, run, plan, text, signal });
    result = await (plan.effect === 'read' ? unlessAborted(work, signal) : work);
  } catch (error) {
    if (plan.effect === 'read') signal.throwIfAborted();
    if (error instanceof ToolFailure)
      return { state: 'failed', reason: error.message, result: await readable(core, run, error.result) };
    if (error instanceof Fault) return failure('failed', error.message);
    core.log.error({ err: error, run: run.id, tool: tool.name }, 'A tool failed');
    return plan.effect === 'read'
      ? failure('failed', 'It failed. Try again later.')
      : failure('unknown', UNKNOWN_OUTCOME);
  }
  const labelled = tool.plan
    ? result
    : result.map(({ text, title }) => ({ text, title, label: unknownLabel(run.person.id, tool.name) }));
  return { state: 'done', result: await readable(core, run, labelled) };
}

function failure(state: 'failed' | 'unknown', reason: string): Outcome {
  return { state, reason, result: [toolError(reason)] };
}

/** Each tool should keep to the asker's rights. This holds even where one forgets to. */
export async function readable(core: Core, run: Run, result: readonly Incoming[]): Promise<Incoming[]> {
  const scopes = joinScopes(...result.map(({ label }) => label?.scopes ?? []));
  const closed = new Set(await core.directory.unreadableAt(run.rights, scopes));
  return result.filter(({ label }) => !label?.scopes.some((scope) => closed.has(scope)));
}
