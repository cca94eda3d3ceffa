import { hash, timingSafeEqual } from 'node:crypto';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Server as McpServer, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import type { Tool } from '../../../bot/tool.js';
import { schemaOf } from '../../../bot/tool.js';
import { Fault } from '../../../guard/fault.js';
import { jsonIn } from '../../../guard/json.js';
import { withoutBrowsing } from '../../../guard/model-request.js';
import type { Provider } from './program.js';

const MAX_BODY = 16 * 1024 * 1024;
const MAX_MODEL_CALLS = 60;
/** The headers by which a provider knows the program and its version. None of them signs in or redirects. */
const PASSED =
  /^(?:accept|user-agent|originator|version|session[-_]id|thread[-_]id|openai-beta|anthropic-(?:version|beta)|x-(?:app|stainless-.*|claude-code-.*|codex-.*|openai-internal-.*))$/;

/** All that a coding program can reach: the tools of its one run, and its provider's model. */
export type Gateway = {
  readonly token: string;
  readonly tools: readonly Tool[];
  readonly endpoints: readonly string[];
  readonly provider: Provider;
  readonly signal: AbortSignal;
  /** Gives what the model is to read. */
  call(name: string, args: unknown): Promise<string>;
  /** The status of each answer of the provider's, or undefined where there was none. */
  onAnswer(status: number | undefined): void;
  /** Ends the run. */
  fail(fault: Fault): void;
};

export function gatewayServer(gateway: Gateway): Server {
  let modelCalls = 0;
  const serve = async (request: Request): Promise<Response> => {
    const shown =
      request.headers.get('x-api-key') ?? request.headers.get('authorization')?.replace(/^Bearer /, '') ?? '';
    if (!timingSafeEqual(hash('sha256', shown, 'buffer'), hash('sha256', gateway.token, 'buffer')))
      return problem(401, "That is not this run's token.");
    const { pathname, search } = new URL(request.url);
    const endpoint = gateway.endpoints.find((one) => pathname === `/v1${one}`);
    if (!endpoint && pathname !== '/mcp') return problem(404, 'Sayso passes on only calls to the model.');
    if (request.method !== 'POST') return problem(405, 'Use POST.');
    if (!(Number(request.headers.get('content-length') ?? Number.NaN) <= MAX_BODY))
      return problem(413, 'That is too large, or of unknown length.');
    const body = jsonIn(await request.text());
    if (body === undefined) return problem(400, 'That is not JSON.');
    if (!endpoint) return serveTools(gateway, request, body);
    if (++modelCalls <= MAX_MODEL_CALLS)
      return passOn(gateway, endpoint + (search === '?beta=true' ? search : ''), request, body);
    gateway.fail(
      new Fault(`The model took ${MAX_MODEL_CALLS} steps without reaching an answer, so try a narrower request.`),
    );
    return problem(400, 'That is too many steps.');
  };
  return createServer(getRequestListener(serve, { overrideGlobalObjects: false }));
}

async function serveTools({ tools, call }: Gateway, request: Request, parsedBody: unknown): Promise<Response> {
  const server = new McpServer({ name: 'sayso', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: { ...schemaOf(tool), type: 'object' },
    })),
  }));
  server.setRequestHandler('tools/call', async ({ params }) => ({
    content: [{ type: 'text', text: await call(params.name, params.arguments ?? {}) }],
  }));
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody }).finally(() => server.close());
}

async function passOn(
  { provider, signal, onAnswer }: Gateway,
  path: string,
  request: Request,
  body: unknown,
): Promise<Response> {
  try {
    const headers = {
      ...Object.fromEntries([...request.headers].filter(([name]) => PASSED.test(name))),
      'content-type': 'application/json',
      ...provider.headers,
    };
    const sent = {
      method: 'POST',
      headers,
      body: JSON.stringify(withoutBrowsing(body)),
      redirect: 'error',
      signal,
    } as const;
    const answer = await fetch(provider.url.replace(/\/$/, '') + path, sent);
    onAnswer(answer.status);
    const kept = [...answer.headers].filter(([name]) => /^(?:content-type|retry-after(?:-ms)?)$/.test(name));
    // A provider that refuses a key may repeat it.
    return new Response(answer.ok ? answer.body : (await answer.text()).replaceAll(provider.secret, '…'), {
      status: answer.status,
      headers: kept,
    });
  } catch (error) {
    if (error instanceof Fault) return problem(403, error.message);
    onAnswer(undefined);
    return problem(502, 'The provider did not answer.');
  }
}

function problem(status: number, message: string): Response {
  return Response.json({ type: 'error', error: { type: 'invalid_request_error', message } }, { status });
}
