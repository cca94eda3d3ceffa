import { Fault } from '../../../guard/fault.js';
import type { Checked } from '../../../guard/outgoing/check.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { KeptMail } from '../kept/mails.js';
import { listMails, mailsIn } from '../kept/mails.js';
import { fetchMail } from '../kept/on-server.js';
import { canDeleteSingly, fileOnce, openAt } from '../link/folder-work.js';
import type { Office } from '../office.js';
import { asReplyTo, compose, quotationOf } from '../write/compose.js';
import type { Withdrawal } from './settling.js';
import { withdrawDrafts } from './settling.js';

/** Code addresses the draft. An earlier one for the same sender's mail in this thread goes. */
export async function saveReplyDraft(
  office: Office,
  box: Mailbox,
  mail: KeptMail,
  to: string,
  text: Checked,
): Promise<void> {
  const { core, links } = office;
  if (text.blocks.length === 0) throw new Fault('The model wrote an empty draft.');
  const quoted = quotationOf(await fetchMail(office, box, mail), core.scrubber);
  const letter = await compose(box, {
    key: `draft.${mail.id}`,
    to: [to],
    ...asReplyTo(mail),
    text,
    below: quoted,
    date: core.clock(),
  });
  const spot = await links.use(box, (client) => fileOnce(client, 'drafts', letter.own));
  await core.store.transaction(async (tx) => {
    const earlier = mailsIn(tx, [box]).where('thread', '=', mail.thread).where('sender', '=', mail.sender);
    await withdrawDrafts(core, tx, await listMails(earlier.where('draft', 'is not', null)));
    await tx
      .updateTable('mails')
      .set({ draft: JSON.stringify(spot ?? null) })
      .where('id', '=', mail.id)
      .execute();
  });
}

/**
 * The queue's handler. A draft that its owner has touched is saved under a new UID, so only an untouched one goes. One
 * that cannot be removed does no harm.
 */
export async function removeDraft({ core, mailboxes, links }: Office, subject: string): Promise<void> {
  const { mailbox, spot }: Withdrawal = JSON.parse(subject);
  const box = await mailboxes.get(mailbox);
  if (!box || !spot) return;
  try {
    await links.use(box, async (client) => {
      if (canDeleteSingly(client) && (await openAt(client, spot, false)))
        await client.messageDelete([spot.uid], { uid: true });
    });
  } catch (error) {
    core.log.warn({ err: error, mailbox }, 'A draft that is no longer needed stays in Drafts');
  }
}
