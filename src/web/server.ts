import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { Fault } from '../guard/fault.js';

export type WebServer = { readonly port: number; close(): Promise<void> };

/** `isReady` turns true once every door takes events. */
export function serveWeb(host: string, port: number, isReady: () => boolean): Promise<WebServer> {
  const app = new Hono();
  app.get('/healthz', (context) => (isReady() ? context.text('ok') : context.text('starting', 503)));
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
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
      resolve({ port: typeof address === 'object' && address ? address.port : port, close });
    });
  });
}
