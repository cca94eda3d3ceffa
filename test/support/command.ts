import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
/** As NODE_OPTIONS, it has the command take its input for a person's typing. */
export const AT_A_TERMINAL = '--import=data:text/javascript,process.stdin.isTTY=true';
const FAKE_INTERNET = new URL('fake-internet.mjs', import.meta.url).href;
const SHIFT_CLOCK = new URL('shift-clock.mjs', import.meta.url).href;

/** Starts the built `sayso`, with only these settings. */
export function spawnSayso(args, env, shift = 0) {
  const child = spawn(process.execPath, ['--import', SHIFT_CLOCK, '--import', FAKE_INTERNET, MAIN, ...args], {
    env: { ...env, SHIFT_CLOCK_MS: String(shift) },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (data) => {
      output[stream] += data;
    });
  }
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  return { child, output, exited };
}

export function runSayso(args, env, { input = '', shift = 0 } = {}) {
  const { child, exited } = spawnSayso(args, env, shift);
  child.stdin.on('error', () => undefined).end(input);
  return exited;
}

/** Starts `sayso start`, and resolves once it serves. */
export async function startSayso(env, shift = 0) {
  const { child, output, exited } = spawnSayso(['start'], env, shift);
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', () => resolve(/running at (\S+)/.exec(output.stdout)?.[1]));
    exited.then(({ stderr }) => reject(new Error(`sayso start ended: ${stderr}`)));
  });
  return { url, output, child, stop: (signal = 'SIGTERM') => child.kill(signal) && exited };
}
