import * as prompts from '@clack/prompts';
import { embeddingChecks } from '../live-checks.js';
import { answerTo, required, type Step } from './step.js';

export const embeddingsStep: Step = {
  title: 'Recall by meaning',
  names: ['SAYSO_EMBEDDINGS', 'SAYSO_EMBEDDINGS_URL', 'SAYSO_EMBEDDINGS_KEY'],
  hint: () =>
    'This is optional. To turn it on, run this again with SAYSO_EMBEDDINGS, such as openai:NAME or compatible:NAME.',
  check: embeddingChecks,
  async ask() {
    const options = [
      { value: 'no', label: 'Not now', hint: 'memories are found by their words' },
      { value: 'compatible', label: 'Yes, on a compatible server, such as Ollama or llama.cpp' },
      { value: 'openai', label: 'Yes, on OpenAI' },
    ];
    const message = 'Find memories by meaning too? The text of every memory is sent to the embedding model.';
    const provider = await answerTo(prompts.select({ message, options }));
    if (provider === 'no') return undefined;
    const text = async (asked: string): Promise<string> =>
      (await answerTo(prompts.text({ message: asked, validate: required }))).trim();
    return {
      SAYSO_EMBEDDINGS_URL: provider === 'openai' ? '' : await text('Its base URL, which usually ends in /v1'),
      SAYSO_EMBEDDINGS: `${provider}:${await text("The embedding model's name")}`,
      SAYSO_EMBEDDINGS_KEY: (await answerTo(prompts.password({ message: 'Its API key, if it has one' })))?.trim() ?? '',
    };
  },
};
