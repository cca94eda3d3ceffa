import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  type Tool as Listed,
  ListToolsResultSchema,
  McpError,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { Fault } from '../../guard/fault.js';
import { fetchFor } from './fetch.js';
import type { Server } from './server.js';
import type { SignIn } from './sign-in.js';

const MAX_TOOLS = 500;
/** `npx` may have to download the server first. */
const START_MS = 120_000;
const MAX_STDERR = 2_000;
const REJECTIONS: readonly number[] = [ErrorCode.InvalidParams, ErrorCode.InvalidRequest, ErrorCode.MethodNotFound];

/** One connection. It declares no capability, so a server can ask Sayso for no model, no person and no folder. */
export class Session {
  readonly #client: Client;
  readonly #ready: Promise<void>;
  readonly #timeout: number;
  readonly #calls = new Set<Promise<unknown>>();
  #stderr = '';

  constructor(
    private readonly server: Server,
    private readonly signIn: SignIn,
    version: string,
    onChange: () => void,
  ) {
    this.#timeout = server.timeoutSeconds * 1_000;
    this.#client = new Client({ name: 'sayso', version });
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, onChange);
    const timeout = 'command' in server ? START_MS : this.#timeout;
    this.#ready = this.#transport().then((transport) => this.#client.connect(transport, { timeout }));
  }

  async tools(): Promise<Listed[]> {
    await this.#ready;
    const tools: Listed[] = [];
    let cursor: string | undefined;
    for (let pages = 0; this.#client.getServerCapabilities()?.tools && (pages === 0 || cursor); pages++) {
      // The SDK's own `listTools` would compile each schema, and so run a stranger's patterns.
      const page = await this.#client.request({ method: 'tools/list', params: { cursor } }, ListToolsResultSchema, {
        timeout: this.#timeout,
      });
      tools.push(...page.tools);
      cursor = page.nextCursor;
      if (Math.max(tools.length, pages) > MAX_TOOLS) throw new Fault(`offers more than ${MAX_TOOLS} tools.`);
    }
    return tools;
  }

  /** It rejects only when it is not known what the server has done. */
  async call(name: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<CallToolResult> {
    const request = { method: 'tools/call', params: { name, arguments: args } } as const;
    try {
      // The SDK never takes its listener off a signal, and would cancel a finished call at the run's end.
      const own = signal && AbortSignal.any([signal]);
      const answer = this.#client.request(request, CallToolResultSchema, { timeout: this.#timeout, signal: own });
      this.#calls.add(answer);
      return this.signIn.withoutTokens(await answer.finally(() => this.#calls.delete(answer)));
    } catch (error) {
      if (!(error instanceof McpError && REJECTIONS.includes(error.code))) throw error;
      return this.signIn.withoutTokens({ isError: true, content: [{ type: 'text', text: error.message }] });
    }
  }

  /** `sentence` completes "The server …", and holds nothing that the server said. */
  explain(error: unknown): { sentence: string; detail?: string } {
    const code: unknown = Reflect.get(Object(error), 'code');
    if (error instanceof Fault) return { sentence: error.message };
    if (error instanceof UnauthorizedError || (error instanceof StreamableHTTPError && code === 401))
      return { sentence: 'wants a sign-in. An admin can give it on the Guard page, or check its headers.' };
    if (code === 'ENOENT')
      return {
        sentence: 'cannot be started, since its command or its folder was not found.',
        detail: whatWasMissed(this.server),
      };
    const detail = this.#stderr.trim() || this.signIn.withoutTokens(error instanceof Error ? error.message : '');
    if (code === ErrorCode.RequestTimeout)
      return { sentence: `did not answer within ${this.server.timeoutSeconds} s.`, detail };
    if (error instanceof StreamableHTTPError && Number(code) > 0)
      return { sentence: `answered with status ${code}.`, detail };
    return {
      sentence:
        'url' in this.server ? 'cannot be reached, or gave no valid answer.' : 'has stopped, or gave no valid answer.',
      detail,
    };
  }

  /** Another run's call may be under way, and is not cut off. */
  async retire(): Promise<void> {
    await Promise.allSettled(this.#calls);
    await this.close();
  }

  async close(): Promise<void> {
    await this.#client.close().catch(() => undefined);
  }

  async #transport(): Promise<Transport> {
    const { server } = this;
    if ('url' in server) {
      const authProvider = await this.signIn.provider();
      return new StreamableHTTPClientTransport(new URL(server.url), { authProvider, fetch: fetchFor(server) });
    }
    // Of Sayso's own environment it gets only the SDK's few names, such as PATH and HOME.
    const { command, args, env, cwd } = server;
    const transport = new StdioClientTransport({ command, args: [...args], env, cwd, stderr: 'pipe' });
    transport.stderr?.on('data', (chunk: Buffer) => {
      this.#stderr = (this.#stderr + chunk.toString()).slice(-MAX_STDERR);
    });
    return transport;
  }
}

function whatWasMissed(server: Server): string | undefined {
  if (!('command' in server)) return undefined;
  return `Its command is “${server.command}”, in ${server.cwd}.${server.command.includes(' ') ? ' Give the arguments in "args".' : ''}`;
}
