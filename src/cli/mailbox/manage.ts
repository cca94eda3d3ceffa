import type { Person } from '../../bot/people.js';
import { plainAddress } from '../../connectors/mail/address.js';
import type { Mailbox } from '../../connectors/mail/boxes/mailbox.js';
import { changeMailbox, disconnect } from '../../connectors/mail/boxes/managing.js';
import { visibleTo } from '../../connectors/mail/boxes/status.js';
import type { Office } from '../../connectors/mail/office.js';
import { foldersOf, isReadable } from '../../connectors/mail/sync/folders.js';
import { Fault } from '../../guard/fault.js';
import { besideServer } from '../beside-server.js';
import { NO_MAILBOX, printChecks } from '../checks.js';
import type { Settings } from '../settings.js';
import { textOfFile } from './terminal.js';

export type SetOptions = {
  readonly name?: string;
  readonly signature?: string;
  readonly rules?: string;
  readonly drafts?: 'on' | 'off';
  readonly tokens?: number;
  readonly days?: number;
  readonly exclude?: readonly string[];
  readonly include?: readonly string[];
  readonly readers?: string;
  readonly assistant?: string;
  readonly stampedBy?: string;
};

export function listMailboxes(settings: Settings): Promise<void> {
  return besideServer(settings, async ({ mail }, admin) => {
    const checks = await mail.checksFor(admin);
    console.log(printChecks(checks.length > 0 ? checks : [NO_MAILBOX]));
  });
}

export function setMailbox(
  settings: Settings,
  address: string,
  { exclude = [], include = [], drafts, ...options }: SetOptions,
): Promise<void> {
  return besideServer(settings, async ({ mail: { office } }, admin) => {
    const box = await boxAt(office, admin, address);
    const known = (await foldersOf(office.core.store.db, box.id)).filter(isReadable).map(({ path }) => path);
    const choice =
      (isWanted: boolean) =>
      (typed: string): [string, boolean] => {
        const path = known.find((one) => one.toLowerCase() === typed.trim().toLowerCase());
        if (path) return [path, isWanted];
        throw new Fault(`The mailbox has no folder ${typed} that can be read. It has: ${known.join(', ')}.`);
      };
    await changeMailbox(office, admin, box, {
      ...options,
      signature: options.signature && textOfFile(options.signature),
      rules: options.rules && textOfFile(options.rules),
      drafts: drafts && drafts === 'on',
      assistant: options.assistant === 'off' ? '' : options.assistant,
      folders: [...new Map([...box.preferences.folders, ...exclude.map(choice(false)), ...include.map(choice(true))])],
    });
    console.log('Saved.');
  });
}

export function removeMailbox(settings: Settings, address: string): Promise<void> {
  return besideServer(settings, async ({ mail: { office } }, admin) => {
    const box = await boxAt(office, admin, address);
    await disconnect(office, admin, box);
    console.log(
      `${box.address} is disconnected. Its password and all that I had read of it are deleted. Its mail is as it was.`,
    );
  });
}

async function boxAt(office: Office, admin: Person, typed: string): Promise<Mailbox> {
  const found = (await visibleTo(office, admin)).filter(({ address }) => address === plainAddress(typed));
  const box = found.find(({ ownerId }) => ownerId === admin.id) ?? found[0];
  if (!box) throw new Fault('No mailbox has that address. `sayso mailbox list` shows them.');
  if (box.ownerId !== admin.id && found.length > 1)
    throw new Fault('Several people have connected that address. Choose on the Mail page.');
  return box;
}
