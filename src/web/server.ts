import { createServer, type RequestListener } from 'node:http';
import { Fault } from '../guard/fault.js';
import type { Site } from './site.js';

const LAST_MS = 500;
const FOR_PROGRAMS = /^\/(?:api|mcp)(?:[/?]|$)/;

export type WebServer = {
  readonly port: number;
  /** Until this is called, every request is told that Sayso is starting. */
  open(site: Site): void;
  /** From now on `/healthz` tells a load balancer to send nothing more. */
  drain(): void;
  /** Lets the requests that are under way end first, for a moment. */
  close(): Promise<void>;
};

export function serveWeb(host: string, port: number): Promise<WebServer> {
  let site: Site | undefined;
  let isDraining = false;
  // The pages are loaded when somebody first asks for one. Many teams live in Slack, and never do.
  let pages: Promise<RequestListener> | undefined;
  let api: Promise<RequestListener> | undefined;
  const server = createServer((request, response) => {
    const plain = (status: number, text: string): unknown =>
      response.writeHead(status, { 'content-type': 'text/plain' }).end(text);
    const ready = site;
    if (!ready) return plain(503, 'starting');
    if (request.url?.split('?')[0] === '/healthz') return isDraining ? plain(503, 'stopping') : plain(200, 'ok');
    const isForApi = FOR_PROGRAMS.test(request.url ?? '');
    if (isForApi) api ??= import('./api/app.js').then(({ listenerFor }) => listenerFor(ready));
    else pages ??= import('./app.js').then(({ listenerFor }) => listenerFor(ready));
    return (isForApi ? api : pages)
      ?.then((listener) => listener(request, response))
      .catch((error: unknown) => {
        ready.bot.core.log.error({ err: error }, 'The pages could not be loaded');
        plain(500, 'The pages could not be loaded. The log has the cause.');
      });
  });
  const open = (opened: Site): void => {
    site = opened;
  };
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      const impatience = setTimeout(() => server.closeAllConnections(), LAST_MS);
      const idle = setInterval(() => server.closeIdleConnections(), 10);
      server.close(() => {
        clearTimeout(impatience);
        clearInterval(idle);
        resolve();
      });
    });
  const drain = (): void => {
    isDraining = true;
  };
  return new Promise((resolve, reject) => {
    server.once('error', (error: NodeJS.ErrnoException) => {
      const taken = `Port ${port} is in use, perhaps by another Sayso. Stop that, or set SAYSO_PORT.`;
      reject(
        new Fault(
          error.code === 'EADDRINUSE'
            ? taken
            : `Sayso cannot listen on ${host}:${port} (${error.code}). Check SAYSO_HOST and SAYSO_PORT.`,
        ),
      );
    });
    server.listen(port, host, () => {
      const address = server.address();
      resolve({ port: typeof address === 'object' && address ? address.port : port, open, drain, close });
    });
  });
}
