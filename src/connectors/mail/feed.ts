import type { Feed, Remark } from '../../bot/feed.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import { OWNER_HAS_LEFT } from './boxes/health.js';
import type { Mailbox } from './boxes/mailbox.js';
import { checkOf } from './boxes/status.js';
import { listMails } from './kept/mails.js';
import type { Office } from './office.js';
import { boxScope } from './scopes.js';
import { foldersOf } from './sync/folders.js';
import { countOf, listOf } from './triage/lists.js';

const AT_ONCE = 500;
const FRESH_MS = 2 * 60_000;

export function mailFeed(office: Office): Feed {
  const { core, mailboxes } = office;
  const started = core.clock();
  const boxOf = async ({ kind, key }: QuoteSource): Promise<Mailbox | undefined> =>
    kind === 'mailbox' ? mailboxes.get(key.slice(boxScope('').length)) : undefined;
  return {
    async gapIn(source) {
      const box = await boxOf(source);
      if (!box) return undefined;
      const { state, detail, isUpToDate } = await checkOf(office, box);
      const isOverdue = (box.lookedAt ?? 0) < Math.max(started, core.clock() - FRESH_MS);
      if (isOverdue && !box.readProblem && detail !== OWNER_HAS_LEFT) {
        office.wake(box.id);
        return { sentence: 'Its latest mail has not been read yet.', isPassing: true };
      }
      const isBeingRead = (await foldersOf(core.store.db, box.id)).some(({ remaining }) => remaining);
      if (isBeingRead && state === 'ok') return { sentence: 'It is still being read.', isPassing: true };
      return isUpToDate && state !== 'warning' ? undefined : { sentence: detail.replaceAll('`', ''), isPassing: false };
    },
    async remarksOn(source, copies) {
      const box = await boxOf(source);
      const remarks = new Map<string, Remark>();
      for (let start = 0; box && start < copies.length; start += AT_ONCE) {
        const ids = copies.slice(start, start + AT_ONCE);
        const owed = new Set(
          (await listOf(core, [box], 'reply').select('id').where('id', 'in', ids).execute()).map(({ id }) => id),
        );
        for (const { id, sent, automated, triage, signs } of await listMails(
          core.store.db.selectFrom('mails').where('id', 'in', ids),
        )) {
          const isBulk = triage ? triage === 'bulk' : automated;
          remarks.set(id, { sort: sent ? 'own' : owed.has(id) ? 'owed' : isBulk ? 'bulk' : 'plain', signs });
        }
      }
      return remarks;
    },
    async owedIn(source) {
      const box = await boxOf(source);
      return box ? countOf(core.store.db, listOf(core, [box], 'reply')) : 0;
    },
  };
}
