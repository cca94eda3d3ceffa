import type { Check } from '../bot/check.js';

const MARKS = { ok: '✓', off: '-', warning: '!', failing: '✗' };

export const NO_SLACK: Check = {
  name: 'Slack',
  state: 'off',
  detail: 'Not connected. Run `sayso setup` to create the Slack app.',
};

export const NO_MAILBOX: Check = {
  name: 'Mail',
  state: 'off',
  detail: 'No mailbox is connected. Connect one on the Mail page, or run `sayso mailbox add`.',
};

export const ADMIN_HAS_LEFT = 'The first admin has been deactivated. Set SAYSO_ADMIN to your own mail address.';

export function printChecks(checks: readonly Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks.map(({ name, state, detail }) => `  ${MARKS[state]} ${name.padEnd(width)}  ${detail}`).join('\n');
}

export function allPass(checks: readonly Check[]): boolean {
  return checks.every(({ state }) => state !== 'failing');
}
