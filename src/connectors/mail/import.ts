import { basename, dirname } from 'node:path';
import type { Importable, Piece } from '../../memory/quotes/importing.js';
import { fingerprintOf, troubleOf } from '../documents/folder.js';
import { TOO_LARGE } from './read/limits.js';
import { readMbox } from './read/mbox.js';
import type { MailReader } from './read/reader.js';
import type { Recorded } from './read/reader-thread.js';

const BATCH_MAILS = 100;
const BATCH_BYTES = 512 * 1024;
const BATCHES_AHEAD = 12;

/** A mail to read, or the `reason` why one is skipped. With neither it is spam, trash or a draft. */
type Entry = {
  readonly where: string;
  readonly position: number;
  readonly bytes?: Uint8Array;
  readonly reason?: string;
};

/** `path` is absolute, and `label` is the file as the person named it. */
export type MailFile = {
  readonly path: string;
  readonly label: string;
  readonly size: number;
  readonly changed: number;
  readonly inUnwantedFolder?: boolean;
};

/** One file, or the files of one folder, as a source. A position counts their bytes as if they were one file. */
export function mailImport(place: string, files: readonly MailFile[], reader: MailReader, now: number): Importable {
  return {
    key: `import:mail:${place}`,
    system: 'mail',
    name: basename(place) || dirname(place),
    isPublic: false,
    fingerprint: fingerprintOf(files),
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    async *read(position) {
      // The threads read ahead, while the caller stores what they have read.
      const ahead: Promise<Piece[]>[] = [];
      for await (const batch of inBatches(entriesOf(files, position))) {
        ahead.push(piecesOf(batch, reader, now));
        const room = sizeOf(batch) > BATCH_BYTES ? 1 : BATCHES_AHEAD;
        while (ahead.length > room) yield* (await ahead.shift()) ?? [];
      }
      for (const pieces of ahead) yield* await pieces;
    },
  };
}

async function* entriesOf(files: readonly MailFile[], position: number): AsyncGenerator<Entry> {
  let before = 0;
  for (const file of files) {
    if (before + file.size > position || (file.size === 0 && before >= position))
      yield* entriesIn(file, before, Math.max(0, position - before));
    before += file.size;
  }
}

async function* entriesIn(
  { path, label, size, inUnwantedFolder }: MailFile,
  before: number,
  offset: number,
): AsyncGenerator<Entry> {
  let isEmpty = offset === 0;
  try {
    for await (const { start, end, bytes } of readMbox(path, offset)) {
      isEmpty = false;
      const where = start === 0 && end >= size ? label : `The mail at byte ${start} of ${label}`;
      const place = { where, position: before + end };
      if (!bytes) yield { ...place, reason: TOO_LARGE };
      else yield inUnwantedFolder || hasUnwantedLabel(bytes) ? place : { ...place, bytes };
    }
    if (isEmpty) yield { where: label, position: before + size, reason: 'it holds no mail' };
  } catch (error) {
    yield { where: label, position: before + size, reason: troubleOf(error) };
  }
}

function sizeOf(entries: readonly Entry[]): number {
  return entries.reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), 0);
}

/** A large mail goes alone, so that it takes no other along if its thread runs out of memory. */
async function* inBatches(entries: AsyncIterable<Entry>): AsyncGenerator<Entry[]> {
  let batch: Entry[] = [];
  for await (const entry of entries) {
    if (batch.length >= BATCH_MAILS || (batch.length > 0 && sizeOf([...batch, entry]) > BATCH_BYTES)) {
      yield batch;
      batch = [];
    }
    batch.push(entry);
  }
  if (batch.length > 0) yield batch;
}

/** When a thread fails, each of its mails is read alone, so that only the one at fault is skipped. */
async function recordsOf(mails: readonly Uint8Array[], reader: MailReader, now: number): Promise<Recorded[]> {
  try {
    return await reader.records(mails, now);
  } catch (error) {
    if (mails.length <= 1) return [{ reason: troubleOf(error) }];
    return (await Promise.all(mails.map((mail) => recordsOf([mail], reader, now)))).flat();
  }
}

async function piecesOf(batch: readonly Entry[], reader: MailReader, now: number): Promise<Piece[]> {
  const mails = batch.flatMap(({ bytes }) => (bytes ? [bytes] : []));
  const results = await recordsOf(mails, reader, now);
  return batch.map(({ where, position, bytes, reason }) => {
    const result = bytes ? results.shift() : { reason };
    const piece = { records: [], position, read: position };
    if (result?.record) return { ...piece, records: [result.record] };
    return result?.reason
      ? { ...piece, skipped: [`${where} was skipped: ${result.reason}.`] }
      : { ...piece, isUnwanted: true };
  });
}

/** Google Takeout puts all mail in one file, spam and unsent drafts too, and says which is which near the top of each. */
function hasUnwantedLabel(bytes: Uint8Array): boolean {
  const [headers = ''] = Buffer.from(bytes.subarray(0, 4_096))
    .toString('latin1')
    .split(/\n\r?\n/, 1);
  return /^X-Gmail-Labels:(?:.*,)? ?(?:Spam|Trash|Drafts?)(?:,|\r?$)/im.test(headers);
}
