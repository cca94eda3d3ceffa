import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MAX_CONNECTIONS = 64;

/** Serves one sandbox, on a socket that is gone with every connection once `work` has ended. */
export async function serving<Result>(server: Server, work: (socket: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'sayso-socket-'));
  const open = new Set<Socket>();
  server.maxConnections = MAX_CONNECTIONS;
  server.on('connection', (socket) => open.add(socket.on('close', () => open.delete(socket))));
  try {
    await once(server.listen(join(folder, 'socket')), 'listening');
    return await work(join(folder, 'socket'));
  } finally {
    server.close();
    for (const socket of open) socket.destroy();
    await rm(folder, { recursive: true, force: true });
  }
}
