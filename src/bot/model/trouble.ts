import { APICallError, RetryError } from 'ai';
import { Fault } from '../../guard/fault.js';
import { withoutMarkers } from '../../guard/markers.js';
import { TOO_LONG } from './window.js';

/** The prompt was too long. These are the server's own figures for its window and the prompt, where it gives them. */
export type Overflow = { readonly window?: number; readonly counted?: number };

const OVERFLOW =
  /exceed_context_size|context[_ ](?:size|length|window)|prompt is too long|too many tokens|no user query found/i;
const STATED_WINDOW = /"n_ctx"\s*:\s*(\d+)|maximum context length is (\d+)|> (\d+) maximum/i;

const STATED_COUNT = /"n_prompt_tokens"\s*:\s*(\d+)|resulted in (\d+) tokens|(\d+) tokens > /i;

function apiError(error: unknown): APICallError | undefined {
  const last = RetryError.isInstance(error) ? error.lastError : error;
  return APICallError.isInstance(last) ? last : undefined;
}

export function overflowIn(error: unknown): Overflow | undefined {
  const failure = apiError(error);
  const said = `${failure?.message} ${failure?.responseBody}`;
  if (!failure || failure.statusCode === 429 || !(failure.statusCode === 413 || OVERFLOW.test(said))) return undefined;
  const stated = (pattern: RegExp): number | undefined =>
    Number(pattern.exec(said)?.slice(1).find(Boolean)) || undefined;
  return { window: stated(STATED_WINDOW), counted: stated(STATED_COUNT) };
}

/** One sentence on what happened and what to do. It holds none of the server's own words, since they can echo a prompt. */
export function explain(error: unknown): Fault {
  return new Fault(sentenceFor(error), { cause: apiError(error) ?? error });
}

function sentenceFor(error: unknown): string {
  if (overflowIn(error)) return TOO_LONG;
  const failure = apiError(error);
  const status = failure?.statusCode;
  if (!failure || (status && status < 300))
    return "The model's server sent something that is not an answer, so ask an admin to check `SAYSO_MODEL_URL`.";
  return sentenceForStatus(status, failure.message);
}

/** Undefined stands for no answer at all. */
export function sentenceForStatus(status: number | undefined, said = ''): string {
  if (status === undefined)
    return 'I cannot reach the model, so try again shortly, or ask an admin to check that it is running at `SAYSO_MODEL_URL`.';
  if (status === 401 || status === 403)
    return "The model's provider did not accept my key, so ask an admin to check `SAYSO_MODEL_KEY`.";
  if (status === 404)
    return "The model's server does not know that model or address, so ask an admin to check `SAYSO_MODEL` and `SAYSO_MODEL_URL`.";
  if (status === 402 || status === 429)
    return "The model's provider says that we are over its limit, so try again in a minute, or ask an admin to check the account.";
  if (status >= 500) return `The model is down or overloaded (status ${status}), so try again in a few minutes.`;
  if (/tool/i.test(said)) {
    return 'The model cannot use tools, so ask an admin to choose one that can (llama.cpp needs `--jinja`).';
  }
  return `The model's server refused the request (status ${status}), so ask an admin to run \`sayso doctor\`.`;
}

/** Why a final text is no answer, if it is none. */
export function nonsenseIn(text: string, toolNames: readonly string[]): Fault | undefined {
  const advice = 'so ask again in other words, or ask an admin for a stronger model.';
  if (!/[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(withoutMarkers(text)))
    return new Fault(`The model gave an empty answer, ${advice}`);
  const printed =
    /^\W{0,20}(?:tool_calls?|json|TOOL_CALLS|python_tag)?\W{0,20}\{\s*"(?:name|tool|function)"\s*:\s*"(\w+)"/i.exec(
      text,
    )?.[1];
  if (/^\s*<tool_call>/.test(text) || (printed && toolNames.includes(printed))) {
    return new Fault(`The model printed a tool call instead of making it and nothing was done, ${advice}`);
  }
  if (/^\s*<(?:tool_response>|\|)/.test(text))
    return new Fault(`The model echoed its prompt instead of answering, ${advice}`);
  // A loop of a few words, or of a few lines, that ran until the model was cut off.
  const tail = text.slice(-1_200);
  if (tail.length === 1_200 && tail.indexOf(tail.slice(0, 900), 1) > 0)
    return new Fault(`The model kept repeating itself, ${advice}`);
  return undefined;
}
