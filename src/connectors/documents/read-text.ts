import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { type DocumentText, extracted, skipped } from './document-text.js';

const FIX = 'save it as UTF-8 and send it again';

/** As in a browser, a byte order mark outranks the declared charset. Nothing is guessed. */
export function readText(bytes: Uint8Array, mediaType: string): DocumentText {
  const encoding = getBOMEncoding(bytes) ?? declaredCharset(mediaType) ?? 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return skipped(`its text encoding is neither UTF-8 nor correctly declared; ${FIX}`);
  }
  // Unmarked UTF-16 and many binary files pass as UTF-8, with NUL between the letters.
  if (text.includes('\0')) return skipped(`it is binary, or text in an undeclared encoding such as UTF-16; ${FIX}`);
  return extracted(text);
}

/** Mail programs declare ASCII by default. That says nothing, and a browser's decoder would take it for Windows-1252. */
export function declaredCharset(mediaType: string): string | undefined {
  const charset = /;\s*charset="?([^";\s]+)/i.exec(mediaType)?.[1];
  return /^(us-)?ascii$/i.test(charset ?? '') ? undefined : charset;
}
