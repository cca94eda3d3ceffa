import { isMember } from '../bot/people.js';
import { LINK_MINUTES, signInLink } from '../bot/sign-ins.js';
import { Fault } from '../guard/fault.js';
import { ADMIN_HAS_LEFT } from './checks.js';
import type { Settings } from './settings.js';
import { offline, wire } from './wire.js';

/** Prints the link alone on standard output, so that it can be piped. */
export async function login(settings: Settings, address?: string): Promise<void> {
  // The first admin must be able to get in while Slack is down.
  const { bot, close } = await wire(address ? { ...settings, model: undefined, cli: undefined } : offline(settings), {
    worker: 'login',
  });
  try {
    const { core } = bot;
    const person = await (address ? core.directory.personAt(address.trim().toLowerCase()) : core.people.firstAdmin());
    if (!person) throw new Fault('Nobody here has that address. An admin can invite them on the People page.');
    if (!address && !isMember(person)) throw new Fault(ADMIN_HAS_LEFT);
    const link = await signInLink(core, person, 'terminal');
    console.error(
      `This link signs ${person.name} in. It works once, for ${LINK_MINUTES} minutes, while \`sayso start\` runs.`,
    );
    console.log(link);
  } finally {
    await close();
  }
}
