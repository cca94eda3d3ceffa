import type { Check } from '../bot/check.js';
import { NO_MODEL } from '../bot/model/no-model.js';
import { NO_TOOLS } from '../bot/run/engine.js';
import { ours, unattendedRun } from '../bot/run/run.js';
import type { CliSettings } from '../connectors/sandbox/engine/program.js';
import { ProgramFailure } from '../connectors/sandbox/engine/program.js';
import { proveSandbox } from '../connectors/sandbox/sandbox.js';
import { search } from '../connectors/web/search.js';
import { Fault } from '../guard/fault.js';
import { createScrubber } from '../guard/secrets.js';
import type { Log } from '../store/log.js';
import { NO_SLACK } from './checks.js';
import { createEmbedder, languageModel } from './engine.js';
import type { Settings } from './settings.js';

/** A check says what went wrong itself. */
export const NO_LOG: Log = { info: () => undefined, warn: () => undefined, error: () => undefined };

export async function modelChecks(settings: Settings): Promise<Check[]> {
  const { model, cli, runSeconds, secrets } = settings;
  if (cli) return [await checked('Model', () => proveCli(cli, settings))];
  if (!model) return [NO_MODEL.status()];
  const { proveModel } = await import('../bot/model/prove.js');
  const check = await proveModel(await languageModel(model), runSeconds);
  return [{ ...check, detail: createScrubber(secrets).scrub(check.detail) }];
}

export async function slackChecks({ slack, adminAddress }: Settings): Promise<Check[]> {
  return slack ? (await import('../connectors/slack/checks.js')).checkSlack(slack, NO_LOG, adminAddress) : [NO_SLACK];
}

export async function embeddingChecks({ embeddings, runSeconds }: Settings): Promise<Check[]> {
  const name = 'Recall by meaning';
  if (!embeddings)
    return [{ name, state: 'off', detail: 'Off, so memories are found by their words. It is optional.' }];
  const prove = async (): Promise<string> => {
    const [vector] = await createEmbedder(embeddings).embed(['ready'], AbortSignal.timeout(runSeconds * 1_000));
    return `\`${embeddings.name}\` answered with ${vector?.length} dimensions.`;
  };
  return [await checked(name, prove)];
}

export async function searchChecks(settings: Settings): Promise<Check[]> {
  const { search: engine } = settings;
  return engine
    ? [await checked('Web search', async () => `A search gave ${(await search(engine, 'weather')).length} results.`)]
    : [];
}

export async function sandboxChecks({ shell, cli, sandbox }: Settings): Promise<Check[]> {
  const prove = (): Promise<string> =>
    proveSandbox(sandbox).then(() => `It starts, and the shell is ${shell ? 'on' : 'off'}.`);
  return shell || cli ? [await checked('Sandbox', prove)] : [];
}

async function proveCli(cli: CliSettings, { sandbox, runSeconds, secrets }: Settings): Promise<string> {
  const { CliEngine } = await import('../connectors/sandbox/engine/cli-engine.js');
  const engine = new CliEngine({
    cli,
    sandbox,
    clock: Date.now,
    usage: { check: async () => undefined, add: async () => undefined },
  });
  await engine.prove();
  const run = unattendedRun(
    { id: 'p_doctor', name: 'Admin', role: 'admin', active: true, letIn: false, isAdminThere: false },
    createScrubber(secrets),
  );
  run.hear([ours('Say "ready".')]);
  const signal = AbortSignal.timeout(runSeconds * 1_000);
  await engine.advance(run, NO_TOOLS, signal).catch((error: unknown) => {
    if (signal.aborted) throw new Fault(`No answer came in ${runSeconds} s.`);
    // The prompt held nothing, so the program's own words can be shown.
    const said = error instanceof ProgramFailure ? ` (${createScrubber(secrets).scrub(error.said)})` : '';
    throw error instanceof Fault
      ? new Fault(error.message.replace(/ask an admin to /, '').replace(/, so run `sayso doctor`/, '') + said)
      : error;
  });
  return `\`${cli.name}\` answered in the sandbox.`;
}

/** `prove` gives what it has seen, or throws a `Fault` that names the fix. */
async function checked(name: string, prove: () => Promise<string>): Promise<Check> {
  try {
    return { name, state: 'ok', detail: await prove() };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { name, state: 'failing', detail: error.message };
  }
}
