// No pattern admits an inner square bracket, so a placeholder breaks any token that was wrapped around it.
const PLACEHOLDER = '[control token removed]';

const TAG_NAMES = [
  '(?:start|end)_of_(?:turn|image|audio)',
  '(?:start|end)_function_(?:call|response|declaration)',
  'tool_(?:calls?|responses?|results?|use|code|outputs?)',
  'function_(?:calls?|results?|response)',
  'system[_-](?:prompt|message|reminder|instructions?)',
  'im_(?:start|end)',
].join('|');

/** Tokens with no use outside a chat format. */
const CHAT_TOKENS = [
  // ChatML, Llama 3, Phi and harmony; DeepSeek writes the same with wide bars.
  String.raw`<[|｜] ?[\w▁/:.-]{1,60} ?[|｜]>`,
  String.raw`<\|(?:turn|channel|tool\w{0,12})>|<(?:turn|channel|tool\w{0,12})\|>`,
  '<</?SYS>>',
  String.raw`\[/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT))\]`,
  String.raw`</?(?:\w{1,12}:)?(?:${TAG_NAMES})(?: [^<>[\]\n]{0,120})?>`,
  String.raw`<function=[\w.-]{1,64}>`,
].join('|');

/** Tokens to some models, but also ordinary HTML or XML. */
const AMBIGUOUS_TOKENS = '</?(?:s|bos|eos|think|thinking|tools|system|assistant)>';

const CHAT_TOKEN = new RegExp(CHAT_TOKENS, 'i');
const ANY_TOKEN = new RegExp(`${CHAT_TOKENS}|${AMBIGUOUS_TOKENS}`, 'gi');

/**
 * Replaces what a model's server could take for the end of a turn or for a tool call. Idempotent.
 * Strip invisible characters first: doing so afterwards could join the halves of a token.
 */
export function replaceControlTokens(text: string): string {
  return text.replace(ANY_TOKEN, PLACEHOLDER);
}

/** Whether the text holds a token that cannot be ordinary markup. */
export function hasChatToken(text: string): boolean {
  return CHAT_TOKEN.test(text);
}
