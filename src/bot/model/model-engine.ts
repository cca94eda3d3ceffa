import { generateText, jsonSchema, type SystemModelMessage, type ToolSet, wrapLanguageModel } from 'ai';
import { Fault } from '../../guard/fault.js';
import { withoutMarkers } from '../../guard/markers.js';
import type { Clock } from '../../store/clock.js';
import { newId } from '../../store/ids.js';
import type { Check } from '../check.js';
import type { Engine, Toolbox } from '../run/engine.js';
import type { Run } from '../run/run.js';
import type { ModelCall } from '../run/turn.js';
import type { Tool } from '../tool.js';
import { schemaOf } from '../tool.js';
import { paced } from './paced.js';
import { INSTRUCTIONS, messagesOf, situation } from './prompt.js';
import { explain, nonsenseIn, overflowIn } from './trouble.js';
import type { Usage } from './usage.js';
import { estimateTokens, fitted, sizeOf } from './window.js';

const MAX_STEPS = 10;
const MAX_ANSWER_TOKENS = 8_192;
const SYSTEM_TOKENS = estimateTokens(INSTRUCTIONS) + 50;
const PROVIDER_OPTIONS = { openai: { store: false } };
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export type ModelOptions = {
  /** A provider's object. Given a string, the AI SDK would send the prompt to a third party's gateway. */
  readonly model: Parameters<typeof wrapLanguageModel>[0]['model'];
  readonly name: string;
  /** In tokens. */
  readonly window: number;
  readonly usage: Usage;
  readonly clock: Clock;
};

type Step = { readonly text: string; readonly calls: ModelCall[]; readonly cutOff: boolean; readonly tokens: number };
type Declaration = { readonly declared: ToolSet[string]; readonly tokens: number };

/** The model loop. Tools are declared without `execute`, so each call comes back here and passes the gate, in order. */
export class ModelEngine implements Engine {
  readonly hasModel = true;
  readonly mode: string;
  readonly #model: ModelOptions['model'];
  #window: number;
  #last: Omit<Check, 'name'>;
  readonly #declarations = new WeakMap<Tool, Declaration>();

  constructor(private readonly options: ModelOptions) {
    this.mode = `on the model \`${options.name}\``;
    this.#model = wrapLanguageModel({ model: options.model, middleware: paced() });
    this.#window = options.window;
    this.#last = { state: 'ok', detail: `\`${options.name}\` is set, and has not been called since Sayso started.` };
  }

  get room(): number {
    return this.#room([]);
  }

  status(): Check {
    return { name: 'Model', ...this.#last };
  }

  async advance(run: Run, toolbox: Toolbox, signal: AbortSignal): Promise<string> {
    const tools = this.#fitting(run, toolbox.tools);
    for (let count = 0; count < MAX_STEPS; count++) {
      const step = await this.#step(run, tools, signal);
      run.tokens += step.tokens;
      await this.options.usage.add(run.payer ?? run.person.id, step.tokens);
      if (step.calls.length === 0) {
        const nonsense = nonsenseIn(
          step.text,
          toolbox.tools.map(({ name }) => name),
        );
        if (nonsense) throw nonsense;
        if (step.cutOff) run.notes.add('The answer reached its length limit. Ask me to go on.');
        return withoutMarkers(step.text);
      }
      run.write(step.text, step.calls);
      for (const call of step.calls) {
        signal.throwIfAborted();
        await toolbox.call(call);
      }
    }
    throw new Fault(`The model took ${MAX_STEPS} steps without reaching an answer, so try a narrower request.`);
  }

  /** Outside servers can offer more tools than a window holds. They get half of what Sayso's own leave. */
  #fitting(run: Run, all: readonly Tool[]): Tool[] {
    let left = this.#room(all.filter(({ foreign }) => !foreign)) / 2;
    const tools = all.filter((tool) => {
      if (!tool.foreign) return true;
      const { tokens } = this.#declare(tool);
      if (tokens > left) return false;
      left -= tokens;
      return true;
    });
    if (tools.length < all.length)
      run.notes.add(
        `${all.length - tools.length} of the tools of MCP servers did not fit the model's window. An admin can turn some off on the Guard page.`,
      );
    return tools;
  }

