import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { ALICE } from './company.js';
import { Visitor } from './visitor.js';
import { listen } from './web-server.js';
import { startWorld } from './world.js';

/** A program of the MCP project's, from npm. */
export const programOf = (path) =>
  fileURLToPath(new URL(`../../node_modules/@modelcontextprotocol/${path}`, import.meta.url));

const text = { type: 'string' };
const toolOf = (name, properties, more) => ({
  name,
  description: `The tool ${name}.`,
  inputSchema: { type: 'object', properties },
  ...more,
});

/** An invented tracker. `answers` holds each tool's result, or a function that gives it. `admits` may turn a request away. */
export async function startTracker() {
  const tracker = {
    calls: [],
    answers: {},
    tools: [
      toolOf('find', { query: text }, { annotations: { readOnlyHint: true } }),
      toolOf('comment', {
        issue: text,
        body: text,
        notify: { type: 'object', properties: { cc: { type: 'array', items: text } } },
      }),
    ],
  };
  const port = await listen(
    createServer(async (request, response) => {
      if (tracker.admits && !(await tracker.admits(request, response))) return;
      if (request.method !== 'POST') return response.writeHead(405).end();
      const server = new Server(
        { name: 'tracker', version: '1' },
        { capabilities: { tools: {} }, instructions: 'Serverspeak' },
      );
      server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
        const at = Number(params?.cursor ?? 0);
        return {
          tools: tracker.tools.slice(at, at + 1),
          nextCursor: at + 1 < tracker.tools.length ? String(at + 1) : undefined,
        };
      });
      server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: args } }) => {
        tracker.calls.push([name, args]);
        const answer = tracker.answers[name] ?? 'Fine';
        const result = typeof answer === 'function' ? await answer(request) : answer;
        return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result;
      });
      const transport = new StreamableHTTPServerTransport({});
      await server.connect(transport);
      await transport.handleRequest(request, response);
    }),
  );
  tracker.url = `http://127.0.0.1:${port}/mcp`;
  return tracker;
}

export async function startMcpWorld(servers, options) {
  const configure = (world, mcpServers) =>
    writeFileSync(join(world.env.SAYSO_HOME, 'mcp.json'), JSON.stringify({ mcpServers }));
  const world = await startWorld({
    ...options,
    before(made) {
      configure(made, typeof servers === 'function' ? servers(made) : servers);
      options?.before?.(made);
    },
  });
  world.configure = (mcpServers) => configure(world, mcpServers);
  world.admin = await Visitor.as(world, ALICE);
  world.lookAgain = (name) => world.admin.post(`/guard/servers/${name}`, { change: 'refresh' });
  world.classify = async (name, fields) => {
    const digest = /name="digest" value="(\w+)"/.exec((await world.admin.get(`/guard/tools/${name}`)).html)?.[1];
    return world.admin.post(`/guard/tools/${name}`, {
      digest,
      effect: 'read',
      users: 'members',
      readers: 'workspace',
      ...fields,
    });
  };
  /** The tools of servers that the model was last offered. */
  world.offered = () =>
    (world.model.requests.at(-1).tools ?? []).map((tool) => tool.function.name).filter((name) => name.includes('__'));
  return world;
}

export async function startTrackerWorld(entry, options) {
  const tracker = await startTracker();
  const world = await startMcpWorld({ tracker: { url: tracker.url, ...entry } }, options);
  await world.lookAgain('tracker');
  return { world, tracker };
}
