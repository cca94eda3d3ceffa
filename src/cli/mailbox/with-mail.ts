import { readFileSync } from 'node:fs';
import type { Connecting } from '../../bot/mail-setup.js';
import type { Person } from '../../bot/people.js';
import type { MailService } from '../../connectors/mail/mail.js';
import { Fault } from '../../guard/fault.js';
import { chatDoor } from '../../web/chat/door.js';
import { NO_LOG } from '../live-checks.js';
import type { Settings } from '../settings.js';
import { SERVER, wire } from '../wire.js';

/** Runs a command on the mailboxes, as the first admin and with no model. */
export async function withMail<Result>(
  settings: Settings,
  work: (mail: MailService, admin: Person) => Promise<Result>,
): Promise<Result> {
  const { bot, mail, close } = await wire({ ...settings, model: undefined }, { worker: SERVER, log: NO_LOG });
  try {
    // What the command has to tell somebody is queued for the server, which delivers it.
    bot.connect({ door: chatDoor(bot.core) });
    return await work(mail, await bot.core.people.firstAdmin());
  } finally {
    await close();
  }
}

export function textOfFile(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw new Fault(`${path} cannot be read. Check the name, and save the file as UTF-8.`, { cause: error });
  }
}

export async function outcomeOf(connecting: Connecting, say: (sentence: string) => void): Promise<string> {
  if (connecting.kind === 'connected') return connecting.sentence;
  say(`Open ${connecting.url} and enter the code ${connecting.code}. I wait here.`);
  return connecting.done;
}
