import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';

const WORK = '/work';
/** Only the sandbox's own root has this, so the watch can tell that it has been set up. */
export const LANDMARK = '/.sayso';
export const SOCKET = `${LANDMARK}/socket`;
export const PATH = '/usr/local/bin:/usr/bin:/bin';
const MB = 1024 * 1024;

/** The programs of this machine, and what they need to run. Not `/usr/src` or `/usr/local/etc`, where people keep their own things. */
const SHARED = [
  ...['', '/usr', '/usr/local'].flatMap((top) =>
    ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec'].map((name) => `${top}/${name}`),
  ),
  ...['/usr/share', '/usr/include', '/usr/local/share'],
  ...['alternatives', 'ld.so.cache', 'ssl/certs', 'pki/tls/certs', 'pki/ca-trust/extracted', 'fonts'].map(
    (name) => `/etc/${name}`,
  ),
];

export type Layout = {
  /** The host's folder that is `/work`. Without one, that is in memory. */
  readonly folder?: string;
  /** What else it can read: the path inside, and the host's. */
  readonly shown: Readonly<Record<string, string>>;
  /** The host's paths that it must not see, should they lie among the programs. */
  readonly hidden: readonly string[];
  readonly env: Readonly<Record<string, string>>;
};

/** bubblewrap's options. */
export function optionsFor({ folder, shown, hidden, env }: Layout): string[] {
  const inMemory = (path: string, megabytes: number): string[] => ['--size', String(megabytes * MB), '--tmpfs', path];
  return [
    ...['--unshare-all', '--unshare-user', '--disable-userns', '--die-with-parent', '--new-session', '--clearenv'],
    ...['--cap-drop', 'ALL', '--uid', '1000', '--gid', '1000', '--hostname', 'sandbox'],
    ...SHARED.flatMap(share),
    ...hidden.flatMap(hide),
    ...['--proc', '/proc', '--dev', '/dev', ...inMemory('/dev/shm', 64), ...inMemory('/tmp', 256), '--dir', LANDMARK],
    ...(folder ? ['--bind', folder, WORK] : inMemory(WORK, 256)),
    ...Object.entries(shown).flatMap(([inside, host]) => ['--ro-bind', host, inside]),
    // Under root, `/proc` would otherwise take the kernel's settings.
    ...['--remount-ro', '/proc', '--remount-ro', '/dev', '--remount-ro', '/', '--chdir', WORK],
    ...Object.entries({ PATH, HOME: WORK, LANG: 'C.UTF-8', ...env }).flatMap((pair) => ['--setenv', ...pair]),
  ];
}

function share(path: string): string[] {
  const found = lstatSync(path, { throwIfNoEntry: false });
  return !found ? [] : found.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path];
}

function hide(path: string): string[] {
  const real = existsSync(path) ? realpathSync(path) : '';
  if (!SHARED.some((shared) => real.startsWith(`${shared}/`))) return [];
  return lstatSync(real).isDirectory() ? ['--tmpfs', real, '--remount-ro', real] : ['--ro-bind', '/dev/null', real];
}
