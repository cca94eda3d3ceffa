import { homedir } from 'node:os';
import { join } from 'node:path';
import type { CliSettings } from '../connectors/sandbox/engine/program.js';
import type { ShellSettings } from '../connectors/sandbox/shell/shell.js';
import type { Reader } from './settings-reader.js';

export function workIn(home: string): string {
  return join(home, 'work');
}

export function readShell(read: Reader, home: string): ShellSettings | undefined {
  const state = read.text('SAYSO_SHELL')?.toLowerCase() ?? 'off';
  if (state !== 'on') return state === 'off' ? undefined : read.problem('SAYSO_SHELL must be on or off.');
  return {
    folder: workIn(home),
    seconds: read.number('SAYSO_SHELL_SECONDS', 1, 3_600) ?? 60,
    megabytes: read.number('SAYSO_SHELL_MEGABYTES', 64, 1_000_000) ?? 1_024,
  };
}

export function readCli(read: Reader): CliSettings | undefined {
  const [, name, program] = /^cli:\s*((claude|codex)(?:\/[\w.[\]-]+)?)$/.exec(read.text('SAYSO_MODEL') ?? '') ?? [];
  if (!name)
    return read.problem('SAYSO_MODEL must be cli:claude or cli:codex, with /MODEL after it if you choose one.');
  const usual = program === 'claude' ? ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_API_KEY'] : ['OPENAI_API_KEY'];
  const key = ['SAYSO_MODEL_KEY', ...usual].map((setting) => read.text(setting)).find(Boolean);
  if (!key && program === 'claude')
    return read.problem(
      'SAYSO_MODEL_KEY is missing. Set it to the token that `claude setup-token` prints, or to an API key.',
    );
  return {
    name,
    key,
    url: read.secureUrl('SAYSO_MODEL_URL', 'https://api.anthropic.com/v1'),
    window: read.number('SAYSO_MODEL_WINDOW', 2_048, 10_000_000) ?? 200_000,
    codexLogin: join(read.text('CODEX_HOME') ?? join(homedir(), '.codex'), 'auth.json'),
  };
}
