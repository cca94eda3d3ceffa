import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../bot/check.js';
import { isMember } from '../bot/people.js';
import { workload, workloadCheck } from '../bot/workload.js';
import { proveMailboxes } from '../connectors/mail/boxes/prove.js';
import type { Connection } from '../connectors/mcp/connection.js';
import { serverCheck } from '../connectors/mcp/mcp.js';
import { Fault } from '../guard/fault.js';
import { KEY_FILE } from '../store/vault.js';
import { ADMIN_HAS_LEFT, allPass, NO_MAILBOX, printChecks } from './checks.js';
import { readEnvironment, SETTINGS_FILE } from './environment.js';
import { embeddingChecks, modelChecks, NO_LOG, sandboxChecks, searchChecks, slackChecks } from './live-checks.js';
import { pageUrlOf, readSettings, type Settings } from './settings.js';
import { offline, wire } from './wire.js';

const PAGE_TIMEOUT_MS = 5_000;

/** Each goes on whatever became of those before it. */
const EXAMINATIONS = [
  privacyChecks,
  dataChecks,
  sandboxChecks,
  modelChecks,
  embeddingChecks,
  slackChecks,
  mailChecks,
  searchChecks,
  serverChecks,
  pageChecks,
  oidcChecks,
];

/** Checks everything live. Says whether nothing is failing. */
export async function doctor(variables: NodeJS.ProcessEnv): Promise<boolean> {
  const checks: Check[] = [];
  try {
    const settings = readSettings(readEnvironment(variables));
    checks.push({ name: 'Settings', state: 'ok', detail: `Valid. The data folder is ${settings.home}` });
    for (const examine of EXAMINATIONS) checks.push(...(await examine(settings)));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    checks.push(...error.message.split('\n').map((detail): Check => ({ name: 'Settings', state: 'failing', detail })));
  }
  console.log(
    `${printChecks(checks)}\n\n${allPass(checks) ? 'Nothing is failing.' : 'Fix what is marked ✗, and run this again.'}`,
  );
  return allPass(checks);
}

async function privacyChecks({ home }: Settings): Promise<Check[]> {
  const isOpen = (path: string): boolean =>
    process.platform !== 'win32' && existsSync(path) && (statSync(path).mode & 0o077) !== 0;
  const open = isOpen(home) ? [SETTINGS_FILE, 'sayso.db', KEY_FILE].map((file) => join(home, file)).filter(isOpen) : [];
  return open.map((path) => ({
    name: 'Privacy',
    state: 'failing',
    detail: `Other users of this machine can read ${path}. Run \`chmod 600\` on it.`,
  }));
}

async function dataChecks(settings: Settings): Promise<Check[]> {
  try {
    // Looking must change nothing, and a new SAYSO_ADMIN would hand the terminal's memories to that person.
    const { bot, close } = await wire(
      { ...offline(settings), adminAddress: undefined },
      { worker: 'doctor', log: NO_LOG },
    );
    const [load, admin] = await Promise.all([workload(bot.core), bot.core.people.firstAdmin()]).finally(close);
    const hasLeft = !isMember(admin) && (settings.adminAddress ?? admin.address) === admin.address;
    return [
      {
        name: 'Database',
        state: 'ok',
        detail: `${bot.core.store.dialect === 'sqlite' ? 'SQLite' : 'Postgres'} opens, and is up to date.`,
      },
      workloadCheck(load),
      ...(hasLeft ? [{ name: 'First admin', state: 'failing', detail: ADMIN_HAS_LEFT } as const] : []),
    ];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [{ name: 'Database', state: 'failing', detail: error.message }];
  }
}

async function mailChecks(settings: Settings): Promise<Check[]> {
  // A database that does not open has been named already.
  const sayso = await wire({ ...offline(settings), adminAddress: undefined }, { worker: 'doctor', log: NO_LOG }).catch(
    () => undefined,
  );
  try {
    const checks = await proveMailboxes(settings.mail.mailbox, sayso?.mail.office);
    return checks.length > 0 ? checks : [NO_MAILBOX];
  } finally {
    await sayso?.close();
  }
}

async function serverChecks(settings: Settings): Promise<Check[]> {
  const { mcpServers } = settings;
  if (mcpServers.length === 0) return [];
  // A database that does not open has been named already.
  const sayso = await wire(
    { ...offline(settings), mcpServers, adminAddress: undefined },
    { worker: 'doctor', log: NO_LOG },
  ).catch(() => undefined);
  const examine = async (connection: Connection): Promise<Check> => {
    await connection.reconnect();
    const check = serverCheck(connection);
    const said = connection.trouble?.detail?.trim().split('\n').slice(-5).join(' ').replace(/\s+/g, ' ');
    return said ? { ...check, detail: `${check.detail} ${said}` } : check;
  };
  return Promise.all(sayso?.mcp.connections.map(examine) ?? []).finally(() => sayso?.close());
}

async function pageChecks(settings: Settings): Promise<Check[]> {
  const name = 'Page';
  const url = pageUrlOf(settings);
  const answer = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(PAGE_TIMEOUT_MS) })
    .then((response) => response.text())
    .catch(() => undefined);
  const isExposed = !/^(?:localhost|127\.|::1$)/.test(settings.host) && !url.startsWith('https:');
  const exposed: Check = {
    name,
    state: 'warning',
    detail: 'It listens beyond this machine without TLS. Put a proxy with https in front, and set SAYSO_URL to it.',
  };
  const serving: Check =
    answer === 'ok'
      ? { name, state: 'ok', detail: `It answers at ${url}` }
      : {
          name,
          state: 'warning',
          detail: `Sayso does not answer at ${url}. Run \`sayso start\`${settings.url ? ', and check the proxy behind SAYSO_URL' : ''}.`,
        };
  return [serving, ...(isExposed ? [exposed] : [])];
}

async function oidcChecks(settings: Settings): Promise<Check[]> {
  if (!settings.oidc) return [];
  const name = 'Single sign-on';
  const { callbackUrl, discover } = await import('../web/sign-in/oidc.js');
  try {
    await discover(settings.oidc);
    return [
      {
        name,
        state: 'ok',
        detail: `The provider answers. It must list the redirect address ${callbackUrl(pageUrlOf(settings))}`,
      },
    ];
  } catch (error) {
    const said = error instanceof Error ? error.message : 'no answer';
    return [
      {
        name,
        state: 'failing',
        detail: `No provider describes itself at SAYSO_OIDC_ISSUER (${said}). Set it to the provider's exact issuer URL.`,
      },
    ];
  }
}
