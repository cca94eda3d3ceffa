import { once } from 'node:events';
import { type AttachmentStream, type HeaderLines, type Headers, MailParser, type MessageText } from 'mailparser';
import { MAX_LEVELS, MAX_PARTS } from './limits.js';
import type { Skipped } from './mail.js';

export type Part = {
  readonly mediaType: string;
  readonly charset?: string;
  readonly name?: string;
  readonly level: number;
  readonly children: readonly Part[];
  /** Without their transfer encoding. Empty for a part that only holds others. */
  readonly bytes: Buffer;
  /** Whether the sender lets it be shown in place. */
  readonly inline: boolean;
  readonly flowed?: { readonly deleteSpace: boolean };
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
  readonly node: {
    readonly filename: string | false;
    readonly disposition: string | false;
    readonly flowed: boolean;
    readonly delSp: boolean;
  };
  readonly headers: Headers;
  readonly headerLines: HeaderLines;
  readonly contentType: string | false;
  readonly charset?: string;
  readonly children: readonly Node[];
};

/**
 * mailparser's own result joins all text parts into one, which loses who wrote what and which are alternatives, and it
 * needs forty times their size for texts of short lines. With no text types, it hands over every leaf as bytes, and its
 * tree says where each stood. These members are not in its published types: check them when the pinned version changes.
 */
class TreeParser extends MailParser {
  declare readonly tree: Node | false;
  readonly textTypes: readonly string[] = [];

  /** Only their presence is used, and parsing them is the largest avoidable cost of a list's mail. */
  parseListHeader(): false {
    return false;
  }
}

const skipped = (reason: string): Skipped => ({ kind: 'skipped', reason });
const TOO_MANY = skipped(`it has more than ${MAX_PARTS} parts, or headers over 1 MB`);
const TOO_DEEP = skipped(`its parts are nested more than ${MAX_LEVELS} levels deep`);

/** `used` is what the mails around an attached one have taken of the limits. Attached mails are left as bytes. */
export async function parseParts(bytes: Buffer, used: { parts: number; levels: number }): Promise<Parsed | Skipped> {
  if (used.parts >= MAX_PARTS) return TOO_MANY;
  const parser = new TreeParser({
    checksumAlgo: false,
    ignoreEmbedded: true,
    maxChildNodes: MAX_PARTS - used.parts,
  });
  const files = new Map<Headers, { chunks: Buffer[]; related: boolean }>();
  const reading: Promise<unknown>[] = [];
  try {
    await new Promise((resolve, reject) => {
      parser.on('error', reject).on('end', resolve);
      parser.on('data', (data: AttachmentStream | MessageText) => {
        if (data.type !== 'attachment') return;
        const chunks: Buffer[] = [];
        files.set(data.headers, { chunks, related: data.related === true });
        data.content.on('data', (chunk: Buffer) => chunks.push(chunk));
        reading.push(once(data.content, 'end').then(data.release, reject));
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
  function partOf(node: Node, level: number, parent?: Node): Part {
    count++;
    deepest = Math.max(deepest, level);
    const file = files.get(node.headers);
    const { filename, disposition, flowed, delSp } = node.node;
    const digested = parent?.contentType === 'multipart/digest' && !node.headers.has('content-type');
    const mediaType = digested ? 'message/rfc822' : node.contentType || 'text/plain';
    return {
      mediaType,
      charset: node.charset,
      name: filename || undefined,
      level,
      children: node.children.map((child) => partOf(child, level + 1, node)),
      bytes: Buffer.concat(file?.chunks ?? []),
      inline: !disposition || disposition === 'inline',
      flowed: flowed ? { deleteSpace: delSp } : undefined,
      embedded: file?.related === true && mediaType.startsWith('image/'),
    };
  }
  const root = partOf(parser.tree, used.levels + 1);
  const { headers, headerLines } = parser.tree;
  return deepest > MAX_LEVELS ? TOO_DEEP : { kind: 'parsed', headers, headerLines, root, count };
}
