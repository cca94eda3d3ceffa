import { fields, HOME } from './text.js';

/** Matches a path that ends in one of the patterns, or lies under one. */
const within = (patterns: string): RegExp => new RegExp(`(?:${fields(patterns).join('|')})(?:/|$)`, 'i');

const PROGRAMS = within(String.raw`^(/usr(/local)?|/snap|/work(/go)?)?/s?bin ^/usr/(local/)?libexec
  ^/(opt/|work/\.)([^/]+/){1,5}s?bin /node_modules/\.bin /\.?venv/bin`);
const LASTING =
  within(String.raw`^/etc/(cron[^/]*|anacrontab|init\.d|rc\.local|profile(\.d)?|bash\.bashrc|environment|zsh|ld\.so\.preload)
  ^/var/spool/(cron|at) /systemd/(system|user) /Launch(Agents|Daemons) /\.config/(autostart|fish|git|opencode)
  /\.(bashrc|bash_(profile|login|logout|aliases)|z?profile|zshrc|zshenv|zlogin|envrc|gitconfig) /(site|user)customize\.py
  /authorized_keys2? /\.ssh/(rc|config) /\.git/(hooks|config) /\.husky /(CLAUDE|AGENTS|GEMINI)(\.local|\.override)?\.md
  /\.(cursorrules|windsurfrules|clinerules|claude|codex|cursor|gemini|mcp\.json|claude\.json) /copilot-instructions\.md`);
const CREDENTIALS = within(String.raw`/\.(ssh|aws|azure|gnupg|netrc|npmrc|pypirc|pgpass|git-credentials|claude\.json)
  /\.env(\.[^/]+)?$ /\.(kube|docker|claude|codex|gemini)(/\*)?$ /\.kube/config /\.docker/config\.json /kubeconfig$
  /\.config/(gh|gcloud|rclone) /\.cargo/credentials(\.toml)? /\.credentials\.json /(\.codex|opencode)/auth\.json
  /oauth_creds\.json ^/etc/g?shadow-? ^/proc/.+/environ /id_(rsa|dsa|ecdsa|ed25519)$ /ssh_host_\w+_key$
  \.(pem|key|p12|pfx|jks|ppk)$ /settings\.env$ /\.?mcp\.json$`);
const PUBLIC = within(String.raw`\.pub$ /known_hosts(\.old)?$ /authorized_keys2?$ /\.ssh/config$ ^/etc/ssl/certs
  /\.env(\.\w+)?\.(example|sample|template|dist)$ /(ca|cacert|cert|chain|fullchain|public|pubkey)\.pem$`);
const GLOB_TARGETS = fields(`.ssh .aws .env .netrc .npmrc .kube .docker .git-credentials .credentials.json id_rsa
  id_ed25519 shadow environ config config.json auth.json vault.key settings.env mcp.json`);

export const baseName = (path: string): string => path.split('/').findLast(Boolean) ?? '';

/** An absolute path without `.` or `..`, in which every home folder is the sandbox's. */
export function resolve(cwd: string, path: string): string {
  const plain = /^file:/i.test(path) ? fromUrl(path) : path.replace(/^~[\w-]*(?=\/|$)/, HOME);
  const kept: string[] = [];
  for (const part of (plain.startsWith('/') ? plain : `${cwd}/${plain}`).split('/')) {
    if (part === '..') kept.pop();
    else if (part !== '' && part !== '.') kept.push(part);
  }
  return `/${kept.join('/')}`.replace(/^\/(root|home\/[^/]+)(?=\/|$)/, HOME);
}

function fromUrl(url: string): string {
  return (URL.parse(url)?.pathname ?? url).replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
}

// These three take resolved paths.
export const isProgram = (path: string): boolean => PROGRAMS.test(path);
export const isLasting = (path: string): boolean => LASTING.test(path);
export function isCredential(path: string): boolean {
  const parts = path.split('/');
  const meant = parts.map((part) => aimedAt(part) ?? part).join('/');
  return !PUBLIC.test(path) && (CREDENTIALS.test(path) || CREDENTIALS.test(meant));
}

/** The telling name that a glob picks out. `*` and `*.json` match one too, but are not aimed at it. */
function aimedAt(glob: string): string | undefined {
  if (glob.length > 40 || !/[*?[]/.test(glob)) return undefined;
  const pieces = glob.replace(/\[[^\]]+\]/g, '?').split(/\*+/);
  if (pieces.length > 5 || !/^\.|^[^.]*\w[^.]*\w[^.]*\w/.test(glob)) return undefined;
  const pattern = new RegExp(
    `^${pieces.map((piece) => piece.replace(/[^\w?]/g, '\\$&').replaceAll('?', '.')).join('.*')}$`,
  );
  return GLOB_TARGETS.find((name) => name.startsWith('.') === glob.startsWith('.') && pattern.test(name));
}
