import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Settings } from '../settings.js';
import type { AddOptions } from './add.js';
import type { SetOptions } from './manage.js';

export function addMailboxCommands(program: Command, settings: () => Promise<Settings>): void {
  const mailbox = program.command('mailbox').description('connect and look after mailboxes');
  const manage = () => import('./manage.js');

  mailbox
    .command('add')
    .description(
      'connect a mailbox, or give one a new password. Without a terminal, the password is read from standard input',
    )
    .argument('[address]', "the mailbox's own mail address")
    .option('--provider <name>', 'gmail, microsoft, fastmail, icloud, proton or other')
    .option('--imap <server>', 'host, host:port or a URL')
    .option('--smtp <server>', 'the same; without one, the mailbox sends nothing')
    .option('--user <name>', 'the name to sign in with, if not the address')
    .option('--certificate <file>', "trust this certificate alone, such as Proton Bridge's")
    .option('--oauth', 'read JSON with client_id, client_secret, refresh_token and token_uri, in place of a password')
    .addOption(
      new Option('--kind <kind>', "whose it is; assistant is Sayso's own").choices(['personal', 'shared', 'assistant']),
    )
    .option('--readers <addresses>', 'the members who read a shared mailbox, with commas between them')
    .option('--owner <address>', 'the member whose mailbox it is, if not the first admin')
    .action(async (address: string | undefined, options: AddOptions) =>
      (await import('./add.js')).addMailbox(await settings(), address, options),
    );

  mailbox
    .command('list')
    .description('show how each mailbox is doing')
    .action(async () => (await manage()).listMailboxes(await settings()));

  mailbox
    .command('set')
    .description("change one of the first admin's mailboxes")
    .argument('<address>', "the mailbox's address")
    .option('--name <name>', 'the name beside the address in From')
    .option('--signature <file>', 'a text file with the signature')
    .option('--rules <file>', 'a text file with rules for triage, one on each line')
    .addOption(new Option('--drafts <state>', 'draft the replies that are owed').choices(['on', 'off']))
    .option('--tokens <number>', "the model's tokens that triage may spend in a day", wholeNumber)
    .option('--days <number>', 'how far back to read', wholeNumber)
    .option('--exclude <folder...>', 'stop reading a folder, and forget its mail')
    .option('--include <folder...>', 'read a folder')
    .option('--readers <addresses>', 'the members who read a shared mailbox')
    .option('--assistant <address>', 'a plus-address at which Sayso answers members, or "off"')
    .option('--stamped-by <server>', 'whose Authentication-Results header to believe')
    .action(async (address: string, options: SetOptions, command: Command) => {
      if (Object.keys(options).length === 0) command.error('Nothing was changed: give at least one option.');
      await (await manage()).setMailbox(await settings(), address, options);
    });

  mailbox
    .command('remove')
    .description("disconnect a mailbox, and delete Sayso's copy of its mail. The server's stays")
    .argument('<address>', "the mailbox's address")
    .action(async (address: string) => (await manage()).removeMailbox(await settings(), address));
}

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, in digits only.');
}
