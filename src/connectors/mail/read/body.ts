import libmime from 'libmime';
import { decode } from 'libmime/lib/charset.js';
import { stripInvisible } from '../../../guard/invisible.js';
import { extracted } from '../../documents/document-text.js';
import { MAX_CHARACTERS } from '../../documents/limits.js';
import { type HtmlText, readHtml } from '../../documents/read-html.js';
import type { Part } from './parts.js';

export type Body = {
  readonly text: string;
  /** Hidden markup, and the alternatives that a mail program would not show. */
  readonly hidden: string;
  readonly notes: readonly string[];
  readonly attachments: readonly Part[];
};

const NOTHING: Body = { text: '', hidden: '', notes: [], attachments: [] };
/** More than the longest text that is kept, in any charset. */
const MAX_PLAIN_BYTES = 5 * MAX_CHARACTERS;
const BLANK = extracted('');
const SIGNATURE = /^application\/(?:pgp-signature|(?:x-)?pkcs7-signature)$/;

/** What a mail program would show as the message, and the parts that it would list beside it. */
export function bodyOf(part: Part, timeLeft: () => number, isRoot = true): Body {
  const { mediaType, children } = part;
  if (mediaType === 'multipart/encrypted') return { ...NOTHING, notes: ['The body was skipped: it is encrypted.'] };
  if (mediaType.startsWith('multipart/')) {
    if (children.length === 0) return { ...NOTHING, notes: ['The body was skipped: its parts cannot be found.'] };
    const bodies = children.map((child) => bodyOf(child, timeLeft, false));
    return mediaType === 'multipart/alternative' ? choose(bodies, children) : join(bodies);
  }
  if (SIGNATURE.test(mediaType)) return NOTHING;
  const html = mediaType === 'text/html';
  // Apple Mail marks an attached text file as inline, but it is not what the sender wrote.
  const isBody = (html || mediaType === 'text/plain') && part.inline && (isRoot || part.name === undefined);
  if (!isBody) return { ...NOTHING, attachments: [part] };

  const read: HtmlText = html ? readHtml(decode(part.bytes, part.charset), timeLeft()) : extracted(plainText(part));
  const hidden = read.hidden ?? '';
  const form = html ? 'The HTML body' : 'The body';
  if (read.kind === 'skipped') {
    const blank = BLANK.kind === 'skipped' && read.reason === BLANK.reason;
    return { ...NOTHING, hidden, notes: blank ? [] : [`${form} was skipped: ${read.reason}.`] };
  }
  const notes = read.note === undefined ? [] : [`${form} is incomplete: ${read.note}.`];
  if (read.text.includes('\uFFFD'))
    notes.push('Some characters are lost: the body is not in the charset that it declares.');
  return { ...NOTHING, text: read.text, hidden, notes };
}

function plainText({ bytes, charset, flowed }: Part): string {
  const text = decode(bytes.subarray(0, MAX_PLAIN_BYTES), charset);
  return flowed ? libmime.decodeFlowed(text, flowed.deleteSpace) : text;
}

function join(bodies: readonly Body[]): Body {
  return {
    text: bodies.flatMap(({ text }) => (text === '' ? [] : [text])).join('\n\n'),
    hidden: bodies.map(({ hidden }) => hidden).join('\n'),
    notes: bodies.flatMap(({ notes }) => notes),
    attachments: bodies.flatMap(({ attachments }) => attachments),
  };
}

/**
 * HTML wins, because it is what the person saw: the plain part is often a stub, and may say something else altogether.
 * The plain part serves where the HTML shows nothing, or was cut short and shows less.
 */
function choose(bodies: readonly Body[], parts: readonly Part[]): Body {
  const readable = bodies.filter(({ text }) => stripInvisible(text).trim() !== '');
  const rich = readable.findLast((body) => parts[bodies.indexOf(body)]?.mediaType !== 'text/plain');
  const [longest] = readable.toSorted((a, b) => b.text.length - a.text.length);
  const chosen = rich && rich.notes.length === 0 ? rich : longest;
  const all = join(bodies);
  const others = bodies.filter((body) => body !== chosen).map(({ text }) => text);
  return {
    text: chosen?.text ?? '',
    hidden: [all.hidden, ...others].join('\n'),
    notes: all.notes,
    // An alternative that is only another form of the same text, such as AMP, is no attachment.
    attachments: all.attachments.filter(
      (part) => !(chosen && parts.includes(part) && /^text\/(?!calendar)/.test(part.mediaType) && !part.name),
    ),
  };
}
