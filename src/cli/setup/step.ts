import * as prompts from '@clack/prompts';
import type { Check } from '../../bot/check.js';
import { Fault } from '../../guard/fault.js';
import type { Environment } from '../environment.js';
import type { Settings } from '../settings.js';

export type Values = Environment['values'];

/** One thing to connect. */
export type Step = {
  readonly title: string;
  /** The settings that belong to it, and that it saves. */
  readonly names: readonly string[];
  /** What to say when there are no prompts and it is not set. */
  hint(): string;
  /** Undefined when the person passes on it. `before` holds their last try. */
  ask(before: Values): Promise<Values | undefined>;
  check(settings: Settings): Promise<Check[]>;
};

export class Stopped extends Fault {}

export async function answerTo<Answer>(question: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await question;
  if (prompts.isCancel(answer)) throw new Stopped('Stopped. The steps that you finished are saved.');
  return answer as Exclude<Answer, symbol>;
}

export function required(text: string | undefined): string | undefined {
  return text?.trim() ? undefined : 'This is needed.';
}
