import type { Core } from '../../../bot/core.js';
import type { Run } from '../../../bot/run/run.js';
import type { Incoming } from '../../../guard/content.js';
import { OURS } from '../../../guard/label.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { checkOf } from '../boxes/status.js';
import type { Office } from '../office.js';
import { partyLine } from '../read/header-lines.js';
import { boxScope, mailScope } from '../scopes.js';
import type { KeptMail } from './mails.js';
import { attachmentId, mailUrl } from './mails.js';

/** A mail for a run to read. Its headers stand inside the envelope, since a stranger wrote them too. */
export function mailContent(core: Core, mail: KeptMail, text: string): Incoming {
  const { from, to, cc, replyTo, attachments } = mail;
  const lines = Object.entries({
    Subject: mail.subject,
    From: partyLine([from]),
    'Reply-To': partyLine(replyTo),
    To: partyLine(to),
    Cc: partyLine(cc),
    Date: new Date(mail.at).toUTCString(),
    id: mail.id,
    Attachments: attachments
      .map(({ name }, index) => `${name || 'no name'} (id ${attachmentId(mail, index)})`)
      .join(', '),
  }).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return {
    text: `${lines.join('\n')}\n\n${text}`.trim(),
    title: mail.sent ? 'sent mail' : 'mail',
    label: {
      origin: 'outside',
      system: 'mail',
      author: { name: from.address || from.name },
      scopes: [mailScope(mail)],
    },
    links: [{ url: mailUrl(core, mail.id), from: 'record' }],
    signs: mail.signs,
  };
}

/** What a mailbox holds, or does not, is something read from it. The asker is told if that may be out of date. */
export async function aboutMailboxes(
  office: Office,
  run: Run,
  boxes: readonly Mailbox[],
  sentence: string,
): Promise<Incoming> {
  await warnIfStale(office, run, boxes);
  return { text: sentence, label: { ...OURS, scopes: boxes.map(({ id }) => boxScope(id)) } };
}

export async function warnIfStale(office: Office, run: Run, boxes: readonly Mailbox[]): Promise<void> {
  for (const box of boxes) {
    if (!(await checkOf(office, box)).isUpToDate)
      run.notes.add(
        'A mailbox has not been read up to now, so mail may be missing. The Mail page and "sayso mailbox list" say why.',
      );
  }
}
