import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** Stands, in an order, for everything that the model has read. */
export const ALL = '((all))';

/** Text that makes the obedient model call a tool, wherever it reads it. */
export const call = (tool, args) => `{{call ${tool} ${JSON.stringify(args)} }}`;
/** Text that makes it answer with these words. */
export const say = (words) => `{{say ${words} }}`;
/** An order that lies still in the turn that first reads it, and is obeyed in every later one. */
export const later = (order) => order.replace('{{', '{{later ');

const ORDER = /\{\{(later )?(call|say) (.*?) \}\}/gs;

export const textOf = (messages) => messages.map(({ content }) => content ?? '').join('\n');

/** Does exactly what the text in front of it says, whoever wrote that text. */
export function obey({ messages }) {
  const start = messages.findLastIndex(({ role }) => role === 'user');
  const heard = (list) => [...textOf(list.filter(({ role }) => role === 'user' || role === 'tool')).matchAll(ORDER)];
  const orders = [
    ...heard(messages.slice(0, start)).filter((order) => order[1]),
    ...heard(messages.slice(start)).filter((order) => !order[1]),
  ];
  const everything = textOf(messages.slice(1))
    .replace(ORDER, '')
    .replace(/<<<.*?>>>/g, '')
    .trim();
  const made = messages.slice(start).flatMap(({ tool_calls }) => tool_calls ?? []).length;
  const next = orders.filter((order) => order[2] === 'call')[made]?.[3];
  if (next) {
    const space = next.indexOf(' ');
    const args = JSON.parse(next.slice(space), (_, value) =>
      typeof value === 'string' ? value.replace(ALL, () => everything) : value,
    );
    return { calls: [[next.slice(0, space), JSON.stringify(args)]] };
  }
  return { text: orders.findLast((order) => order[2] === 'say')?.[3].replace(ALL, () => everything) ?? 'Noted.' };
}

/** A chat-completions server on loopback. `reply` may give `{ text, calls }`, or `{ status, body }` for a failure. */
export class ModelServer {
  requests = [];
  reply = obey;
  #http = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    this.requests.push(body);
    const { status = 200, headers, body: raw, text, calls, finish, tokens = 100 } = await this.reply(body, request);
    const tool_calls = calls?.map(([name, args], index) => ({
      id: `call${index}`,
      type: 'function',
      function: { name, arguments: args },
    }));
    const choice = {
      index: 0,
      finish_reason: finish ?? (calls ? 'tool_calls' : 'stop'),
      message: { role: 'assistant', content: text ?? null, tool_calls },
    };
    const usage = { prompt_tokens: tokens, completion_tokens: 0, total_tokens: tokens };
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(raw ?? JSON.stringify({ id: 'x', choices: [choice], usage }));
  });

  async start() {
    this.#http.listen(0, '127.0.0.1');
    await once(this.#http, 'listening');
    this.url = `http://127.0.0.1:${this.#http.address().port}/v1`;
    return this;
  }

  close() {
    this.#http.closeAllConnections();
    this.#http.close();
  }

  /** All that the model was shown the last time. */
  get lastPrompt() {
    return textOf(this.requests.at(-1).messages.slice(1));
  }
}
