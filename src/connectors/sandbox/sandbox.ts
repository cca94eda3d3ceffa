import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { Fault } from '../../guard/fault.js';
import { MAX_FOLDER_MB, watchDisk } from './disk.js';
import type { Layout } from './layout.js';
import { LANDMARK, optionsFor, SOCKET } from './layout.js';
import { MAX_PROCESSES, MAX_THREADS, useOf } from './watch.js';

const WATCH_MS = 25;
const MAX_OUTPUT = 1024 * 1024;
/** Inside, this port leads to the one socket. */
export const RELAY_URL = 'http://127.0.0.1:4140';
export const NODE = `${LANDMARK}/bin/node`;
/** What the watch could miss between two looks. */
const BACKSTOP = `ulimit -c 0 -n 1024 -u ${2 * MAX_THREADS} -f ${MAX_FOLDER_MB * 1_024}; exec nice "$@"`;

export type Errand = Partial<Omit<Layout, 'hidden'>> & {
  readonly command: readonly string[];
  readonly input?: string;
  /** The host's socket that `RELAY_URL` leads to. Without one it has no way out at all. */
  readonly socket?: string;
  readonly seconds: number;
  readonly megabytes: number;
};

export type Ended = {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
  /** Completes "I ended it, since …". */
  readonly overLimit?: string;
  readonly wasWatched: boolean;
};

export type SandboxSettings = {
  /** Where programs are looked for: the PATH that Sayso was started with. */
  readonly path: string;
  readonly hidden: readonly string[];
};

export function programOn({ path }: SandboxSettings, name: string): string | undefined {
  return path
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));
}

/** Runs one command in a sandbox of its own, of which no process is left when this settles. */
export async function runSandboxed(settings: SandboxSettings, errand: Errand, signal?: AbortSignal): Promise<Ended> {
  const { command, folder, socket, seconds, megabytes } = errand;
  const bwrap = programOn(settings, 'bwrap');
  if (!bwrap)
    throw new Fault(
      'The sandbox needs Linux and bubblewrap, and `bwrap` is not on the PATH. On Debian, run `apt install bubblewrap`.',
    );
  const isDiskOver = folder ? await watchDisk(folder) : undefined;
  signal?.throwIfAborted();
  const relay = `${LANDMARK}/relay.mjs`;
  const way = socket
    ? { [SOCKET]: socket, [NODE]: process.execPath, [relay]: createRequire(import.meta.url).resolve('#sandbox-relay') }
    : undefined;
  const options = optionsFor({
    folder,
    hidden: settings.hidden,
    env: errand.env ?? {},
    shown: { ...errand.shown, ...way },
  });
  const inner = [
    '/bin/bash',
    '-c',
    BACKSTOP,
    'sandbox',
    ...(socket ? [NODE, relay, RELAY_URL, SOCKET] : []),
    ...command,
  ];
  // The options go through a pipe, since they hold the run's token, and anybody on this machine can read a command line.
  const child = spawn(bwrap, ['--args', '3', '--info-fd', '4', '--', ...inner], {
    env: {},
    cwd: '/',
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  // When memory runs out, the system ends the sandbox first. It waits for its options, so all in it inherits this.
  if (child.pid) writeFileSync(`/proc/${child.pid}/oom_score_adj`, '1000');
  const [, , , args, info] = child.stdio;
  if (args instanceof Writable) args.on('error', () => undefined).end(`${options.join('\0')}\0`);
  child.stdin.on('error', () => undefined).end(errand.input ?? '');

  let overLimit: string | undefined;
  const kill = (): unknown => child.kill('SIGKILL');
  const end = (why: string | false): void => {
    overLimit ??= why || undefined;
    if (why) kill();
  };
  let written = 0;
  const [stdout, stderr, about] = [child.stdout, child.stderr, info].map((stream) => {
    const chunks: Buffer[] = [];
    if (stream instanceof Readable)
      stream.on('data', (chunk: Buffer) => {
        if (written <= MAX_OUTPUT) chunks.push(chunk);
        written += chunk.length;
        end(written > MAX_OUTPUT && 'it printed more than 1 MB');
      });
    return () => Buffer.concat(chunks).toString();
  });

  let wasWatched = false;
  let measuring: Promise<void> | undefined;
  const watch = setInterval(() => {
    const use = useOf(Number(/"child-pid":\s*(\d+)/.exec(about?.() ?? '')?.[1]));
    if (!use) return;
    wasWatched = true;
    end(use.megabytes > megabytes && `it used more than ${megabytes} MB of memory`);
    end(
      (use.processes > MAX_PROCESSES || use.threads > MAX_THREADS) &&
        `it ran more than ${MAX_PROCESSES} processes or ${MAX_THREADS} threads`,
    );
    if (measuring) return;
    measuring = isDiskOver?.()
      .then(
        (isOver) => end(isOver && `it wrote more than ${MAX_FOLDER_MB} MB`),
        () => end('its work folder has gone'),
      )
      .finally(() => {
        measuring = undefined;
      });
  }, WATCH_MS);
  const limit = setTimeout(() => end(`it took more than ${seconds} s`), seconds * 1_000);
  signal?.addEventListener('abort', kill);
  try {
    const [code]: (number | null)[] = await once(child, 'close');
    signal?.throwIfAborted();
    return { code: code ?? null, stdout: stdout?.() ?? '', stderr: stderr?.() ?? '', overLimit, wasWatched };
  } finally {
    clearInterval(watch);
    clearTimeout(limit);
    signal?.removeEventListener('abort', kill);
  }
}

/** Throws unless a sandbox starts here, and can be watched. */
export async function proveSandbox(settings: SandboxSettings): Promise<void> {
  const { code, stderr, wasWatched } = await runSandboxed(settings, {
    command: ['sleep', '0.2'],
    seconds: 20,
    megabytes: 100,
  });
  if (code === 0 && wasWatched) return;
  const said = stderr.trim().split('\n')[0]?.slice(0, 200) || 'its processes cannot be watched';
  throw new Fault(
    `The sandbox does not start here (${said}). It needs bubblewrap 0.8 or later, and user namespaces, which containers often forbid.`,
  );
}
