import type { z } from 'zod';
import { Fault } from '../../../guard/fault.js';
import { jsonIn } from '../../../guard/json.js';

export type CliSettings = {
  /** `claude` or `codex`, and after a slash the model, if not the program's own choice. */
  readonly name: string;
  readonly url?: string;
  readonly key?: string;
  readonly window: number;
  /** Where `codex login` keeps its sign-in. */
  readonly codexLogin?: string;
};

/** Where the proxy sends a request, and the headers that sign it in. */
export type Provider = {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly secret: string;
};

/** `token` is the run's. It is all that the program gets, in place of any credential. */
type Start = {
  readonly token: string;
  readonly instructions: string;
  readonly model?: string;
  readonly hasTools: boolean;
};

/** What Sayso must know of a coding program. */
export interface CodingProgram {
  /** The provider's endpoints that it may call, below the base URL. */
  readonly endpoints: readonly string[];
  provider(settings: CliSettings): Promise<Provider>;
  /** A script for bash, which gets the program's path as `$0`, and the prompt on standard input. */
  start(
    start: Start,
    settings: CliSettings,
  ): { readonly script: string; readonly env: Readonly<Record<string, string>> };
  /** From what it has printed. Undefined when it gave no answer. */
  answerIn(stdout: string): { readonly text: string; readonly tokens: number } | undefined;
}

/** The lines that are JSON of this shape. */
export function linesOf<Shape extends z.ZodType>(stdout: string, shape: Shape): z.infer<Shape>[] {
  return stdout.split('\n').flatMap((line) => shape.safeParse(jsonIn(line)).data ?? []);
}

/** `said` are the program's last words. They can echo a prompt, so they are not part of the message. */
export class ProgramFailure extends Fault {
  constructor(
    message: string,
    readonly said: string,
  ) {
    super(message);
  }
}
