import {
  type CallToolResult,
  Client,
  InsufficientScopeError,
  type Tool as Listed,
  ProtocolError,
  ProtocolErrorCode,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Fault } from '../../guard/fault.js';
import { fetchFor } from './fetch.js';
import type { Server } from './server.js';
import type { SignIn } from './sign-in.js';

const MAX_TOOLS = 500;
/** `npx` may have to download the server first. */
const START_MS = 120_000;
const MAX_STDERR = 2_000;
const REJECTIONS: readonly number[] = [
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
];

/** One connection. It declares no capability, so a server can ask Sayso for no model, no person and no folder. */
export class Session {
  readonly #client: Promise<Client>;
  readonly #timeout: number;
  readonly #calls = new Set<Promise<unknown>>();
  #listed: readonly Listed[] = [];
  #transport: Transport | undefined;
  #isClosed = false;
  #stderr = '';

  constructor(
    private readonly server: Server,
    private readonly signIn: SignIn,
    private readonly version: string,
    private readonly onChange: () => void,
  ) {
    this.#timeout = server.timeoutSeconds * 1_000;
    // The SDK's `auto` mode asks about the newest revision first. That starts each program twice, and waits out one
    // that ignores the question. If both attempts fail, the first says more, since the second only finds no such revision.
    this.#client = this.#connect('legacy').catch((error: unknown) => {
      if (!(error instanceof ProtocolError || [400, 404].includes(statusOf(error) ?? 0))) throw error;
      return this.#connect({ pin: '2026-07-28' }).catch(() => Promise.reject(error));
    });
  }

  async tools(): Promise<Listed[]> {
    const client = await this.#client;
    const tools: Listed[] = [];
    let cursor: string | undefined;
    for (let pages = 0; client.getServerCapabilities()?.tools && (pages === 0 || cursor); pages++) {
      // The SDK's own `listTools` may answer from its cache, which would hide a changed definition.
      const page = await client.request({ method: 'tools/list', params: { cursor } }, { timeout: this.#timeout });
      tools.push(...page.tools);
      cursor = page.nextCursor;
      if (Math.max(tools.length, pages) > MAX_TOOLS) throw new Fault(`offers more than ${MAX_TOOLS} tools.`);
    }
    this.#listed = tools;
    return tools;
  }

  /** It rejects only when it is not known what the server has done. */
  async call(name: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<CallToolResult> {
    // The input schema says which arguments also travel as headers. Without a definition the SDK repeats a call whose
    // headers are refused, and with an output schema it runs a stranger's patterns.
    const inputSchema = this.#listed.find((tool) => tool.name === name)?.inputSchema ?? { type: 'object' };
    const options = { toolDefinition: { name, inputSchema }, timeout: this.#timeout, signal };
    try {
      const answer = this.#client.then((client) => client.callTool({ name, arguments: args }, options));
      this.#calls.add(answer);
      return this.signIn.withoutTokens(await answer.finally(() => this.#calls.delete(answer)));
    } catch (error) {
      if (!(error instanceof ProtocolError && REJECTIONS.includes(error.code))) throw error;
      return this.signIn.withoutTokens({ isError: true, content: [{ type: 'text', text: error.message }] });
    }
  }

  /** `sentence` completes "The server …", and holds nothing that the server said. */
  explain(error: unknown): { sentence: string; detail?: string } {
    const code: unknown = Reflect.get(Object(error), 'code');
    const status = statusOf(error);
    if (error instanceof Fault) return { sentence: error.message };
    if (error instanceof UnauthorizedError || status === 401)
      return { sentence: 'wants a sign-in. An admin can give it on the Guard page, or check its headers.' };
    if (code === 'ENOENT')
      return {
        sentence: 'cannot be started, since its command or its folder was not found.',
        detail: whatWasMissed(this.server),
      };
    const detail = this.#stderr.trim() || this.signIn.withoutTokens(error instanceof Error ? error.message : '');
    if (code === SdkErrorCode.RequestTimeout)
      return { sentence: `did not answer within ${this.server.timeoutSeconds} s.`, detail };
    if (code === SdkErrorCode.UnsupportedResultType)
      return { sentence: 'asked for a further step, which Sayso does not take.', detail };
    if (status) return { sentence: `answered with status ${status}.`, detail };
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
    this.#isClosed = true;
    await this.#transport?.close().catch(() => undefined);
  }

  async #connect(mode: VersionNegotiationMode): Promise<Client> {
    const client = new Client(
      { name: 'sayso', version: this.version },
      // By default the SDK makes a call again when the server asks it to, and writes to the console, past the scrubber.
      { versionNegotiation: { mode }, inputRequired: { autoFulfill: false }, logger: {} },
    );
    client.setNotificationHandler('notifications/tools/list_changed', this.onChange);
    this.#transport = await this.#newTransport();
    if (this.#isClosed) throw new Fault('has just gone.');
    await client.connect(this.#transport, { timeout: 'command' in this.server ? START_MS : this.#timeout });
    return client;
  }

  async #newTransport(): Promise<Transport> {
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

function statusOf(error: unknown): number | undefined {
  if (error instanceof InsufficientScopeError) return 403;
  return error instanceof SdkHttpError ? error.status : undefined;
}

function whatWasMissed(server: Server): string | undefined {
  if (!('command' in server)) return undefined;
  return `Its command is “${server.command}”, in ${server.cwd}.${server.command.includes(' ') ? ' Give the arguments in "args".' : ''}`;
}
