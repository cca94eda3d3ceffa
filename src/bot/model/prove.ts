import { generateText, jsonSchema, type LanguageModel } from 'ai';
import { stripInvisible } from '../../guard/invisible.js';
import type { Check } from '../check.js';
import { explain } from './trouble.js';

const MAX_TOKENS = 512;
const SCHEMA = { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] } as const;

/** One real call, which also shows whether the model can use tools. */
export async function proveModel(model: Exclude<LanguageModel, string>, limitSeconds: number): Promise<Check> {
  const name = 'Model';
  const abortSignal = AbortSignal.timeout(limitSeconds * 1_000);
  const begun = performance.now();
  try {
    const { text, toolCalls, finishReason } = await generateText({
      model,
      prompt: 'Call the tool `echo` with the word "ready".',
      tools: {
        echo: { description: 'Echoes a word.', inputSchema: jsonSchema({ ...SCHEMA, required: [...SCHEMA.required] }) },
      },
      maxOutputTokens: MAX_TOKENS,
      maxRetries: 0,
      providerOptions: { openai: { store: false } },
      abortSignal,
    });
    const answered = `\`${model.modelId}\` answered in ${((performance.now() - begun) / 1_000).toFixed(1)} s`;
    if (toolCalls.length > 0) return { name, state: 'ok', detail: `${answered}, and can use tools.` };
    if (text.trim() === '' && finishReason !== 'length')
      return { name, state: 'failing', detail: `${answered}, with nothing. Check SAYSO_MODEL.` };
    const advice =
      'Sayso may be able to answer with it, but not to act. Choose a model with tool calls (llama.cpp needs `--jinja`).';
    return { name, state: 'warning', detail: `${answered}, but did not use the tool that it was asked to. ${advice}` };
  } catch (error) {
    if (abortSignal.aborted)
      return {
        name,
        state: 'failing',
        detail: `No answer came in ${limitSeconds} s. Check its server, or raise SAYSO_RUN_SECONDS.`,
      };
    // The reader is the admin, and the prompt held nothing, so the server's own words can be shown.
    const sentence = explain(error)
      .message.replace(/ask an admin to /, '')
      .replace(/, so run `sayso doctor`/, '');
    const said = stripInvisible(error instanceof Error ? error.message : '')
      .replace(/\s+/g, ' ')
      .slice(0, 200);
    return { name, state: 'failing', detail: said ? `${sentence} (${said})` : sentence };
  }
}
