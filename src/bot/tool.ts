import { type ZodType, z } from 'zod';
import type { Incoming } from '../guard/content.js';
import { Fault } from '../guard/fault.js';
import type { Checked } from '../guard/outgoing/check.js';
import type { Plan } from '../guard/plan.js';
import type { Run } from './run/run.js';

export type Call = {
  /** The same on every try, so that the effect can be recognised after a crash. */
  readonly key: string;
  readonly run: Run;
  /** Ends with the run's time, or its Stop button. A read is abandoned then; a write is waited for. */
  readonly signal: AbortSignal;
  /** Send to these destinations. The arguments may mean something else by now. */
  readonly plan: Plan;
  /** The `outgoing` argument, checked. Send this, never the argument itself. */
  readonly text?: Checked;
};

/**
 * A tool reads with `run.rights`. It throws a `Fault` when nothing has happened, and that message goes to
 * the model with no scope, so it must hold nothing that the tool has read.
 */
export interface Tool<Args = unknown> {
  /** Public: it stands in grants and in the audit. */
  readonly name: string;
  /** For people: "Post in Slack". */
  readonly title: string;
  /** For the model. */
  readonly description: string;
  readonly input: ZodType<Args>;
  /** Set on a tool that an outside server describes: its JSON Schema, and all that a run takes on by being offered it. */
  readonly foreign?: { readonly schema: object; readonly brings?: Incoming };
  /** The argument that holds Markdown for other people to read. */
  readonly outgoing?: string;
  /** The asker is told why a call could not be planned, whatever the model says. So it is for any tool with `outgoing`. */
  readonly tellsProblems?: boolean;
  /** A tool with the same arguments that only saves a draft. A card offers it beside this one. */
  readonly draftedBy?: string;
  /** Whether a run gets it at all. The tool must still check the asker's rights. */
  readonly isFor?: (run: Run) => Promise<boolean>;
  /** Changes nothing. A tool without a plan is irreversible, and returns outside content. */
  plan?(args: Args, run: Run): Promise<Plan>;
  execute(args: Args, call: Call): Promise<Incoming[]>;
  /** Looks for the effect of a call that was cut off, by its key. Undefined when finding none proves nothing. */
  wasDone?(call: Pick<Call, 'key' | 'run' | 'plan' | 'text'>, since: number): Promise<boolean | undefined>;
}

/** A tool's own system has said that the call failed. What it said is labelled like any result. */
export class ToolFailure extends Fault {
  constructor(
    message: string,
    readonly result: Incoming[],
  ) {
    super(message);
  }
}

/** A tool's arguments, as JSON Schema. */
export function schemaOf(tool: Tool): object {
  return tool.foreign?.schema ?? z.toJSONSchema(tool.input, { io: 'input' });
}

export const ONLY_READS = async (): Promise<Plan> => ({ effect: 'read', destinations: [] });
