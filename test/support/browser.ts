import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_PATH = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));

/** Undefined on a machine without one. */
export const CHROMIUM = [
  process.env.SAYSO_TEST_CHROMIUM,
  ...ON_PATH,
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
].find((path) => path && existsSync(path));

export function launchBrowser() {
  if (!CHROMIUM) throw new Error('No Chromium was found. Install it, or set SAYSO_TEST_CHROMIUM to its path.');
  // No name resolves, so neither a page nor the browser itself can reach beyond this machine.
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
