import type { Check } from '../bot/check.js';
import { NO_MODEL } from '../bot/model/no-model.js';
import { search } from '../connectors/web/search.js';
import { Fault } from '../guard/fault.js';
import { createScrubber } from '../guard/secrets.js';
import type { Log } from '../store/log.js';
import { NO_SLACK } from './checks.js';
import { createEmbedder, languageModel } from './engine.js';
import type { Settings } from './settings.js';

/** A check says what went wrong itself. */
export const NO_LOG: Log = { info: () => undefined, warn: () => undefined, error: () => undefined };

export async function modelChecks({ model, runSeconds, secrets }: Settings): Promise<Check[]> {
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
  try {
    const [vector] = await createEmbedder(embeddings).embed(['ready'], AbortSignal.timeout(runSeconds * 1_000));
    return [{ name, state: 'ok', detail: `\`${embeddings.name}\` answered with ${vector?.length} dimensions.` }];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [{ name, state: 'failing', detail: error.message }];
  }
}

export async function searchChecks(settings: Settings): Promise<Check[]> {
  const name = 'Web search';
  if (!settings.search) return [];
  try {
    return [
      { name, state: 'ok', detail: `A search gave ${(await search(settings.search, 'weather')).length} results.` },
    ];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [{ name, state: 'failing', detail: error.message }];
  }
}
