import { Fault } from '../../guard/fault.js';
import type { Check } from '../check.js';
import type { Tool } from '../tool.js';
import type { Run } from './run.js';
import type { ModelCall } from './turn.js';

/** An engine's only way to act. `call` leaves the result in the run. */
export type Toolbox = { readonly tools: readonly Tool[]; call(call: ModelCall): Promise<void> };

export interface Engine {
  /** Completes "Sayso runs …". */
  readonly mode: string;
  readonly hasModel: boolean;
  /** About how many tokens a run can read at once. */
  readonly room: number;
  status(): Check;
  /** Throws where it cannot work at all, so that Sayso does not start. */
  prove?(): Promise<void>;
  /** Takes a run to its answer, in Markdown. A `Fault` says in one sentence why there is none. */
  advance(run: Run, toolbox: Toolbox, signal: AbortSignal): Promise<string>;
}

export const NO_TOOLS: Toolbox = { tools: [], call: () => Promise.reject(new Fault('The model tried to use a tool.')) };
