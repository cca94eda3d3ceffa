import { buffer } from 'node:stream/consumers';
import { type AttachmentStream, type HeaderLines, type Headers, MailParser, type MessageText } from 'mailparser';
import { MAX_LEVELS, MAX_PARTS } from './limits.js';
import type { Skipped } from './mail.js';

export type Part = {
  readonly mediaType: string;
  readonly charset?: string;
  readonly name?: string;
  readonly level: number;
  readonly children: readonly Part[];
  /** Set for an inline plain or HTML part, which the parser has decoded. */
  readonly text?: string;
  /** Set for every other leaf. */
  readonly bytes?: Uint8Array;
  /** Whether it is there for the HTML to show. */
  readonly embedded: boolean;
};

export type Parsed = {
  readonly kind: 'parsed';
  readonly headers: Headers;
  readonly headerLines: HeaderLines;
  readonly root: Part;
  readonly count: number;
};

type Node = {
  readonly node: { readonly filename: string | false };
  readonly headers: Headers;
  readonly headerLines: HeaderLines;
  readonly contentType: string | false;
  readonly charset?: string;
  readonly isAttachment?: boolean;
  readonly textContent?: string;
  readonly children: readonly Node[];
};

/**
 * mailparser's own result joins all text parts into one, which loses who wrote what and which are alternatives. Its
 * tree has both but is not in its published types, so check this shape when the pinned version changes.
 */
class TreeParser extends MailParser {
  declare readonly tree: Node | false;
}

const skipped = (reason: string): Skipped => ({ kind: 'skipped', reason });
const TOO_MANY = skipped(`it has more than ${MAX_PARTS} parts, or headers over 1 MB`);
const TOO_DEEP = skipped(`its parts are nested more than ${MAX_LEVELS} levels deep`);

/** `used` is what the mails around an attached one have taken of the limits. Attached mails are left as bytes. */
export async function parseParts(bytes: Buffer, used: { parts: number; levels: number }): Promise<Parsed | Skipped> {
  if (used.parts >= MAX_PARTS) return TOO_MANY;
  const parser = new TreeParser({
    skipHtmlToText: true,
    skipTextToHtml: true,
    checksumAlgo: false,
    ignoreEmbedded: true,
    keepDeliveryStatus: true,
    maxChildNodes: MAX_PARTS - used.parts,
  });
  const files = new Map<Headers, { bytes: Buffer; related: boolean }>();
  const reading: Promise<void>[] = [];
  try {
    await new Promise((resolve, reject) => {
      parser.on('error', reject).on('end', resolve);
      parser.on('data', (data: AttachmentStream | MessageText) => {
        if (data.type !== 'attachment') return;
        const kept = buffer(data.content).then((content) => {
          files.set(data.headers, { bytes: content, related: data.related === true });
          data.release?.();
        });
        reading.push(kept.catch(reject));
      });
      parser.end(bytes);
    });
    await Promise.all(reading);
  } catch (error) {
    parser.destroy();
    return error instanceof Error && 'code' in error && error.code === 'EMAXLEN' ? TOO_MANY : skipped('it is damaged');
  }
  if (!parser.tree) return skipped('it is damaged');

  let count = 0;
  let deepest = 0;
  function partOf(node: Node, level: number): Part {
    count++;
    deepest = Math.max(deepest, level);
    const file = files.get(node.headers);
    const mediaType = node.contentType || 'text/plain';
    return {
      mediaType,
      charset: node.charset,
      name: node.node.filename || undefined,
      level,
      children: node.children.map((child) => partOf(child, level + 1)),
      text: node.isAttachment === false ? (node.textContent ?? '') : undefined,
      bytes: file?.bytes,
      embedded: file?.related === true && mediaType.startsWith('image/'),
    };
  }
  const root = partOf(parser.tree, used.levels + 1);
  const { headers, headerLines } = parser.tree;
  return deepest > MAX_LEVELS ? TOO_DEEP : { kind: 'parsed', headers, headerLines, root, count };
}