  /** After an overflow, asks once more with less. */
  async #step(run: Run, tools: readonly Tool[], signal: AbortSignal): Promise<Step> {
    await this.options.usage.check(run.payer ?? run.person.id);
    let share = 1;
    for (let retried = false; ; retried = true) {
      const prompt = this.#prompt(run, tools, share);
      try {
        const step = await this.#ask(run, prompt, signal);
        this.#last = { state: 'ok', detail: `\`${this.options.name}\` answered its last call.` };
        return step;
      } catch (error) {
        const overflow = overflowIn(error);
        if (signal.aborted) throw error;
        if (!overflow || retried) {
          const fault = explain(error);
          this.#last = {
            state: 'failing',
            detail: `The last call to \`${this.options.name}\` failed. Run \`sayso doctor\` for the cause.`,
          };
          throw fault;
        }
        this.#window = Math.min(this.#window, overflow.window ?? this.#window);
        // Either the window was smaller than we knew, or this text takes more tokens than we reckoned.
        const room = this.#room(tools);
        const reckoned = prompt.tokens + this.#window - this.#answerTokens() - room;
        share =
          overflow.counted && overflow.window
            ? Math.min(1, reckoned / overflow.counted) * 0.8
            : Math.min(0.6, (prompt.tokens * 0.5) / room);
      }
    }
  }

  #prompt(run: Run, tools: readonly Tool[], share: number) {
    const room = this.#room(tools);
    const entries = fitted(run, room * share, room);
    return {
      messages: messagesOf(entries, run.asker),
      tools: Object.fromEntries(tools.map((tool) => [tool.name, this.#declare(tool).declared])),
      tokens: sizeOf(entries),
    };
  }

  async #ask(run: Run, prompt: Prompt, signal: AbortSignal): Promise<Step> {
    const result = await generateText({
      model: this.#model,
      instructions: this.#system(run),
      messages: prompt.messages,
      tools: prompt.tools,
      maxOutputTokens: this.#answerTokens(),
      providerOptions: PROVIDER_OPTIONS,
      abortSignal: signal,
    });
    // A server that reports no usage must not make the day's limit endless.
    const tokens = result.usage.totalTokens || prompt.tokens + estimateTokens(result.text);
    return {
      // Some servers leave a model's reasoning in its text.
      text: result.text.replace(/^\s*<think>.*?(?:<\/think>|$)/s, '').trim(),
      calls: result.toolCalls.map(({ toolName, input }) => ({
        id: newId('t').slice(-9),
        tool: toolName,
        args: asObject(input),
      })),
      tokens,
      cutOff: result.finishReason === 'length',
    };
  }

  /** Anthropic caches up to a marked block. The others cache any common start, and some take only one system message. */
  #system(run: Run): SystemModelMessage[] {
    const { model, clock } = this.options;
    const rest = situation(clock(), run.person.name, run.zone);
    if (!model.provider.startsWith('anthropic')) return [{ role: 'system', content: `${INSTRUCTIONS}\n${rest}` }];
    return [
      { role: 'system', content: INSTRUCTIONS, providerOptions: CACHED },
      { role: 'system', content: rest },
    ];
  }

  #answerTokens(): number {
    return Math.min(MAX_ANSWER_TOKENS, Math.floor(this.#window / 4));
  }

  /** The tokens left for the conversation. */
  #room(tools: readonly Tool[]): number {
    const declared = tools.reduce((sum, tool) => sum + this.#declare(tool).tokens, 0);
    return this.#window - this.#answerTokens() - SYSTEM_TOKENS - declared;
  }

  #declare(tool: Tool): Declaration {
    let declaration = this.#declarations.get(tool);
    if (!declaration) {
      // Length limits are the gate's to check. llama.cpp unrolls them into its grammar, and refuses large ones.
      const json = JSON.stringify(schemaOf(tool), (key, value) =>
        key === '$schema' || key === 'maxLength' || key === 'minLength' ? undefined : value,
      );
      const declared = { description: tool.description, inputSchema: jsonSchema(JSON.parse(json)) };
      declaration = { declared, tokens: estimateTokens(tool.name + tool.description + json) };
      this.#declarations.set(tool, declaration);
    }
    return declaration;
  }
}

type Prompt = { readonly messages: ReturnType<typeof messagesOf>; readonly tools: ToolSet; readonly tokens: number };

/** Arguments that are not JSON arrive as text. Providers accept only an object when the call is shown to them again. */
function asObject(input: unknown): object {
  return typeof input === 'object' && input !== null && !Array.isArray(input) ? input : {};
}
