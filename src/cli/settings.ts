import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Retention } from '../bot/retention.js';
import type { MailSettings } from '../connectors/mail/office.js';
import type { Server } from '../connectors/mcp/server.js';
import type { CliSettings } from '../connectors/sandbox/engine/program.js';
import { PATH } from '../connectors/sandbox/layout.js';
import type { SandboxSettings } from '../connectors/sandbox/sandbox.js';
import type { ShellSettings } from '../connectors/sandbox/shell/shell.js';
import type { SlackSettings } from '../connectors/slack/api.js';
import type { SearchSettings } from '../connectors/web/search.js';
import { BRAVE_URL } from '../connectors/web/search.js';
import { Fault } from '../guard/fault.js';
import type { LogLevel } from '../store/log.js';
import { LOG_LEVELS } from '../store/log.js';
import type { Location } from '../store/store.js';
import type { OidcSettings } from '../web/sign-in/oidc.js';
import type { Environment } from './environment.js';
import { readMailSettings } from './mail-settings.js';
import { readMcpSettings } from './mcp-settings.js';
import { readCli, readShell } from './sandbox-settings.js';
import { misspeltAmong } from './setting-names.js';
import { Reader } from './settings-reader.js';

const PROVIDERS = {
  anthropic: { key: 'ANTHROPIC_API_KEY', window: 200_000 },
  openai: { key: 'OPENAI_API_KEY', window: 128_000 },
  compatible: { key: undefined, window: 16_384 },
} as const;

/** Ollama's port. Its default window is small, and it drops what does not fit without a word. */
const OLLAMA = { port: '11434', window: 4_096 };

export type ModelSettings = {
  readonly provider: keyof typeof PROVIDERS;
  readonly name: string;
  readonly url?: string;
  readonly key?: string;
  readonly window: number;
};

export type Settings = {
  readonly home: string;
  readonly isDemo?: boolean;
  readonly host: string;
  readonly port: number;
  /** The page's public address. */
  readonly url?: string;
  readonly oidc?: OidcSettings;
  readonly database: Location;
  /** The first admin's mail address, which links them to their Slack profile. */
  readonly adminAddress?: string;
  readonly model?: ModelSettings;
  /** A coding program as the engine, in place of `model`. */
  readonly cli?: CliSettings;
  readonly shell?: ShellSettings;
  readonly sandbox: SandboxSettings;
  readonly embeddings?: ModelSettings;
  readonly dailyTokens: number;
  readonly runSeconds: number;
  readonly drainSeconds: number;
  readonly retention: Retention;
  readonly logLevel: LogLevel;
  readonly slack?: SlackSettings;
  readonly mail: MailSettings;
  readonly mcpServers: readonly Server[];
  readonly search?: SearchSettings;
  readonly apiPerMinute: number;
  /** Seals stored secrets, in place of the key file in the data folder. */
  readonly vaultKey?: string;
  /** Every credential among the settings, for the scrubber. */
  readonly secrets: readonly string[];
};

