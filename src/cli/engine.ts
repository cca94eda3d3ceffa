import type { ModelOptions } from '../bot/model/model-engine.js';
import { NO_MODEL } from '../bot/model/no-model.js';
import { Usage } from '../bot/model/usage.js';
import type { Engine } from '../bot/run/engine.js';
import type { Embedder } from '../memory/meaning/vectors.js';
import type { Clock } from '../store/clock.js';
import type { Db } from '../store/schema.js';
import type { ModelSettings, Settings } from './settings.js';

/** Only the provider in use is loaded. */
export async function createEngine(
  { model, cli, sandbox, dailyTokens }: Settings,
  db: Db,
  clock: Clock,
): Promise<Engine> {
  const usage = new Usage(db, clock, dailyTokens);
  if (cli)
    return new (await import('../connectors/sandbox/engine/cli-engine.js')).CliEngine({ cli, sandbox, usage, clock });
  if (!model) return NO_MODEL;
  const { ModelEngine } = await import('../bot/model/model-engine.js');
  return new ModelEngine({ model: await languageModel(model), name: model.name, window: model.window, usage, clock });
}

export async function languageModel({
  provider,
  name,
  url: baseURL,
  key: apiKey,
}: ModelSettings): Promise<ModelOptions['model']> {
  // The AI SDK would print its warnings among the answers.
  Reflect.set(globalThis, 'AI_SDK_LOG_WARNINGS', false);
  switch (provider) {
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic({ baseURL, apiKey })(name);
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI({ baseURL, apiKey })(name);
    case 'compatible':
      return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
        name: provider,
        baseURL: baseURL ?? '',
        apiKey,
      })(name);
  }
}

/** The AI SDK is loaded at the first call. */
export function createEmbedder({ provider, name, url: baseURL, key: apiKey }: ModelSettings): Embedder {
  const load = async (): Promise<Embedder> => {
    const { embedderOf } = await import('../bot/model/embedder.js');
    const made =
      provider === 'openai'
        ? (await import('@ai-sdk/openai')).createOpenAI({ baseURL, apiKey })
        : (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
            name: provider,
            baseURL: baseURL ?? '',
            apiKey,
          });
    return embedderOf(name, made.embeddingModel(name));
  };
  let loaded: Promise<Embedder> | undefined;
  return {
    name,
    async embed(texts, signal) {
      loaded ??= load();
      return (await loaded).embed(texts, signal);
    },
  };
}
