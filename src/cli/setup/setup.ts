import { join } from 'node:path';
import * as prompts from '@clack/prompts';
import type { Check } from '../../bot/check.js';
import { Fault } from '../../guard/fault.js';
import { allPass, printChecks } from '../checks.js';
import { type Environment, readEnvironment, SETTINGS_FILE, saveSettings } from '../environment.js';
import { readSettings } from '../settings.js';
import { offerDigest } from './digest.js';
import { embeddingsStep } from './embeddings.js';
import { keepMailbox, offerMailbox } from './mailbox.js';
import { modelStep } from './model.js';
import { slackStep } from './slack.js';
import { answerTo, type Step, type Values } from './step.js';

const STEPS = [modelStep, slackStep, embeddingsStep];
/** What belongs to no step, and is needed to check one. */
const SHARED = [
  'SAYSO_RUN_SECONDS',
  'ANTHROPIC_API_KEY',
  'OPENAI_API_KEY',
  'OPENROUTER_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CODEX_HOME',
  'PATH',
];
const DIGEST_HINT =
  'For a first digest: sayso job add "Morning digest" --schedule "every weekday at 8:30" --sources everything';
const NEXT = 'Next, run `sayso start`. If it is running, restart it.';

export type SetupOptions = {
  readonly yes?: boolean;
  readonly model?: string;
  readonly modelUrl?: string;
  readonly admin?: string;
};

/** Saves a step's settings only once they have been seen to work. Says whether all went well. */
export async function setup(
  variables: NodeJS.ProcessEnv,
  { yes, model, modelUrl, admin }: SetupOptions,
): Promise<boolean> {
  const flags = Object.entries({ SAYSO_MODEL: model, SAYSO_MODEL_URL: modelUrl, SAYSO_ADMIN: admin }).filter(
    ([, value]) => value,
  );
  const environment = readEnvironment({ ...variables, ...Object.fromEntries(flags) });
  if (yes || !process.stdin.isTTY) return withoutPrompts(environment);

  prompts.intro('Set up Sayso');
  for (const step of STEPS) await withPrompts(step, environment, variables);
  await offerMailbox(readEnvironment(variables));
  await offerDigest(readEnvironment(variables));
  prompts.outro(NEXT);
  return true;
}

async function withoutPrompts(environment: Environment): Promise<boolean> {
  let allWell = true;
  for (const step of STEPS) {
    const checks = await examine(step, environment);
    console.log(`${step.title}\n${checks[0]?.state === 'off' ? step.hint() : printChecks(checks)}\n`);
    if (allPass(checks)) save(step, environment);
    else allWell = false;
  }
  if (!(await keepMailbox(environment))) allWell = false;
  console.log(allWell ? `${DIGEST_HINT}\n\n${NEXT}` : 'What is marked ✗ was not saved. Fix it, and run this again.');
  return allWell;
}

async function withPrompts(step: Step, given: Environment, variables: NodeJS.ProcessEnv): Promise<void> {
  let environment = given;
  const current = await examineAloud(step, environment);
  const works = current[0]?.state !== 'off' && allPass(current);
  if (works && (await answerTo(prompts.confirm({ message: 'Keep that?' })))) return save(step, environment);
  for (let answers = await step.ask(given.values); answers; answers = await step.ask(environment.values)) {
    const changed = Object.entries(answers).filter(([, value]) => value !== undefined);
    environment = { ...given, values: { ...given.values, ...Object.fromEntries(changed) } };
    if (!allPass(await examineAloud(step, environment))) continue;
    save(step, environment);
    const overridden = changed
      .filter(([name, value]) => variables[name] && variables[name] !== value)
      .map(([name]) => name);
    if (overridden.length > 0)
      prompts.log.warn(
        `Saved, but your environment sets ${overridden.join(', ')}, and it wins. Unset that before you start.`,
      );
    return;
  }
  if (current[0]?.state !== 'off')
    prompts.log.info(
      `${step.title} is left as it was. To disconnect it, take its lines out of ${join(given.home, SETTINGS_FILE)}.`,
    );
}

async function examineAloud(step: Step, environment: Environment): Promise<Check[]> {
  if (step.names.some((name) => environment.values[name]))
    prompts.log.step(`${step.title}: checking, with a real call…`);
  const checks = await examine(step, environment);
  const say = { ok: prompts.log.success, warning: prompts.log.warn, failing: prompts.log.error, off: () => undefined };
  for (const { name, state, detail } of checks) say[state](`${name}: ${detail}`);
  return checks;
}

/** Looks at this step's settings alone, so that a fault in another does not keep it from being set up. */
async function examine(step: Step, { home, values }: Environment): Promise<Check[]> {
  try {
    return await step.check(readSettings({ home, values: pick(values, [...step.names, ...SHARED]) }));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return error.message.split('\n').map((detail) => ({ name: step.title, state: 'failing', detail }));
  }
}

function save(step: Step, { home, values }: Environment): void {
  saveSettings(home, pick(values, step.names));
}

function pick(values: Values, names: readonly string[]): Values {
  return Object.fromEntries(names.map((name) => [name, values[name]]));
}
