// Runs inside the sandbox, where it imports nothing but Node's own modules. Programs speak TCP, and the way out is one Unix socket.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [url = '', socket = '', program = '', ...args] = process.argv.slice(2);
const { hostname, port } = new URL(url);

createServer({ allowHalfOpen: true }, (client) => {
  pipeline(client, connect({ path: socket, allowHalfOpen: true }), client, () => undefined);
}).listen(Number(port), hostname, () => {
  spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 137));
});
