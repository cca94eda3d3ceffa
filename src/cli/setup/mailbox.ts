import * as prompts from '@clack/prompts';
import type { Check } from '../../bot/check.js';
import { proveMailboxes } from '../../connectors/mail/boxes/prove.js';
import { adoptFromSettings } from '../../connectors/mail/boxes/saving.js';
import { Fault } from '../../guard/fault.js';
import { besideServer } from '../beside-server.js';
import { allPass, printChecks } from '../checks.js';
import type { Environment } from '../environment.js';
import { askForMailbox } from '../mailbox/prompts.js';
import { readSettings } from '../settings.js';
import { answerTo } from './step.js';

const HINT =
  'To connect one, run `sayso mailbox add`, or run this again with SAYSO_IMAP_URL, SAYSO_SMTP_URL and SAYSO_MAILBOX_OWNER set.';

/** A mailbox is no setting: its password goes into the vault, and not into the settings file. */
export async function offerMailbox(environment: Environment): Promise<void> {
  const settings = readSettings(environment);
  await besideServer(settings, async ({ mail }, admin) => {
    const checks = await mail.checksFor(admin);
    for (const { name, detail } of checks) prompts.log.info(`${name}: ${detail}`);
    const message = checks.length > 0 ? 'Connect another mailbox?' : 'Connect your mailbox?';
    if (await answerTo(prompts.confirm({ message, initialValue: checks.length === 0 })))
      await askForMailbox(mail, admin, {});
  });
}

/** Keeps the mailbox that the environment names, so that later starts need no password there. Says whether all went well. */
export async function keepMailbox(environment: Environment): Promise<boolean> {
  const { SAYSO_IMAP_URL, SAYSO_SMTP_URL, SAYSO_MAILBOX_OWNER } = environment.values;
  const checks = SAYSO_IMAP_URL || SAYSO_SMTP_URL || SAYSO_MAILBOX_OWNER ? await proveAndKeep(environment) : [];
  console.log(`Mailbox\n${checks.length > 0 ? printChecks(checks) : HINT}\n`);
  return allPass(checks);
}

async function proveAndKeep(environment: Environment): Promise<Check[]> {
  try {
    const settings = readSettings(environment);
    const checks = await proveMailboxes(settings.mail.mailbox);
    if (allPass(checks)) await besideServer(settings, ({ mail: { office } }) => adoptFromSettings(office, true));
    return checks;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return error.message.split('\n').map((detail) => ({ name: 'Mailbox', state: 'failing', detail }));
  }
}
