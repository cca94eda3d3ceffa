#!/usr/bin/env node
import './node-version.js';
import { Command, InvalidArgumentError } from 'commander';
import { Fault } from '../guard/fault.js';
import { readEnvironment } from './environment.js';
import type { ImportOptions } from './import/import.js';
import { addJobCommands } from './job/commands.js';
import type { ShowOptions } from './mail-show.js';
import { addMailboxCommands } from './mailbox/commands.js';
import type { ForgetOptions } from './memory/manage.js';
import type { SearchOptions } from './memory/search.js';
import { PACKAGE } from './package.js';
import type { Settings } from './settings.js';
import type { SetupOptions } from './setup/setup.js';
import { addTokenCommands } from './token/commands.js';

const MAX_RESULTS = 1_000;
const FOOTNOTE = `The first admin is you, at this terminal. Settings come from the environment, or
from settings.env in the data folder (SAYSO_HOME, by default ~/.sayso).
To begin, run \`sayso start\`, or \`sayso start --demo\` to look around.`;

// Each command loads its own code, so that a short one does not pay for the server's.
const settings = async (): Promise<Settings> =>
  (await import('./settings.js')).readSettings(readEnvironment(process.env));
const program = new Command('sayso').description(PACKAGE.description).version(PACKAGE.version).showHelpAfterError();
program.addHelpText('after', `\n${FOOTNOTE}`);

program
  .command('start')
  .description('run everything that is configured')
  .option('--demo', 'look around an invented company instead, with no account and no model')
  .action(async ({ demo }: { demo?: boolean }) =>
    demo
      ? (await import('./demo/demo.js')).startDemo(process.env)
      : (await import('./start.js')).start(await settings()),
  );

program
  .command('setup')
  .description('connect a model, Slack and a mailbox, and save what is seen to work')
  .option('-y, --yes', 'ask nothing: take the settings from these options and the environment')
  .option('--model <provider:name>', 'anthropic:NAME, openai:NAME or compatible:NAME; give its key in SAYSO_MODEL_KEY')
  .option('--model-url <url>', "the model's base URL, which usually ends in /v1")
  .option('--admin <address>', 'your mail address in Slack, so that you are one person there and here')
  .action(async (options: SetupOptions) => {
    if (!(await (await import('./setup/setup.js')).setup(process.env, options))) process.exitCode = 1;
  });

program
  .command('doctor')
  .description('check everything live, and name each fix')
  .action(async () => {
    if (!(await (await import('./doctor.js')).doctor(process.env))) process.exitCode = 1;
  });

program
  .command('login')
  .description('print a one-time link that signs in to the page')
  .argument('[address]', "a member's mail address; without one, the first admin")
  .action(async (address?: string) => (await import('./login.js')).login(await settings(), address));

program
  .command('ask')
  .description('ask once, as the first admin, with approvals in the terminal')
  .argument('<text...>', 'a question, a request, "remember …" or "forget …"')
  .action(async (words: string[]) => {
    if (!(await (await import('./ask.js')).ask(await settings(), words.join(' ')))) process.exitCode = 1;
  });

program
  .command('import')
  .description('keep mail and Slack exports as quotes, for the first admin to recall')
  .argument('<path...>', '.eml files, mbox files, folders of them, or a Slack export as a folder or a zip')
  .option('--workspace', "let every member recall an export's public channels")
  .action(async (paths: string[], options: ImportOptions) => {
    if (!(await (await import('./import/import.js')).importPaths(await settings(), paths, options)))
      process.exitCode = 1;
  });

program
  .command('backup')
  .description('write all that the database holds to one file, also while Sayso runs')
  .argument('[path]', 'a new file, or a folder; without one, `backups` in the data folder')
  .action(async (path?: string) => (await import('./data/backup.js')).backup(await settings(), path));

