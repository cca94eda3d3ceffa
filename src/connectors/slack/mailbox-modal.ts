import { setTimeout as sleep } from 'node:timers/promises';
import type { MailSetup } from '../../bot/mail-setup.js';
import type { Offer } from '../../bot/message.js';
import type { Person } from '../../bot/people.js';
import { offer } from '../../bot/say.js';
import { tellOutcome } from '../../bot/tell.js';
import type { Phrase } from '../../guard/outgoing/check.js';
import type { Workspace } from './workspace.js';
import type { SlackBlock } from './write/elements.js';
import { plainText } from './write/elements.js';

export const MAILBOX_MODAL = 'sayso:mailbox';

/** Slack waits three seconds for a modal's answer. A slower server's outcome follows by direct message. */
const ANSWER_WITHIN_MS = 2_200;

const WARNING =
  'What you type here passes through Slack, and is shown as you type. To avoid that, use the Mail page. Sayso stores the password encrypted.';

export type ModalValues = Record<
  string,
  Record<string, { value?: string | null; selected_option?: { value: string } | null }>
>;

export function renderMailboxModal({ providers }: MailSetup): object {
  const input = (id: string, label: string, element: object, hint?: string): SlackBlock => ({
    type: 'input',
    block_id: id,
    label: plainText(label),
    optional: hint !== undefined,
    ...(hint && { hint: plainText(hint) }),
    element: { ...element, action_id: id },
  });
  const line = { type: 'plain_text_input', max_length: 500 };
  // Bridge needs its certificate, which the page and the command take.
  const options = Object.entries(providers).flatMap(([value, name]) =>
    value === 'proton' ? [] : { value, text: plainText(name) },
  );
  return {
    type: 'modal',
    callback_id: MAILBOX_MODAL,
    private_metadata: 'me',
    title: plainText('Connect a mailbox'),
    submit: plainText('Connect'),
    close: plainText('Back'),
    blocks: [
      input('address', 'Its address', line),
      input('provider', 'Where it is', { type: 'static_select', options }),
      input('password', 'App password', line, 'Microsoft 365 takes none: you get a code to sign in with.'),
      input('imap', 'IMAP server', line, 'Only for another server.'),
      input('smtp', 'SMTP server', line, 'Only for another server.'),
      { type: 'context', elements: [plainText(WARNING)] },
    ],
  };
}

/** Throws what the modal should show. What comes later than the modal can wait is told in private. */
export async function connectFromModal({ core, mail }: Workspace, person: Person, values: ModalValues): Promise<Offer> {
  const field = (id: string): string | undefined =>
    values[id]?.[id]?.selected_option?.value ?? values[id]?.[id]?.value ?? undefined;
  const form = {
    address: field('address') ?? '',
    provider: field('provider'),
    password: field('password'),
    imap: field('imap'),
    smtp: field('smtp'),
  };
  const tellLater = (outcome: Promise<Phrase | Phrase[]>): void => void tellOutcome(core, person, outcome);
  const connecting = mail.connect(person, form).then((result) => {
    if (result.kind === 'connected') return result.sentence;
    tellLater(result.done);
    return [
      'To connect your mailbox, type ',
      result.code,
      ' at ',
      { words: new URL(result.url).host, url: result.url },
      '.',
    ];
  });
  const line = await Promise.race([connecting, sleep(ANSWER_WITHIN_MS, undefined, { ref: false })]);
  // The home tab is drawn anew at each visit, and the code must outlast that.
  if (typeof line !== 'string') tellLater(connecting);
  return offer(core.scrubber, line ?? 'I am checking the mailbox, and will tell you in the Messages tab.');
}
