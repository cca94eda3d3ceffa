import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { Visitor } from './visitor.js';

/** Makes a token on the account page, as a Slack user. */
export async function tokenOf(world, user, ...scopes) {
  const visitor = await Visitor.as(world, user);
  const fields = [
    ['name', 'Editor'],
    ['days', '90'],
    ...(scopes.length > 0 ? scopes : ['workspace']).map((scope) => ['scope', scope]),
  ];
  const { text } = await visitor.post('/account/tokens', fields);
  const token = /sayso_[\da-f]{64}/.exec(text)?.[0];
  if (!token) throw new Error(text);
  return token;
}

/** The API under a token. With a body, a request is a POST. */
export function apiOf(world, token) {
  return async (path, body, headers) => {
    const response = await fetch(`${world.running.url}/api/v1${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
}

export async function mcpClient(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  client.use = async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    return { ...result, text: result.content.map(({ text }) => text).join('\n') };
  };
  client.names = async () => (await client.listTools()).tools.map(({ name }) => name);
  return client;
}

export function mcpOf(world, token) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return mcpClient(new StreamableHTTPClientTransport(new URL('/mcp', world.running.url), { requestInit }));
}
