import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, isJSONRPCRequest, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';

const POLL_MS = 10;

/** MCP on standard input and output. Unlike the SDK's own, it answers a bad line, and knows when its work is done. */
export class Stdio extends StdioServerTransport {
  readonly #unanswered = new Set<RequestId>();
  readonly #gone = Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')]);

  override start(): Promise<void> {
    const { onmessage } = this;
    this.onmessage = (message) => {
      if (isJSONRPCRequest(message)) this.#unanswered.add(message.id);
      if ('method' in message && message.method === 'notifications/cancelled')
        this.#unanswered.delete(message.params?.requestId as RequestId);
      onmessage?.(message);
    };
    this.onerror = () =>
      void super.send({
        jsonrpc: '2.0',
        error: { code: ErrorCode.ParseError, message: 'That line is no JSON-RPC message, or is too long.' },
      });
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!('method' in message) && message.id !== undefined) this.#unanswered.delete(message.id);
  }

  /** Resolves once the client has gone, and all that it asked has been answered. */
  async ended(): Promise<void> {
    await this.#gone;
    while (this.#unanswered.size > 0) await sleep(POLL_MS);
  }
}
