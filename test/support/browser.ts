import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_PATH = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));

/** Undefined on a machine without one. */
export const CHROMIUM = [
  process.env.SAYSO_TEST_CHROMIUM,
  ...ON_PATH,
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
].find((path) => path && existsSync(path));

function launchBrowser() {
  if (!CHROMIUM) throw new Error('No Chromium was found. Install it, or set SAYSO_TEST_CHROMIUM to its path.');
  // No name resolves, so neither a page nor the browser itself can reach beyond this machine.
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/** Starts a browser for the tests around this call, and gives their way to open a page in it. */
export function useBrowser() {
  const shared = {};
  beforeAll(async () => {
    shared.browser = await launchBrowser();
  });
  afterAll(() => shared.browser?.close());

  /** A new visitor. The test fails if their browser asks another host for anything, or a page's script or policy objects. */
  return async function newPage(world, { hosts = [], ...options } = {}) {
    const context = await shared.browser.newContext({ baseURL: world.running.url, ...options });
    const page = await context.newPage();
    const complaints = [];
    const known = [world.running.url, ...hosts];
    context.on('request', (request) => known.includes(new URL(request.url()).origin) || complaints.push(request.url()));
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && complaints.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    page.setDefaultTimeout(15_000);
    return page;
  };
}

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
export const sees = (page, text) => page.getByText(text).first().waitFor();

export async function seriousFindings(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.map(({ id, nodes }) => `${page.url()}: ${id} at ${nodes[0].html}`);
}
