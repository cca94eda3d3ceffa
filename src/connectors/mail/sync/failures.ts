import type { Core } from '../../../bot/core.js';
import { tellOnceADay } from '../../../bot/tell.js';
import { HOUR } from '../../../store/clock.js';
import type { Db } from '../../../store/schema.js';
import { aboutMailbox } from '../boxes/health.js';
import { putPlaces } from './keep.js';
import type { InFolder } from './session.js';

/** The waits before each further try. Then it is an hour, for a day. */
const WAITS_MS = [2_000, 8_000, 30_000, 120_000, 600_000];
const MAX_TRIES = 30;
/** What has failed this often, over three minutes, is no hiccup. */
const REPORTED_AT = 5;
const MAX_LISTED = 50;
const TRIED_AT_ONCE = 100;

const NOT_HANDED_OVER = 'the server did not hand it over, or reading it failed';

/** With `cause`, the mail itself cannot be read, and is not tried again. */
export async function noteFailure(
  core: Core,
  { box, folder, firstNew }: InFolder,
  uid: number,
  cause?: string,
): Promise<void> {
  const { db } = core.store;
  const place = { mailbox: box.id, folder: folder.path, uid };
  const before = await db
    .selectFrom('mail_places')
    .select('tries')
    .where((where) => where.and(place))
    .executeTakeFirst();
  const tries = cause ? MAX_TRIES : (before?.tries ?? 0) + 1;
  const problem = cause ?? NOT_HANDED_OVER;
  const due_at = tries < MAX_TRIES ? core.clock() + (WAITS_MS[tries - 1] ?? HOUR) : null;
  await putPlaces(db, [{ ...place, mail: null, tries, due_at, problem }]);
  if (uid < firstNew || !(cause || tries === REPORTED_AT)) return;
  const entry = {
    personId: box.ownerId,
    subject: 'mail',
    verdict: 'skipped',
    reason: `A mail in ${box.address} was skipped: ${problem}.`,
  };
  const sentence = `I skipped a mail in ${box.address}: ${problem}. It is still on the server${cause ? '' : ', and I keep trying for a day'}.`;
  await tellOnceADay(core, entry, aboutMailbox(core, box, sentence));
}

function failuresOf(db: Db, mailbox: string) {
  return db.selectFrom('mail_places').where('mailbox', '=', mailbox).where('problem', 'is not', null);
}

/** The one that is due soonest comes first. */
export function mailsToRetry(
  db: Db,
  mailbox: string,
): Promise<{ folder: string; uid: number; due_at: number | null }[]> {
  return failuresOf(db, mailbox)
    .select(['folder', 'uid', 'due_at'])
    .where('due_at', 'is not', null)
    .orderBy('due_at')
    .orderBy('uid')
    .limit(TRIED_AT_ONCE)
    .execute();
}

export function failedMails(
  db: Db,
  mailbox: string,
): Promise<{ folder: string; uid: number; problem: string | null }[]> {
  return failuresOf(db, mailbox)
    .select(['folder', 'uid', 'problem'])
    .where('tries', '>=', REPORTED_AT)
    .orderBy('uid', 'desc')
    .limit(MAX_LISTED)
    .execute();
}
