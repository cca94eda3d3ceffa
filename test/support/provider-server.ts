import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { obey } from './model-server.js';

const textIn = (content) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text ?? '').join('\n');
const events = (list) => list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

/** Each reads a request as chat messages, and writes the obedient model's reply as a stream. */
const DIALECTS = {
  '/v1/messages': {
    read: ({ messages }) =>
      messages.map(({ role, content }) => {
        const blocks = (type) => (Array.isArray(content) ? content.filter((block) => block.type === type) : []);
        if (role === 'assistant') return { role, content: textIn(content), tool_calls: blocks('tool_use') };
        const results = blocks('tool_result').map((block) => textIn(block.content));
        return results.length > 0 ? { role: 'tool', content: results.join('\n') } : { role, content: textIn(content) };
      }),
    write: ({ text, calls: [[name, args] = []] = [] }, id) => [
      {
        type: 'message_start',
        message: {
          id: `msg_${id}`,
          type: 'message',
          role: 'assistant',
          model: 'mock',
          content: [],
          usage: { input_tokens: 100, output_tokens: 0 },
        },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: name
          ? {
              type: 'tool_use',
              id: `toolu_${id}`,
              name: name.startsWith('!') ? name.slice(1) : `mcp__sayso__${name}`,
              input: {},
            }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: name ? { type: 'input_json_delta', partial_json: args } : { type: 'text_delta', text },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 10 } },
      { type: 'message_stop' },
    ],
  },
  '/v1/responses': {
    read: ({ input }) =>
      input.map(({ type, role, content, output }) =>
        type?.endsWith('_output')
          ? { role: 'tool', content: textIn(output) }
          : type?.endsWith('_call')
            ? { role: 'assistant', tool_calls: [type] }
            : { role, content: textIn(content) },
      ),
    // Codex has its model call tools from a script.
    write: ({ text, calls: [[name, args] = []] = [] }, id) => [
      { type: 'response.created', response: { id: `resp_${id}` } },
      {
        type: 'response.output_item.done',
        item: name
          ? {
              type: 'custom_tool_call',
              call_id: `call_${id}`,
              name: 'exec',
              input: `text((await tools.${name.startsWith('!') ? name.slice(1) : `mcp__sayso__${name}`}(${args})).content[0].text)`,
            }
          : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] },
      },
      {
        type: 'response.completed',
        response: { id: `resp_${id}`, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
      },
    ],
  },
};

/** Anthropic's and OpenAI's streaming APIs on loopback. A tool's name with `!` before it is one of the program's own. */
export class ProviderServer {
  requests = [];
  reply = obey;
  #http = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const path = request.url.split('?')[0];
    const dialect = DIALECTS[path];
    const messages = [{ role: 'system' }, ...(dialect?.read(body) ?? [])];
    this.requests.push({ path, headers: request.headers, body, messages });
    const reply = dialect ? await this.reply({ messages }) : { status: 404 };
    if (reply.status) return void response.writeHead(reply.status).end(reply.body ?? '{}');
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(events(dialect.write(reply, this.requests.length)));
  });

  async start() {
    await once(this.#http.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#http.address().port}/v1`;
    return this;
  }

  close() {
    this.#http.closeAllConnections();
    this.#http.close();
  }
}
