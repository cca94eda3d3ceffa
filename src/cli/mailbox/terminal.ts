import { readFileSync } from 'node:fs';
import type { Connecting } from '../../bot/mail-setup.js';
import { Fault } from '../../guard/fault.js';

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
