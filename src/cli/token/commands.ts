import type { Command } from 'commander';
import type { Settings } from '../settings.js';
import type { TokenOptions } from './manage.js';

export function addTokenCommands(program: Command, settings: () => Promise<Settings>): void {
  const token = program.command('token').description("look after the first admin's tokens for the API and MCP");
  const manage = () => import('./manage.js');
  token
    .command('add')
    .description('make a token, and print it once')
    .argument('<name>', 'what it is for')
    .option(
      '--scopes <list>',
      'with commas between them: workspace, private, "#channel", a mailbox\'s address, or everything',
      'workspace',
    )
    .option('--days <number>', 'how long it lasts: 90 unless you say, and 365 at most', Number)
    .action(async (name: string, options: TokenOptions) => (await manage()).addToken(await settings(), name, options));
  token
    .command('list')
    .description('list the tokens')
    .action(async () => (await manage()).listTokens(await settings()));
  token
    .command('revoke')
    .description('end a token')
    .argument('<token>', 'its name or id')
    .action(async (name: string) => (await manage()).revoke(await settings(), name));
}
