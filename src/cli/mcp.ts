import { isJSONRPCRequest, ProtocolErrorCode, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { serveStdio as serveOver } from '@modelcontextprotocol/server/stdio';
import { endsWithin } from '../bot/abort.js';
import type { Caller } from '../bot/tokens.js';
import { callerWith, NO_SUCH_TOKEN } from '../bot/tokens.js';
import { Fault } from '../guard/fault.js';
import { webUrl } from '../guard/find-links.js';
import { isSecure } from '../guard/loopback.js';
import { newId } from '../store/ids.js';
import { mcpServer } from '../web/api/mcp-server.js';
import { PACKAGE } from './package.js';
import type { Settings } from './settings.js';
import { Stdio } from './stdio.js';
import { proveSandboxOf, wire } from './wire.js';

/** How long what is in hand gets to finish, once the client has gone. */
const FINISH_MS = 60_000;

/** Serves from the data folder, beside `sayso start` or without it, until the client goes. */
export async function serveStdio(settings: Settings, variables: NodeJS.ProcessEnv): Promise<void> {
  const token = tokenIn(variables);
  await proveSandboxOf(settings);
  const sayso = await wire(settings, { worker: `mcp:${newId('t')}` });
  try {
    const { core } = sayso.bot;
    const callerNow = async (): Promise<Caller> => {
      const caller = await callerWith(core, token);
      if (!caller) throw new Fault(NO_SUCH_TOKEN);
      return caller;
    };
    await callerNow();
    sayso.bot.work();
    const stdio = new Stdio();
    serveOver(() => mcpServer({ ...sayso, version: PACKAGE.version }, callerNow), { transport: stdio });
    await stdio.ended();
    await endsWithin(core.queue.drained(), FINISH_MS);
  } finally {
    await sayso.close();
  }
}

/** Passes each message on to a Sayso elsewhere, for a client that knows only stdio. */
export async function relayStdio(address: string, variables: NodeJS.ProcessEnv): Promise<void> {
  if (!webUrl(address) || !isSecure(address))
    throw new Fault(
      '--url must be an https address, since the token travels to it. Plain http is for this machine only.',
    );
  const url = new URL('/mcp', address);
  const remote = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: { authorization: `Bearer ${tokenIn(variables)}` } },
  });
  const stdio = new Stdio();
  remote.onmessage = (message) => void stdio.send(message);
  stdio.onmessage = (message) =>
    void remote.send(message).catch((error: unknown) => {
      const said = /"message":"(.*)"/.exec(String(error))?.[1] ?? `Sayso does not answer at ${url.origin}.`;
      if (isJSONRPCRequest(message))
        void stdio.send({
          jsonrpc: '2.0',
          id: message.id,
          error: { code: ProtocolErrorCode.InternalError, message: said },
        });
    });
  await Promise.all([remote.start(), stdio.start()]);
  await stdio.ended();
}

function tokenIn(variables: NodeJS.ProcessEnv): string {
  const token = variables.SAYSO_TOKEN?.trim();
  if (!token)
    throw new Fault('SAYSO_TOKEN is not set. Make a token on your account page, or with `sayso token add NAME`.');
  return token;
}
