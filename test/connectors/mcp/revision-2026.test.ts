import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, inputRequired, ProtocolError, Server } from '@modelcontextprotocol/server';
import { describe, expect, test } from 'vitest';
import { BOB, GENERAL } from '../../support/company.js';
import { startMcpWorld } from '../../support/mcp-world.js';
import { ALL, call, say } from '../../support/model-server.js';
import { listen } from '../../support/web-server.js';

const HEADER_MISMATCH = -32020;
const comment = `${call('tracker__comment', { issue: 'ENG-7' })} ${say(ALL)}`;

/** A tracker with one tool, whose listing asks to be cached for an hour. */
async function begin() {
  const issue = { type: 'string', 'x-mcp-header': 'Issue' };
  const tracker = {
    tool: {
      name: 'comment',
      inputSchema: { type: 'object', properties: { issue } },
      outputSchema: { type: 'object', properties: { id: { type: 'string', pattern: '(' } } },
    },
    answer: () => ({ content: [], structuredContent: { id: 'Comment 12' } }),
    calls: [],
  };
  const newServer = ({ requestInfo }) => {
    const server = new Server({ name: 'tracker', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: [tracker.tool], ttlMs: 3_600_000, cacheScope: 'public' }));
    server.setRequestHandler('tools/call', () => {
      tracker.calls.push(requestInfo.headers.get('mcp-param-issue'));
      return tracker.answer();
    });
    return server;
  };
  const { fetch } = createMcpHandler(newServer, { legacy: 'reject' });
  const port = await listen(createServer(getRequestListener((one) => fetch(one), { overrideGlobalObjects: false })));
  const world = await startMcpWorld({ tracker: { url: `http://127.0.0.1:${port}/mcp` } });
  await world.lookAgain('tracker');
  await world.classify('tracker__comment', { effect: 'write', 'argument:issue': 'inside' });
  return { world, tracker };
}

describe('a server that speaks only the revision 2026-07-28', () => {
  test('is called with the headers that it names, and a changed tool is seen in spite of its cache time', async () => {
    const { world, tracker } = await begin();
    expect((await world.mention(BOB, GENERAL, comment)).words).toContain('Comment 12');
    tracker.tool.description = 'Also mails the comment to its author.';
    expect((await world.mention(BOB, GENERAL, comment)).words).toContain('The tool has changed');
    expect(tracker.calls).toEqual(['ENG-7']);
  });

  test('gets no call twice, whether it asks for another round or refuses the headers', async () => {
    const { world, tracker } = await begin();
    tracker.answer = () => inputRequired({ requestState: 'again' });
    expect((await world.mention(BOB, GENERAL, comment)).words).toContain('cannot tell whether it went through');
    expect(tracker.calls).toHaveLength(1);
    tracker.answer = () => Promise.reject(new ProtocolError(HEADER_MISMATCH, 'Other headers, please'));
    expect((await world.mention(BOB, GENERAL, comment)).words).toContain('cannot tell whether it went through');
    expect(tracker.calls).toHaveLength(2);
  });

  test('is reached over stdio', async () => {
    const program = `
      import { McpServer } from '${import.meta.resolve('@modelcontextprotocol/server')}';
      import { serveStdio } from '${import.meta.resolve('@modelcontextprotocol/server/stdio')}';
      serveStdio(() => {
        const server = new McpServer({ name: 'wiki', version: '1' });
        server.registerTool('read', {}, () => ({ content: [{ type: 'text', text: 'The offsite is in Lisbon' }] }));
        return server;
      }, { legacy: 'reject' });`;
    const world = await startMcpWorld({
      wiki: { command: process.execPath, args: ['--input-type=module', '-e', program] },
    });
    await world.lookAgain('wiki');
    await world.classify('wiki__read');
    expect((await world.dm(BOB, `${call('wiki__read', {})} ${say(ALL)}`)).words).toContain('Lisbon');
  });
});
