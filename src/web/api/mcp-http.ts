import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { mcpServer } from './mcp-server.js';
import type { ApiEnv } from './shapes.js';

/** Streamable HTTP without sessions: each request shows its token, and nothing is kept between two. */
export async function serveMcp(visit: Context<ApiEnv>): Promise<Response> {
  const { site, caller } = visit.var;
  if (visit.req.method !== 'POST') {
    visit.header('allow', 'POST');
    throw new HTTPException(405, { message: 'Sayso keeps no stream and no session. Use POST.' });
  }
  const parsedBody: unknown = JSON.parse((await visit.req.text()) || 'null');
  // A batch would count as one request.
  if (Array.isArray(parsedBody)) throw new HTTPException(400, { message: 'Send one message at a time.' });
  const newServer = () => mcpServer(site, async () => caller);
  if (!(await isLegacyRequest(visit.req.raw, parsedBody)))
    return createMcpHandler(newServer, { legacy: 'reject' }).fetch(visit.req.raw, { parsedBody });
  // That handler would answer the revisions before 2026 with an event stream, where plain JSON does.
  const server = newServer();
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(visit.req.raw, { parsedBody }).finally(() => server.close());
}
