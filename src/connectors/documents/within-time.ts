import { createContext, Script } from 'node:vm';
import type { DocumentText } from './document-text.js';

const CALL = new Script('work()');
const context = createContext({});

/**
 * Runs a pure reader that the engine stops at the time limit, wherever it is. This costs a fraction of a millisecond,
 * where a process costs a hundred, but it holds the event loop meanwhile: bound the size of the input too.
 */
export function withinTime<Result>(
  timeoutMs: number,
  work: () => Result,
): Result | (DocumentText & { kind: 'skipped' }) {
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: Math.max(1, Math.ceil(timeoutMs)) });
  } catch (error) {
    const late =
      typeof error === 'object' && error !== null && 'code' in error && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return { kind: 'skipped', reason: late ? 'it took too long to read' : 'it is damaged' };
  } finally {
    context.work = undefined;
  }
}
