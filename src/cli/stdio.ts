import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  deserializeMessage,
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/server';

const POLL_MS = 10;
const MAX_LINE = 10 * 1024 * 1024;

/**
 * MCP on standard input and output. The SDK's own transport passes over a bad line in silence, and drops the requests in
 * hand when its input ends. This one answers both.
 */
export class Stdio implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #unanswered = new Set<RequestId>();
  readonly #gone = Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  #line = '';

  async start(): Promise<void> {
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
      for (const [index, part] of chunk.split('\n').entries()) {
        if (index > 0) this.#endLine();
        if (this.#line.length <= MAX_LINE) this.#line += part;
      }
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await new Promise((resolve) => process.stdout.write(serializeMessage(message), resolve));
    if (!('method' in message) && message.id !== undefined) this.#unanswered.delete(message.id);
  }

  async close(): Promise<void> {
    process.stdin.pause();
    this.onclose?.();
  }

  /** Resolves once the client has gone, and all that it asked has been answered. */
  async ended(): Promise<void> {
    await this.#gone;
    while (this.#unanswered.size > 0) await sleep(POLL_MS);
  }

  #endLine(): void {
    const message = messageIn(this.#line);
    this.#line = '';
    if (!message) {
      const error = {
        code: ProtocolErrorCode.ParseError,
        message: 'That line is no JSON-RPC message, or is too long.',
      };
      void this.send({ jsonrpc: '2.0', error });
      return;
    }
    // A subscription stays open for as long as its client does, so its answer is not waited for.
    if (isJSONRPCRequest(message) && message.method !== 'subscriptions/listen') this.#unanswered.add(message.id);
    if ('method' in message && message.method === 'notifications/cancelled')
      this.#unanswered.delete(message.params?.requestId as RequestId);
    this.onmessage?.(message);
  }
}

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return line.length > MAX_LINE ? undefined : deserializeMessage(line);
  } catch {
    return undefined;
  }
}
