import pLimit from 'p-limit';
import { type DocumentText, skipped } from './document-text.js';
import { formatOf } from './format-of.js';
import { MAX_DOCUMENT_BYTES, PARSE_TIMEOUT_MS, PARSERS_AT_ONCE } from './limits.js';
import { parseApart } from './parse-apart.js';
import { readText } from './read-text.js';

export { type DocumentText, MAX_DOCUMENT_BYTES };

/** Keep the charset parameter in `mediaType`: it is the only way to read text in a legacy encoding. */
export type Document = { readonly name: string; readonly mediaType: string; readonly bytes: Uint8Array };

// One queue for the whole process, because the memory that it protects is shared too.
const inTurn = pLimit(PARSERS_AT_ONCE);

/** Lets a caller avoid downloading a file that would only be skipped. */
export function canRead(name: string, mediaType: string): boolean {
  return formatOf(name, mediaType) !== undefined;
}

/** Never throws for a bad file. The time limit starts when the file's turn comes. */
export async function readDocument(document: Document, options: { timeoutMs?: number } = {}): Promise<DocumentText> {
  const { name, mediaType, bytes } = document;
  const format = formatOf(name, mediaType);
  if (format === undefined) return skipped('it is not a text, CSV, PDF or DOCX file');
  if (bytes.length > MAX_DOCUMENT_BYTES) return skipped(`it is larger than ${MAX_DOCUMENT_BYTES / 1024 / 1024} MB`);
  if (bytes.length === 0) return skipped('it is empty');
  if (format === 'text') return readText(bytes, mediaType);

  // PDF.js refuses a Buffer, so pass a plain view of the same bytes.
  const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  return inTurn(() => parseApart({ format, bytes: view }, options.timeoutMs ?? PARSE_TIMEOUT_MS));
}