program
  .command('restore')
  .description('replace all that the database holds with a backup. A running Sayso waits meanwhile')
  .argument('<file>', 'a file that `sayso backup` wrote')
  .option('-y, --yes', 'go ahead although there is a database')
  .action(async (file: string, options: { yes?: boolean }) =>
    (await import('./data/restore.js')).restore(await settings(), file, options),
  );

program
  .command('migrate-to')
  .description('move this install to Postgres. Stop `sayso start` first')
  .argument('<url>', 'an empty database, such as postgres://user:password@host/sayso')
  .action(async (url: string) => (await import('./data/move.js')).migrateTo(await settings(), url, process.env));

const memory = program.command('memory').description('search, export and forget memories, as the first admin');
const manage = () => import('./memory/manage.js');

memory
  .command('sources')
  .description('list the channels, mailboxes and imports, each with its number and its count of quotes')
  .action(async () => (await manage()).listSources(await settings()));

for (const [name, description] of [
  ['exclude', "delete a channel's quotes, and stop reading it"],
  ['include', 'read an excluded channel again'],
] as const) {
  memory
    .command(name)
    .description(description)
    .argument('<channel>', 'its name or id')
    .action(async (channel: string) => (await manage()).exclude(await settings(), channel, name === 'exclude'));
}

memory
  .command('forget')
  .description('forget memories by their ids, or all from a source or a person')
  .argument('[id...]', 'as `sayso memory search` shows them')
  .option('--source <name>', 'a channel or an import, by its name or number in `sayso memory sources`')
  .option('--person <who>', 'a whole name, a Slack id or a mail address')
  .option('-y, --yes', 'do not ask first')
  .action(async (ids: string[], options: ForgetOptions) => (await manage()).forget(await settings(), ids, options));

memory
  .command('export')
  .description('print every memory that the first admin may see, as JSON Lines')
  .action(async () => (await manage()).exportMemory(await settings()));

memory
  .command('search')
  .description('search what the first admin may see')
  .argument('[query...]', 'without one, each line of standard input is a query')
  .option('--json', 'print a line of JSON for each query')
  .option('--limit <number>', 'the most results for a query', parseLimit, 10)
  .action(async (words: string[], options: SearchOptions) =>
    (await import('./memory/search.js')).searchMemory(
      await settings(),
      words.length > 0 ? words.join(' ') : undefined,
      options,
    ),
  );

addMailboxCommands(program, settings);
addJobCommands(program, settings);
addTokenCommands(program, settings);

program
  .command('mcp')
  .description("offer Sayso's tools to an MCP client over stdio, under the token in SAYSO_TOKEN")
  .option('--url <url>', 'use the Sayso at this address, in place of the data folder on this machine')
  .action(async ({ url }: { url?: string }) => {
    const { serveStdio, relayStdio } = await import('./mcp.js');
    await (url ? relayStdio(url, process.env) : serveStdio(await settings(), process.env));
  });

program
  .command('mail')
  .description('see how Sayso reads a mail file')
  .command('show')
  .description('print mail as the assistant reads it')
  .argument('<file...>', '.eml or mbox files')
  .option('--json', 'print a line of JSON for each mail')
  .action(async (paths: string[], options: ShowOptions) => {
    if (!(await (await import('./mail-show.js')).showMail(paths, options))) process.exitCode = 1;
  });

program
  .command('slack')
  .description("print the Slack app's manifest")
  .command('manifest')
  .description('print the manifest from which to create the Slack app')
  .option('--no-agent', 'leave out the agent view, for a Slack plan that lacks it')
  .action(async ({ agent }: { agent: boolean }) =>
    console.log(JSON.stringify((await import('../connectors/slack/manifest.js')).slackManifest(agent), null, 2)),
  );

function parseLimit(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MAX_RESULTS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_RESULTS}.`);
}

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Fault ? error.message : `Sayso stopped on an unexpected error. ${String(error)}`);
  process.exitCode = 1;
}
// A socket that is still closing, or reconnecting, must not keep the process alive.
process.stdout.write('', () => process.exit());
