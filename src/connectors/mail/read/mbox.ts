import { createReadStream } from 'node:fs';
import { MAX_MAIL_BYTES } from './limits.js';
import { LEAD, SEPARATOR, SEPARATOR_BYTES } from './separator.js';

/** `start` and `end` are offsets in the file. `bytes` is absent for a mail over the size limit. */
export type MboxEntry = { readonly start: number; readonly end: number; readonly bytes?: Uint8Array };

const CHUNK_BYTES = 256 * 1024;
/** The bit with which Thunderbird marks a mail that was deleted, until the folder is compacted. */
const DELETED = /^X-Mozilla-Status: [\da-f]{3}[89a-f]\r?$/im;

/**
 * The mails of an mbox, holding one at a time. To resume, pass the `end` of the last one handled.
 * A file that does not start as an mbox is yielded whole, so an `.eml` file may be passed too, and a blank one yields
 * nothing. Throws what reading the file throws.
 */
export async function* readMbox(path: string, startOffset = 0): AsyncGenerator<MboxEntry> {
  let isMbox: boolean | undefined;
  let start = startOffset;
  let end = startOffset;
  let pieces: Buffer[] = [];

  function take(piece: Buffer): void {
    end += piece.length;
    if (end - start > MAX_MAIL_BYTES + SEPARATOR_BYTES) pieces = [];
    else pieces.push(piece);
  }

  function* finish(): Generator<MboxEntry> {
    const whole = pieces.length > 0 ? Buffer.concat(pieces) : undefined;
    const bytes = whole && isMbox ? unwrap(whole) : whole;
    const place = { start, end };
    start = end;
    pieces = [];
    if (!bytes || bytes.length > MAX_MAIL_BYTES) yield place;
    else if (!(isMbox ? isDeleted(bytes) : isBlank(bytes))) yield { ...place, bytes };
  }

  for await (const { window, length } of windows(path, startOffset)) {
    let taken = 0;
    let from = 0;
    if (isMbox === undefined) {
      from = leadOf(window);
      isMbox = separatorAt(window, from) !== undefined;
    }
    for (let at = window.indexOf('\nFrom ', from); isMbox && at >= 0 && at < length;) {
      if (separatorAt(window, at + 1)) {
        take(window.subarray(taken, at + 1));
        taken = at + 1;
        yield* finish();
      }
      at = window.indexOf('\nFrom ', at + 1);
    }
    take(window.subarray(taken, length));
  }
  if (end > start) yield* finish();
}

/** Each window's first `length` bytes are new. The rest is a look ahead, and starts the next window. */
async function* windows(path: string, start: number): AsyncGenerator<{ window: Buffer; length: number }> {
  let window = Buffer.alloc(0);
  // A pipe has no offsets, not even 0.
  for await (const chunk of createReadStream(path, { start: start || undefined, highWaterMark: CHUNK_BYTES })) {
    window = Buffer.concat([window, chunk]);
    if (window.length < CHUNK_BYTES) continue;
    const length = window.length - SEPARATOR_BYTES;
    yield { window, length };
    window = window.subarray(length);
  }
  yield { window, length: window.length };
}

function leadOf(bytes: Buffer): number {
  return LEAD.exec(bytes.toString('latin1', 0, SEPARATOR_BYTES))?.[0].length ?? 0;
}

function separatorAt(bytes: Buffer, at: number): string | undefined {
  return SEPARATOR.exec(bytes.toString('latin1', at, at + SEPARATOR_BYTES))?.[0];
}

/** Takes off what the mbox added: the separator, the empty line at the end, and one `>` before "From ". */
function unwrap(entry: Buffer): Buffer {
  const lead = leadOf(entry);
  const blank = /\n(\r?\n)$/.exec(entry.toString('latin1', Math.max(0, entry.length - 3)))?.[1] ?? '';
  const mail = entry.subarray(lead + (separatorAt(entry, lead)?.length ?? 0), entry.length - blank.length);
  if (!mail.includes('>From ')) return mail;
  return Buffer.from(mail.toString('latin1').replace(/(^|\n)>(?=>*From )/g, '$1'), 'latin1');
}

function isDeleted(mail: Buffer): boolean {
  const [headers = ''] = mail.toString('latin1', 0, SEPARATOR_BYTES).split(/\n\r?\n/, 1);
  return DELETED.test(headers);
}

function isBlank(bytes: Buffer): boolean {
  return leadOf(bytes) === bytes.length;
}
