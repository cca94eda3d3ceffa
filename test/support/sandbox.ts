import { spawnSync } from 'node:child_process';

/** In CI nothing is skipped. */
export const LACKS_SANDBOX =
  !process.env.CI && spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status !== 0;
/** The folder that holds `claude` and `codex`. */
export const PROGRAMS = process.env.SAYSO_TEST_PROGRAMS;
export const LACKS_PROGRAMS = LACKS_SANDBOX || (!process.env.CI && !PROGRAMS);
