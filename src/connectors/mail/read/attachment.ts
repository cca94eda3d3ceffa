import { MAX_CHARACTERS, PARSE_TIMEOUT_MS } from '../../documents/limits.js';
import { readDocument } from '../../documents/read-document.js';
import { HTML_TIMEOUT_MS, type HtmlText, readHtml } from '../../documents/read-html.js';
import { readCalendar } from './calendar.js';
import type { Part } from './parts.js';

/** The machine-readable parts of a bounce or a receipt, which are lines of text. */
const REPORT = /^message\/(?:global-)?(?:delivery-status|disposition-notification|feedback-report|headers)$/;

export function isCalendar({ mediaType, name }: Part): boolean {
  return mediaType === 'text/calendar' || mediaType === 'application/ics' || /\.ics$/i.test(name ?? '');
}

/** The text of an attachment that is not itself a mail. */
export async function readAttachment(part: Part, timeLeftMs: number): Promise<HtmlText> {
  const { mediaType, name = '' } = part;
  if (mediaType === 'application/pkcs7-mime' || mediaType === 'application/x-pkcs7-mime') {
    return { kind: 'skipped', reason: 'it is encrypted or sealed with S/MIME' };
  }
  if (mediaType === 'application/ms-tnef') {
    return { kind: 'skipped', reason: "it is in Outlook's own format; ask for the mail again as HTML" };
  }
  const calendar = isCalendar(part);
  const type = calendar || REPORT.test(mediaType) ? 'text/plain' : mediaType;
  const charset = part.charset ? `; charset=${part.charset}` : '';
  const result = await readDocument(
    { name, mediaType: type + charset, bytes: calendar ? unfold(part.bytes) : part.bytes },
    { timeoutMs: Math.min(timeLeftMs, PARSE_TIMEOUT_MS) },
  );
  const html = /\.html?$/i.test(name) || (mediaType === 'text/html' && !/\.(?:pdf|docx)$/i.test(name));
  if (result.kind === 'skipped' || !(calendar || html)) return result;

  const timeoutMs = Math.min(timeLeftMs, HTML_TIMEOUT_MS);
  const read: HtmlText = calendar ? readCalendar(result.text, timeoutMs) : readHtml(result.text, timeoutMs);
  if (result.note === undefined) return read;
  return read.kind === 'text' ? { ...read, note: result.note } : { ...read, reason: 'it is too long to read' };
}

/** A calendar's lines are folded by the byte, even in the middle of a character. */
function unfold(bytes: Buffer): Buffer {
  // What is far over the limit would be cut anyway.
  if (bytes.length > 5 * MAX_CHARACTERS) return bytes;
  const folded = bytes.toString('latin1');
  return Buffer.from(folded.replace(/\r?\n[ \t]/g, ''), 'latin1');
}