/** Names every bad setting at once, each with its fix. A value that may be a credential is never repeated. */
export function readSettings({ home, values }: Environment): Settings {
  const problems = misspeltAmong(Object.keys(values));
  const read = new Reader(values, problems);
  const databaseUrl = read.url('DATABASE_URL', ['postgres:', 'postgresql:'], 'postgres://user:password@host/sayso');
  const isCli = read.text('SAYSO_MODEL')?.startsWith('cli:');
  const model = isCli ? undefined : readModel(read, 'SAYSO_MODEL', 'llama3.2');
  const embeddings = readModel(read, 'SAYSO_EMBEDDINGS', 'all-minilm');
  if (embeddings?.provider === 'anthropic')
    read.problem('Anthropic has no embedding model. Set SAYSO_EMBEDDINGS to openai:NAME or compatible:NAME.');
  const slack = readSlack(read);
  const mail = readMailSettings(read);
  const mcp = readMcpSettings(read, home);
  const vaultKey = read.text('SAYSO_VAULT_KEY');
  if (vaultKey && vaultKey.length < 32)
    read.problem('SAYSO_VAULT_KEY must have at least 32 random characters. `openssl rand -hex 32` makes one.');
  const passwords = [databaseUrl, model?.url, embeddings?.url].flatMap((url) => (url ? [new URL(url).password] : []));
  const keys = [
    'SAYSO_MODEL_KEY',
    'SAYSO_EMBEDDINGS_KEY',
    'ANTHROPIC_API_KEY',
    'OPENAI_API_KEY',
    'OPENROUTER_API_KEY',
    'CLAUDE_CODE_OAUTH_TOKEN',
    'SLACK_BOT_TOKEN',
    'SLACK_APP_TOKEN',
    'SAYSO_OIDC_CLIENT_SECRET',
    'SAYSO_VAULT_KEY',
    'SAYSO_SEARCH_KEY',
  ];
  const settings: Settings = {
    home,
    host: read.text('SAYSO_HOST') ?? '127.0.0.1',
    port: read.number('SAYSO_PORT', 0, 65_535) ?? 4141,
    url: readPageUrl(read),
    oidc: readOidc(read),
    database: databaseUrl ? { url: databaseUrl } : { file: join(home, 'sayso.db') },
    // Without Slack, the mailbox's owner is the one person whom Sayso knows.
    adminAddress: read.address('SAYSO_ADMIN') ?? (slack ? undefined : mail.mailbox?.owner),
    model,
    cli: isCli ? readCli(read) : undefined,
    shell: readShell(read, home),
    sandbox: {
      path: read.text('PATH') ?? PATH,
      hidden: [home, homedir(), resolve(home, read.text('SAYSO_MCP_CONFIG') ?? '.')],
    },
    embeddings,
    dailyTokens: read.number('SAYSO_DAILY_TOKENS', 1, 1e12) ?? 2_000_000,
    runSeconds: read.number('SAYSO_RUN_SECONDS', 1, 3_600) ?? 180,
    drainSeconds: read.number('SAYSO_DRAIN_SECONDS', 0, 3_600) ?? 25,
    retention: {
      conversations: readDays(read, 'SAYSO_KEEP_CONVERSATIONS_DAYS', 90),
      audit: readDays(read, 'SAYSO_KEEP_AUDIT_DAYS', 365),
    },
    logLevel: readLogLevel(read),
    slack,
    mail,
    mcpServers: mcp.servers,
    search: readSearch(read),
    apiPerMinute: read.number('SAYSO_API_PER_MINUTE', 1, 1e9) ?? 300,
    vaultKey,
    secrets: [
      ...mcp.secrets,
      ...keys.map((name) => read.text(name) ?? ''),
      ...passwords,
      ...passwords.map(percentDecoded),
      ...Object.values(mail.mailbox?.secret ?? {}),
    ].filter(Boolean),
  };
  if (problems.length > 0) throw new Fault(problems.join('\n'));
  return settings;
}

function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('text') ?? text;
}

function readModel(
  read: Reader,
  setting: 'SAYSO_MODEL' | 'SAYSO_EMBEDDINGS',
  example: string,
): ModelSettings | undefined {
  const value = read.text(setting);
  const url = read.url(`${setting}_URL`, ['http:', 'https:'], 'http://127.0.0.1:11434/v1');
  const window = read.number(`${setting}_WINDOW`, 2_048, 10_000_000);
  if (!value)
    return url
      ? read.problem(`${setting}_URL is set, but ${setting} is not. Set it too, for example to compatible:${example}.`)
      : undefined;
  const [, provider, name] = /^(anthropic|openai|compatible):\s*(\S+)$/.exec(value) ?? [];
  if (!name || (provider !== 'anthropic' && provider !== 'openai' && provider !== 'compatible')) {
    return read.problem(
      `${setting} must be anthropic:NAME, openai:NAME or compatible:NAME, such as compatible:${example} for Ollama.${setting === 'SAYSO_MODEL' ? ' For a coding program it is cli:claude or cli:codex.' : ''}`,
    );
  }
  const server = url ? new URL(url) : undefined;
  // A provider's usual key goes only to that provider, never to whatever `compatible` points at.
  const usual = server?.hostname === 'openrouter.ai' ? 'OPENROUTER_API_KEY' : PROVIDERS[provider].key;
  const key = read.text(`${setting}_KEY`) ?? (usual && read.text(usual));
  if (provider === 'compatible' && !read.text(`${setting}_URL`)) {
    return read.problem(
      `${setting}_URL is missing. A compatible model needs its server's address, such as http://127.0.0.1:11434/v1.`,
    );
  }
  if (provider !== 'compatible' && !key)
    return read.problem(`${setting}_KEY is missing. Set it, or ${usual}, to your key for ${provider}.`);
  return {
    provider,
    name,
    url,
    key,
    window: window ?? (server?.port === OLLAMA.port ? OLLAMA : PROVIDERS[provider]).window,
  };
}

