import { TextDecoder } from '@exodus/bytes/encoding.js';
import htmlEncodingSniffer from 'html-encoding-sniffer';
import { canRead, readDocument } from '../documents/read-document.js';
import type { HtmlText } from '../documents/read-html.js';
import { HTML_TIMEOUT_MS, readHtml } from '../documents/read-html.js';
import { declaredCharset } from '../documents/read-text.js';
import type { Download } from '../http/client.js';

const HTML = /^\s*(?:text\/html|application\/xhtml\+xml)\b/i;

/** A server's word on the type counts before the address, which often ends like a file that it only shows. */
export async function readPage({ url, mediaType, bytes }: Download): Promise<HtmlText> {
  if (!HTML.test(mediaType)) {
    const name = canRead('', mediaType) ? '' : new URL(url).pathname;
    return readDocument({ name, mediaType, bytes });
  }
  const transportLayerEncodingLabel = declaredCharset(mediaType);
  const encoding = htmlEncodingSniffer(bytes, { transportLayerEncodingLabel, defaultEncoding: 'UTF-8' });
  return readHtml(new TextDecoder(encoding).decode(bytes), HTML_TIMEOUT_MS, url);
}
