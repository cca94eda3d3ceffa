import { Fault } from '../../../guard/fault.js';
import type { Checked } from '../../../guard/outgoing/check.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { KeptMail } from '../kept/mails.js';
import { mailById } from '../kept/mails.js';
import { fetchMail } from '../kept/on-server.js';
import type { Spot } from '../link/folder-work.js';
import { canDeleteSingly, fileOnce, openAt } from '../link/folder-work.js';
import type { Office } from '../office.js';
import { asReplyTo, compose, quotationOf } from '../write/compose.js';
import { queueWithdrawals } from './by-headers.js';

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
    await queueWithdrawals(core, tx, box, mail.thread, mail.at + 1, mail.sender);
    await tx
      .updateTable('mails')
      .set({ draft: JSON.stringify(spot ?? {}) })
      .where('id', '=', mail.id)
      .execute();
  });
}

/**
 * The queue's handler. A draft that its owner has touched is saved under a new UID, so only an untouched one goes. One
 * that cannot be removed does no harm.
 */
export async function withdrawDraft({ core, mailboxes, links }: Office, id: string): Promise<void> {
  const mail = await mailById(core.store.db, id);
  const box = mail && (await mailboxes.get(mail.mailbox));
  if (!mail?.draft || !box) return;
  const spot: Spot = JSON.parse(mail.draft);
  try {
    await links.use(box, async (client) => {
      if (spot.uid && canDeleteSingly(client) && (await openAt(client, spot, false)))
        await client.messageDelete([spot.uid], { uid: true });
    });
    await core.store.db.updateTable('mails').set({ draft: null }).where('id', '=', id).execute();
  } catch (error) {
    core.log.warn({ err: error, mail: id }, 'A draft that is no longer needed stays in Drafts');
  }
}
