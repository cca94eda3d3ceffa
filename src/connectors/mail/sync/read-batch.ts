import type { FetchMessageObject } from 'imapflow';
import type { Core } from '../../../bot/core.js';
import { DAY } from '../../../store/clock.js';
import { tellOfMailbox } from '../boxes/health.js';
import { failedMails } from '../boxes/status.js';
import type { Office } from '../office.js';
import { MAX_MAIL_BYTES, TOO_LARGE } from '../read/limits.js';
import type { MailResult } from '../read/mail.js';
import { keep, putPlaces } from './keep.js';
import type { Fetched, InFolder } from './session.js';

const MAX_TRIES = 3;
/** A stranger can send any number of unreadable mails. Beyond these, they are only listed. */
const MAX_TOLD = 10;
const BYTES_AT_ONCE = 4 * 1024 * 1024;
/** What came earlier than this is old mail, even where Sayso sees it for the first time. */
const NEW_FOR = 3 * DAY;
/** The mail server's clock is not ours. */
const CLOCK_GAP = 10 * 60_000;

/** Reads and keeps these mails of the open folder. Gives the UIDs that failed and are due for another try. */
export async function readBatch(office: Office, reading: InFolder, uids: readonly number[]): Promise<number[]> {
  const { core, reader } = office;
  const { client, box, firstNew, stopped } = reading;
  const open = new Set(uids);
  const now = core.clock();
  const timeOf = ({ internalDate }: FetchMessageObject): number =>
    Math.min(now, Math.max(0, new Date(internalDate ?? now).getTime() || 0));
  const isNew = (one: FetchMessageObject): boolean =>
    one.uid >= firstNew && timeOf(one) > Math.max(now - NEW_FOR, box.createdAt - CLOCK_GAP);

  const readOne = async (one: FetchMessageObject, bytes?: Buffer): Promise<Fetched[]> => {
    const { uid, flags, size = 0 } = one;
    if (!bytes && size <= MAX_MAIL_BYTES) return [];
    const result: MailResult = bytes ? await reader.read(bytes) : { kind: 'skipped', reason: TOO_LARGE };
    if (result.kind === 'mail')
      return [
        { uid, at: timeOf(one), isNew: isNew(one), isAnswered: flags?.has('\\Answered') === true, mail: result.mail },
      ];
    await noteFailure(core, reading, uid, { reason: result.reason, isFinal: true, tellOwner: isNew(one) });
    open.delete(uid);
    return [];
  };

  try {
    // No other command may run inside a `fetch` loop, so each batch is fetched whole.
    const sized = await client.fetchAll(uids.join(), { size: true, internalDate: true, flags: true }, { uid: true });
    for (const group of bySize(sized.filter(({ uid }) => open.has(uid)))) {
      const wanted = group.filter(({ size = 0 }) => size <= MAX_MAIL_BYTES).map(({ uid }) => uid);
      const whole = wanted.length > 0 ? await client.fetchAll(wanted.join(), { source: true }, { uid: true }) : [];
      const sources = new Map(whole.flatMap(({ uid, source }) => (source ? [[uid, source] as const] : [])));
      const fetched = (await Promise.all(group.map((one) => readOne(one, sources.get(one.uid))))).flat();
      stopped.throwIfAborted();
      await keep(office, reading, fetched);
      for (const { uid } of fetched) open.delete(uid);
    }
  } catch (error) {
    // Sayso's own hanging up is no fault of the mail's.
    if (stopped.aborted) throw error;
    core.log.warn({ err: error, mailbox: box.id }, 'Some mail could not be read, and is tried again singly');
  }

  // A mail that was deleted meanwhile is among these, until the next look drops its place.
  const again: number[] = [];
  for (const uid of open) {
    const failure = {
      reason: 'the server did not hand it over, or reading it failed',
      isFinal: false,
      tellOwner: uid >= firstNew,
    };
    if (await noteFailure(core, reading, uid, failure)) again.push(uid);
  }
  if (!client.usable) throw new Error('The connection broke while mail was being read');
  return again;
}

function bySize(mails: readonly FetchMessageObject[]): FetchMessageObject[][] {
  const groups: FetchMessageObject[][] = [];
  let bytes = Infinity;
  for (const mail of new Map(
    mails.flatMap((one) => (one.size === undefined ? [] : [[one.uid, one] as const])),
  ).values()) {
    bytes += mail.size ?? 0;
    if (bytes > BYTES_AT_ONCE) {
      groups.push([]);
      bytes = mail.size ?? 0;
    }
    groups.at(-1)?.push(mail);
  }
  return groups;
}

/** Says whether it is to be tried again. If not, it is listed on the Mail page, and the owner hears of a new one. */
async function noteFailure(
  core: Core,
  { box, folder }: InFolder,
  uid: number,
  { reason, isFinal, tellOwner }: { reason: string; isFinal: boolean; tellOwner: boolean },
): Promise<boolean> {
  const { db } = core.store;
  const place = { mailbox: box.id, folder: folder.path, uid };
  const before = await db
    .selectFrom('mail_places')
    .select('tries')
    .where((where) => where.and(place))
    .executeTakeFirst();
  const tries = (before?.tries ?? 0) + 1;
  const isOver = isFinal || tries >= MAX_TRIES;
  const isNews = isOver && tellOwner && (await failedMails(db, box.id)).length < MAX_TOLD;
  await putPlaces(db, [{ ...place, mail: null, tries: isOver ? 0 : tries, problem: reason }]);
  if (isNews)
    await tellOfMailbox(core, box, `I skipped a mail in ${box.address}: ${reason}. It is still on the server.`);
  return !isOver;
}
