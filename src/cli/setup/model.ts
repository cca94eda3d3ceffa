import * as prompts from '@clack/prompts';
import { modelChecks } from '../live-checks.js';
import { answerTo, required, type Step } from './step.js';

const CHOICES = {
  anthropic: { label: 'Anthropic', provider: 'anthropic', url: undefined, key: 'needed' },
  openai: { label: 'OpenAI', provider: 'openai', url: undefined, key: 'needed' },
  ollama: { label: 'Ollama', provider: 'compatible', url: 'http://127.0.0.1:11434/v1', key: 'none' },
  other: {
    label: 'Another compatible server, such as llama.cpp or OpenRouter',
    provider: 'compatible',
    url: '',
    key: 'optional',
  },
} as const;

export const modelStep: Step = {
  title: 'Model',
  names: ['SAYSO_MODEL', 'SAYSO_MODEL_URL', 'SAYSO_MODEL_KEY', 'SAYSO_MODEL_WINDOW'],
  hint: () =>
    'To add a model, run this again with --model, such as --model anthropic:NAME, and its key in SAYSO_MODEL_KEY.',
  check: modelChecks,
  async ask() {
    const options = [
      ...Object.values(CHOICES).map((choice) => ({ value: choice, label: choice.label })),
      { value: 'none' as const, label: 'None for now' },
    ];
    const choice = await answerTo(
      prompts.select<(typeof CHOICES)[keyof typeof CHOICES] | 'none'>({
        message: 'Which model should Sayso use?',
        options,
      }),
    );
    if (choice === 'none') return undefined;
    const url =
      choice.url === undefined
        ? ''
        : await answerTo(
            prompts.text({
              message: 'Its base URL, which usually ends in /v1',
              initialValue: choice.url,
              validate: required,
            }),
          );
    const name = await answerTo(
      prompts.text({ message: "The model's name, as its provider writes it", validate: required }),
    );
    const asking = {
      message: choice.key === 'needed' ? 'Your API key' : 'Its API key, if it has one',
      validate: choice.key === 'needed' ? required : undefined,
    };
    const key = choice.key === 'none' ? '' : await answerTo(prompts.password(asking));
    return {
      SAYSO_MODEL: `${choice.provider}:${name.trim()}`,
      SAYSO_MODEL_URL: url.trim(),
      SAYSO_MODEL_KEY: key?.trim() ?? '',
      SAYSO_MODEL_WINDOW: '',
    };
  },
};
