import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MAX_CONNECTIONS = 64;

/** Serves one sandbox, on a socket that is gone with every connection once `work` has ended. */
export async function serving<Result>(server: Server, work: (socket: string) => Promise<Result>): Promise<Result> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'sayso-socket-'));
  const path = join(folder.path, 'socket');
  const open = new Set<Socket>();
  server.maxConnections = MAX_CONNECTIONS;
  server.on('connection', (socket) => open.add(socket.on('close', () => open.delete(socket))));
  try {
    await once(server.listen(path), 'listening');
    return await work(path);
  } finally {
    server.close();
    for (const socket of open) socket.destroy();
  }
}