function readSlack(read: Reader): SlackSettings | undefined {
  const botToken = read.text('SLACK_BOT_TOKEN');
  const appToken = read.text('SLACK_APP_TOKEN');
  const apiUrl = read.secureUrl('SLACK_API_URL', 'https://slack-gov.com/api/');
  if (!botToken && !appToken) return undefined;
  if (!botToken?.startsWith('xoxb-')) {
    read.problem(
      `SLACK_BOT_TOKEN ${botToken ? 'must start with xoxb-' : 'is missing'}. Copy the Bot User OAuth Token from your Slack app's OAuth & Permissions page.`,
    );
  }
  if (!appToken?.startsWith('xapp-')) {
    read.problem(
      `SLACK_APP_TOKEN ${appToken ? 'must start with xapp-' : 'is missing'}. Make an app-level token with connections:write on your Slack app's Basic Information page.`,
    );
  }
  return botToken && appToken ? { botToken, appToken, apiUrl: apiUrl?.replace(/\/?$/, '/') } : undefined;
}

function readSearch(read: Reader): SearchSettings | undefined {
  const provider = read.text('SAYSO_SEARCH')?.toLowerCase();
  const key = read.text('SAYSO_SEARCH_KEY');
  const url = read.text('SAYSO_SEARCH_URL');
  if (!provider && !key && !url) return undefined;
  if (provider === 'searxng') {
    if (!url)
      return read.problem('SAYSO_SEARCH_URL is missing. Set it to your SearXNG, such as http://127.0.0.1:8888.');
    return { provider, url: read.url('SAYSO_SEARCH_URL', ['http:', 'https:'], 'http://127.0.0.1:8888') ?? '' };
  }
  if (provider !== 'brave') return read.problem('SAYSO_SEARCH must be searxng or brave.');
  if (!key) return read.problem('SAYSO_SEARCH_KEY is missing. Set it to your key for the Brave Search API.');
  return { provider, key, url: read.secureUrl('SAYSO_SEARCH_URL', BRAVE_URL) ?? BRAVE_URL };
}

/** Under a week, a card could outlive its conversation. */
/** A shorter time would delete the record of an answer while its message can still be found as a missed one. */
function readDays(read: Reader, name: string, usual: number): number | undefined {
  const text = read.text(name)?.toLowerCase() ?? String(usual);
  if (text === 'forever') return undefined;
  return /^\d{1,5}$/.test(text) && Number(text) >= 14
    ? Number(text)
    : read.problem(`${name} must be a whole number of days, 14 or more, or forever.`);
}

function readLogLevel(read: Reader): LogLevel {
  const level = LOG_LEVELS.find((one) => one === (read.text('SAYSO_LOG_LEVEL')?.toLowerCase() ?? 'info'));
  return level ?? read.problem(`SAYSO_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}.`) ?? 'info';
}

function readPageUrl(read: Reader): string | undefined {
  const text = read.url('SAYSO_URL', ['http:', 'https:'], 'https://sayso.example.com');
  const url = text ? new URL(text) : undefined;
  return !url || url.href === `${url.origin}/`
    ? url?.origin
    : read.problem('SAYSO_URL must have no path, such as https://sayso.example.com.');
}

function readOidc(read: Reader): OidcSettings | undefined {
  const issuer = read.secureUrl('SAYSO_OIDC_ISSUER', 'https://accounts.google.com');
  const [clientId, clientSecret] = [read.text('SAYSO_OIDC_CLIENT_ID'), read.text('SAYSO_OIDC_CLIENT_SECRET')];
  if (issuer && clientId) return { issuer, clientId, clientSecret };
  if (issuer)
    return read.problem(
      'SAYSO_OIDC_CLIENT_ID is missing. Register Sayso with your provider, and copy the id from there.',
    );
  const isHalfSet = (clientId || clientSecret) && !read.text('SAYSO_OIDC_ISSUER');
  return isHalfSet ? read.problem("SAYSO_OIDC_ISSUER is missing. Set it to your provider's issuer URL.") : undefined;
}

/** Where people reach the page. */
export function pageUrlOf({ url, host, port }: Settings): string {
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return url ?? `http://${name.includes(':') ? `[${name}]` : name}:${port}`;
}
