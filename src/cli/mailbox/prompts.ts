import * as prompts from '@clack/prompts';
import type { MailboxForm } from '../../bot/mail-setup.js';
import type { Person } from '../../bot/people.js';
import { domainPart } from '../../connectors/mail/address.js';
import { NeedsOwner } from '../../connectors/mail/boxes/mailbox.js';
import { PROVIDER_NAMES, PROVIDERS, providerNamed, providerOfAddress } from '../../connectors/mail/boxes/providers.js';
import type { MailService } from '../../connectors/mail/mail.js';
import { Fault } from '../../guard/fault.js';
import { answerTo, required, Stopped } from '../setup/step.js';
import { outcomeOf, textOfFile } from './terminal.js';

/** Asks for what was not given, until the mailbox works or the person gives up. Says whether it was connected. */
export async function askForMailbox(mail: MailService, owner: Person, given: Partial<MailboxForm>): Promise<boolean> {
  for (let form = given, keepsGiven = true; ;) {
    try {
      form = await fillIn(form, keepsGiven);
      prompts.log.step('Checking, with a real sign-in…');
      prompts.log.success(await outcomeOf(await mail.connect(owner, { address: '', ...form }), prompts.log.info));
      return true;
    } catch (error) {
      if (!(error instanceof Fault) || error instanceof Stopped) throw error;
      prompts.log.error(error.message);
      const options = [
        { value: 'password', label: 'Type the password again' },
        { value: 'all', label: 'Go through all of it again' },
        { value: 'no', label: 'Not now' },
      ];
      const next = await answerTo(
        prompts.select({
          message: 'What next?',
          options,
          initialValue: error instanceof NeedsOwner ? 'password' : 'all',
        }),
      );
      if (next === 'no') return false;
      keepsGiven = next === 'password';
    }
  }
}

async function fillIn(before: Partial<MailboxForm>, keepsGiven: boolean): Promise<MailboxForm> {
  const ask = async (field: keyof MailboxForm, message: string, initial?: string, isNeeded = true): Promise<string> =>
    (keepsGiven && before[field]) ||
    (
      (await answerTo(
        prompts.text({ message, initialValue: before[field] ?? initial, validate: isNeeded ? required : undefined }),
      )) ?? ''
    ).trim();
  const address = await ask('address', "The mailbox's address");
  const guess = Object.entries(PROVIDERS).find(([, one]) => one === providerOfAddress(address.toLowerCase()))?.[0];
  const options = Object.entries(PROVIDER_NAMES).map(([value, label]) => ({ value, label }));
  const id =
    (keepsGiven && (before.provider ?? (before.imap && 'other'))) ||
    (await answerTo(prompts.select({ message: 'Where is it?', options, initialValue: before.provider ?? guess })));
  const provider = providerNamed(id);
  const form = { ...before, address, provider: id };
  if (provider === PROVIDERS.other) {
    form.imap = await ask('imap', 'Its IMAP server', `imap.${domainPart(address)}`);
    form.smtp = await ask(
      'smtp',
      'Its SMTP server, or nothing for a mailbox that must not send',
      form.imap.replace(/^(?:imaps?:\/\/)?(imap\.)?|:\d+$/g, (_, named) => (named ? 'smtp.' : '')),
      false,
    );
    form.user = await ask('user', 'The user name', address);
  } else {
    if (before.provider === 'other') Object.assign(form, { imap: '', smtp: '', user: '' });
    prompts.log.info(provider.advice);
  }
  if (provider === PROVIDERS.proton && !(keepsGiven && form.certificate))
    form.certificate = textOfFile(
      (await answerTo(prompts.text({ message: "The path of Bridge's cert.pem", validate: required }))).trim(),
    );
  if (provider === PROVIDERS.microsoft) return form;
  return { ...form, password: await answerTo(prompts.password({ message: 'The password', validate: required })) };
}
