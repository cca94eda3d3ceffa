import type { FetchMessageObject } from 'imapflow';
import { DAY } from '../../../store/clock.js';
import type { Office } from '../office.js';
import { MAX_MAIL_BYTES, TOO_LARGE } from '../read/limits.js';
import type { MailResult } from '../read/mail.js';
import { noteFailure } from './failures.js';
import { keep } from './keep.js';
import type { Fetched, InFolder } from './session.js';

const BYTES_AT_ONCE = 4 * 1024 * 1024;
/** What came earlier than this is old mail, even where Sayso sees it for the first time. */
const NEW_FOR = 3 * DAY;
/** The mail server's clock is not ours. */
const CLOCK_GAP = 10 * 60_000;

/** Reads and keeps these mails of the open folder. Says whether any of them could be dealt with. */
export async function readBatch(office: Office, reading: InFolder, uids: readonly number[]): Promise<boolean> {
  const { core, reader } = office;
  const { client, box, firstNew, stopped } = reading;
  const open = new Set(uids);
  const now = core.clock();
  const timeOf = ({ internalDate }: FetchMessageObject): number =>
    Math.min(now, Math.max(0, new Date(internalDate ?? now).getTime() || 0));
  const ageOf = (one: FetchMessageObject): Pick<Fetched, 'isNew' | 'isLate'> => {
    const cameSince = one.uid >= firstNew && timeOf(one) > box.createdAt - CLOCK_GAP;
    const isRecent = timeOf(one) > now - NEW_FOR;
    return { isNew: cameSince && isRecent, isLate: cameSince && !isRecent };
  };

  const readOne = async (one: FetchMessageObject, bytes?: Buffer): Promise<Fetched[]> => {
    const { uid, flags, size = 0 } = one;
    if (!bytes && size <= MAX_MAIL_BYTES) return [];
    const result: MailResult = bytes ? await reader.read(bytes) : { kind: 'skipped', reason: TOO_LARGE };
    if (result.kind === 'mail')
      return [
        { uid, at: timeOf(one), ...ageOf(one), isAnswered: flags?.has('\\Answered') === true, mail: result.mail },
      ];
    await noteFailure(core, reading, uid, result.reason);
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
  for (const uid of open) await noteFailure(core, reading, uid);
  if (!client.usable) throw new Error('The connection broke while mail was being read');
  return open.size < uids.length;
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
