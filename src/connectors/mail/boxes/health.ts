import type { Core } from '../../../bot/core.js';
import type { Message } from '../../../bot/message.js';
import { notice } from '../../../bot/say.js';
import { tell } from '../../../bot/tell.js';
import type { Fault } from '../../../guard/fault.js';
import type { Mailbox } from './mailbox.js';
import { NeedsOwner } from './mailbox.js';

export const OWNER_HAS_LEFT = 'Its owner has been deactivated, so the mailbox is no longer read or used.';

const RECONNECT =
  'Connect it again on the Mail page or with `sayso mailbox add`, or correct SAYSO_IMAP_URL if that names it. What has been read stays.';

/** Records a mailbox's trouble, or its end. Its owner is told once, until all is well again. */
export async function noteHealth(
  core: Core,
  box: Mailbox,
  side: 'read_problem' | 'send_problem',
  trouble?: Fault,
  tellOwner = true,
): Promise<void> {
  const own = core.store.db.updateTable('mailboxes').where('id', '=', box.id).where('revision', '=', box.revision);
  const problem = trouble && (trouble instanceof NeedsOwner ? `${trouble.message} ${RECONNECT}` : trouble.message);
  await own.set({ [side]: problem ?? null }).execute();
  const told = side === 'read_problem' ? 'read_told' : 'send_told';
  if (!problem) return void (await own.set({ [told]: 0 }).execute());
  if (
    !tellOwner ||
    (
      await own
        .where(told, '=', 0)
        .set({ [told]: 1 })
        .executeTakeFirst()
    ).numUpdatedRows === 0n
  )
    return;
  const line = `I cannot ${side === 'read_problem' ? 'read' : 'send from'} ${box.address}`;
  await tell(core, box.ownerId, aboutMailbox(core, box, `${line}. ${problem}`));
}

/** A sentence for its owner, with the way to its settings. */
export function aboutMailbox(core: Core, box: Mailbox, sentence: string): Message {
  const link = { words: 'Open the mailbox', url: `${core.pageUrl}/mail/boxes/${box.id}` };
  return notice(core.scrubber, [`${sentence.replaceAll('`', '')} `, link]);
}
