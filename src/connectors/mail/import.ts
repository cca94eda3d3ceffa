import { basename, dirname } from 'node:path';
import type { Importable, Piece } from '../../memory/quotes/importing.js';
import { fingerprintOf, troubleOf } from '../documents/folder.js';
import { TOO_LARGE } from './read/limits.js';
import type { MailResult } from './read/mail.js';
import { readMbox } from './read/mbox.js';
import { readMail } from './read/read-mail.js';
import { recordOf } from './record.js';

/** `path` is absolute, and `label` is the file as the person named it. */
export type MailFile = {
  readonly path: string;
  readonly label: string;
  readonly size: number;
  readonly changed: number;
  readonly inUnwantedFolder?: boolean;
};

/** One file, or the files of one folder, as a source. A position counts their bytes as if they were one file. */
export function mailImport(place: string, files: readonly MailFile[], now: number): Importable {
  return {
    key: `import:mail:${place}`,
    system: 'mail',
    name: basename(place) || dirname(place),
    isPublic: false,
    fingerprint: fingerprintOf(files),
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    async *read(position) {
      let before = 0;
      for (const file of files) {
        if (before + file.size > position || (file.size === 0 && before >= position))
          yield* readFile(file, before, Math.max(0, position - before), now);
        before += file.size;
      }
    },
  };
}

async function* readFile(
  { path, label, size, inUnwantedFolder }: MailFile,
  before: number,
  offset: number,
  now: number,
): AsyncGenerator<Piece> {
  const skip = (where: string, reason: string, end: number): Piece => ({
    records: [],
    position: before + end,
    read: before + end,
    skipped: [`${where} was skipped: ${reason}.`],
  });
  let isEmpty = offset === 0;
  try {
    for await (const { start, end, bytes } of readMbox(path, offset)) {
      isEmpty = false;
      if (bytes && (inUnwantedFolder || hasUnwantedLabel(bytes))) {
        yield { records: [], position: before + end, read: before + end, isUnwanted: true };
        continue;
      }
      const result: MailResult = bytes ? await readMail(bytes) : { kind: 'skipped', reason: TOO_LARGE };
      if (result.kind === 'skipped')
        yield skip(start === 0 && end >= size ? label : `The mail at byte ${start} of ${label}`, result.reason, end);
      else yield { records: [recordOf(result.mail, now)], position: before + end, read: before + end };
    }
    if (isEmpty) yield skip(label, 'it holds no mail', size);
  } catch (error) {
    yield skip(label, troubleOf(error), size);
  }
}

/** Google Takeout puts all mail in one file, spam and unsent drafts too, and says which is which near the top of each. */
function hasUnwantedLabel(bytes: Uint8Array): boolean {
  const [headers = ''] = Buffer.from(bytes.subarray(0, 4_096))
    .toString('latin1')
    .split(/\n\r?\n/, 1);
  return /^X-Gmail-Labels:(?:.*,)? ?(?:Spam|Trash|Drafts?)(?:,|\r?$)/im.test(headers);
}
