import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, press, sees, seriousFindings, useBrowser } from '../support/browser.js';
import { spawnSayso } from '../support/command.js';
import { freshDatabase } from '../support/database.js';
import { until } from '../support/mail-world.js';

describe.skipIf(!CHROMIUM && !process.env.CI)('in Chromium', { timeout: 120_000 }, () => {
  const newPage = useBrowser();

  test('the demo needs nothing, shows a digest, a conflict and claims, and a job can be made there', async () => {
    const { env, home, drop } = await freshDatabase();
    const { child, output, exited } = spawnSayso(['start', '--demo'], {
      ...env,
      SAYSO_PORT: '0',
      SLACK_BOT_TOKEN: 'broken',
      TZ: 'Europe/Berlin',
    });
    onTestFinished(async () => {
      child.kill();
      await exited;
      await drop();
    });
    await until(() => expect(output.stdout).toContain('token='));
    const [link] = /http\S+token=\w+/.exec(output.stdout);
    const page = await newPage({ running: { url: new URL(link).origin } }, { viewport: { width: 390, height: 800 } });
    const isSound = async () =>
      expect([await seriousFindings(page), await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([
        [],
        390,
      ]);
    await page.goto(link);
    await press(page, 'Sign in as Robin Vale');
    await isSound();

    await page.getByRole('link', { name: 'Read the digest' }).click();
    await sees(page, 'The latest report');
    expect(await page.locator('main').innerText()).toMatch(
      /Mentions.*clay order.*Questions without an answer.*Could you send a quote.*Flagged.*northclay-billing.*3 memories wait/s,
    );
    await isSound();
    await page.getByRole('link', { name: 'Tom Abara' }).first().click();
    await sees(page, 'needs your sign-off');

    await page.goto('/review');
    expect(await page.locator('.card', { hasText: 'NL20' }).innerText()).toMatch(
      /NL91.*changed banks.*From Northclay Accounts/s,
    );
    await page.waitForTimeout(800);
    await press(page.locator('.card', { hasText: 'Tuesdays' }), 'Confirm');
    await sees(page, 'is now a fact');

    await page.goto('/jobs/new');
    await isSound();
    await page.getByLabel('Name').fill('Support');
    await page.getByLabel('Everything that I may read').uncheck();
    await page.getByLabel('#support').check();
    await press(page, 'Continue');
    await sees(page, 'At 08:30, Monday through Friday (Europe/Berlin)');
    await press(page, 'Approve');
    await press(page, 'Run now');
    await sees(page, 'Delivered to a chat on the page');
    await sees(page, 'Order 1187');

    const [, folder] = /Its data is in (\S+),/.exec(output.stdout);
    child.kill();
    await exited;
    expect([existsSync(folder), readdirSync(home), output.stderr]).toEqual([false, [], '']);
  });
});
