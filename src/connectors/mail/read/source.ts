import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import type { Skipped } from './mail.js';
import { LEAD, SEPARATOR, SEPARATOR_BYTES } from './separator.js';

export const NO_MAIL: Skipped = { kind: 'skipped', reason: 'it is not a mail: it does not start with mail headers' };

const OTHER_FILES: readonly (readonly [string, string])[] = [
  ['%PDF-', 'it is a PDF, not a mail'],
  ['\xD0\xCF\x11\xE0', 'it is an Outlook .msg or another Office file; save the mail as .eml'],
  ['!BDN', 'it is an Outlook .pst file; export the mail as mbox or .eml'],
  ['PK\x03\x04', 'it is a zip archive or an Office file, not a mail; unpack an archive first'],
  ['\x1F\x8B', 'it is compressed with gzip; unpack it first'],
];
const HEAD_BYTES = 4_096;

/** The mail in a saved file, without what an editor or an mbox put before it. */
export function sourceOf(saved: Uint8Array): { readonly kind: 'source'; readonly bytes: Buffer } | Skipped {
  const mark = getBOMEncoding(saved);
  const bytes = mark?.startsWith('utf-16')
    ? Buffer.from(new TextDecoder(mark).decode(saved))
    : Buffer.from(saved.buffer, saved.byteOffset, saved.length);

  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const lead = LEAD.exec(head)?.[0].length ?? 0;
  if (lead === bytes.length) return { kind: 'skipped', reason: 'it is empty' };
  const reason = OTHER_FILES.find(([signature]) => head.startsWith(signature))?.[1];
  if (reason) return { kind: 'skipped', reason };
  if (head.includes('\r') && !bytes.includes('\n')) {
    return sourceOf(Buffer.from(bytes.toString('latin1').replaceAll('\r', '\n'), 'latin1'));
  }

  const fromLine = /^(?:>?From (?!\s*:)[^\n]*\n)*/.exec(head.slice(lead))?.[0].length ?? 0;
  if (!/^[!-9;-~]+[ \t]*:/.test(head.slice(lead + fromLine))) return NO_MAIL;
  if (fromLine > 0 && holdsSeparator(bytes, lead + fromLine)) {
    return {
      kind: 'skipped',
      reason: 'it is an mbox of several mails, which is split only as a file in UTF-8 with LF or CRLF endings',
    };
  }
  return { kind: 'source', bytes: bytes.subarray(lead + fromLine) };
}

function holdsSeparator(bytes: Buffer, from: number): boolean {
  for (let at = bytes.indexOf('\nFrom ', from); at >= 0; at = bytes.indexOf('\nFrom ', at + 1)) {
    if (SEPARATOR.test(bytes.toString('latin1', at + 1, at + SEPARATOR_BYTES))) return true;
  }
  return false;
}
