import { hash } from 'node:crypto';
import { stripInvisible } from '../../../guard/invisible.js';
import type { Sign } from '../../../guard/signs.js';
import { signsOf } from '../../documents/hidden-signs.js';
import { HTML_TIMEOUT_MS } from '../../documents/read-html.js';
import { isCalendar, readAttachment } from './attachment.js';
import { bodyOf } from './body.js';
import { headerLines } from './header-lines.js';
import { hasMailHeaders, headerWords, headingOf, oneLine } from './heading.js';
import { MAIL_TIMEOUT_MS, MAX_MAIL_BYTES, MAX_MAIL_CHARACTERS, TOO_LARGE } from './limits.js';
import type { Attachment, Heading, MailResult, Skipped, WholeFile } from './mail.js';
import { type Part, parseParts } from './parts.js';
import { NO_MAIL, sourceOf } from './source.js';
import { splitVoices } from './voices.js';

/** Shared by a mail and the mails attached to it, so that nesting gets round no limit. */
type Reading = {
  readonly timeLeft: () => number;
  readonly attachments: Attachment[];
  readonly files: WholeFile[];
  readonly notes: Set<string>;
  /** As it arrived, for the signs. */
  readonly shown: string[];
  readonly hidden: string[];
  /** Google sends an invitation twice, in the body and as a file. */
  readonly calendars: Set<string>;
  parts: number;
  /** Of attached mails, each of which is a copy of a piece of the mail around it. */
  copiedBytes: number;
  characters: number;
};

/** `rest` is what follows the body: attachments, and what was skipped. */
type Message = { readonly kind: 'message'; readonly heading: Heading; readonly body: string; readonly rest: string[] };
type Enclosed = { readonly kind: 'text'; readonly text: string; readonly note?: string } | Skipped;

const LONGEST_NAME = 200;

/** Never throws for a bad mail. `timeoutMs` is for all its attachments together. */
export async function readMail(
  bytes: Uint8Array,
  { timeoutMs = MAIL_TIMEOUT_MS, withFiles = false } = {},
): Promise<MailResult> {
  if (bytes.length > MAX_MAIL_BYTES) return { kind: 'skipped', reason: TOO_LARGE };
  const deadline = performance.now() + timeoutMs;
  const reading: Reading = {
    timeLeft: () => deadline - performance.now(),
    attachments: [],
    files: [],
    notes: new Set(),
    shown: [],
    hidden: [],
    calendars: new Set(),
    parts: 0,
    copiedBytes: 0,
    characters: 0,
  };
  const message = await readMessage(bytes, 0, reading);
  if (message.kind === 'skipped') return message;

  const { heading, body, rest } = message;
  const { ownWords, fresh } = splitVoices(body, heading);
  const bounded = (texts: readonly string[]): string => texts.join('\n').slice(0, 2 * MAX_MAIL_CHARACTERS);
  let signs: Sign[] | undefined;
  return {
    kind: 'mail',
    mail: {
      ...heading,
      text: paragraphs([body, ...rest]),
      body,
      ownWords,
      fresh: paragraphs([fresh, ...rest]),
      // Looking for them is a quarter of the reading, and an import does not ask.
      get signs() {
        signs ??= signsOf(reading.shown.join('\n'), bounded(reading.hidden));
        return signs;
      },
      attachments: reading.attachments,
      get digest() {
        return hash('sha256', reading.files.map(({ bytes }) => hash('sha256', bytes)).join());
      },
      files: withFiles ? reading.files : [],
      notes: [...reading.notes],
    },
  };
}

async function readMessage(bytes: Uint8Array, levels: number, reading: Reading): Promise<Message | Skipped> {
  const source = sourceOf(bytes);
  if (source.kind === 'skipped') return source;
  const parsed = await parseParts(source.bytes, { parts: reading.parts, levels });
  if (parsed.kind === 'skipped') return parsed;
  if (!hasMailHeaders(parsed)) return NO_MAIL;
  reading.parts += parsed.count;

  const markupDeadline = performance.now() + Math.min(reading.timeLeft(), HTML_TIMEOUT_MS);
  const { text, hidden, notes, attachments } = bodyOf(parsed.root, () => markupDeadline - performance.now());
  const body = text.slice(0, MAX_MAIL_CHARACTERS);
  const gaps = new Set(body.length < text.length ? [...notes, 'The body is incomplete: it is too long.'] : notes);
  for (const note of gaps) reading.notes.add(note);
  reading.characters += body.length;
  reading.shown.push(headerWords(parsed), body);
  reading.hidden.push(hidden);

  const rest = [...gaps].map((note) => `[${note}]`);
  for (const part of attachments) {
    const index = reading.attachments.length;
    const text = await describe(part, reading);
    reading.files[index] = { bytes: part.bytes, text, isNested: levels > 0 };
    rest.push(text);
  }
  return { kind: 'message', heading: headingOf(parsed), body: tidy(body), rest };
}

/** An attachment under a line that names it, or that line alone with the reason why it was not read. */
async function describe(part: Part, reading: Reading): Promise<string> {
  const name = oneLine(part.name ?? '').slice(0, LONGEST_NAME);
  const mediaType = oneLine(part.mediaType).slice(0, LONGEST_NAME);
  const number = reading.attachments.push({ name, mediaType, size: part.bytes.length });
  reading.shown.push((part.name ?? '').slice(0, LONGEST_NAME));
  if (part.embedded) {
    reading.notes.add('Pictures in the body were not read.');
    return '';
  }

  const result = await readEnclosed(part, reading);
  const kind = isMail(part) ? 'Attached mail' : isCalendar(part) ? 'Calendar' : 'Attachment';
  const title = name === '' && kind !== 'Attachment' ? kind : `${kind}: ${name || mediaType}`;
  if (result.kind === 'skipped') {
    reading.notes.add(`Attachment ${number} was skipped: ${result.reason}.`);
    return `[${title}, skipped: ${result.reason}]`;
  }
  if (isCalendar(part)) {
    if (reading.calendars.has(result.text)) return '';
    reading.calendars.add(result.text);
  }
  if (result.note === undefined) return `[${title}]\n${result.text}`;
  reading.notes.add(`Attachment ${number} is incomplete: ${result.note}.`);
  return `[${title}, incomplete: ${result.note}]\n${result.text}`;
}

async function readEnclosed(part: Part, reading: Reading): Promise<Enclosed> {
  if (reading.timeLeft() <= 0) return { kind: 'skipped', reason: 'the mail took too long to read' };
  if (reading.characters >= MAX_MAIL_CHARACTERS) return { kind: 'skipped', reason: 'the mail holds too much text' };
  if (isMail(part)) {
    reading.copiedBytes += part.bytes.length;
    if (reading.copiedBytes > 2 * MAX_MAIL_BYTES) return { kind: 'skipped', reason: 'it is too large for its depth' };
    const message = await readMessage(part.bytes, part.level, reading);
    if (message.kind === 'skipped') return message;
    return { kind: 'text', text: paragraphs([headerLines(message.heading), message.body, ...message.rest]) };
  }
  const result = await readAttachment(part, reading.timeLeft());
  reading.hidden.push(result.hidden ?? '');
  if (result.kind === 'skipped') return result;
  reading.shown.push(result.text);
  reading.characters += result.text.length;
  return { kind: 'text', text: tidy(result.text), note: result.note };
}

function isMail({ mediaType, name }: Part): boolean {
  return mediaType === 'message/rfc822' || mediaType === 'message/global' || /\.eml$/i.test(name ?? '');
}

function tidy(text: string): string {
  return stripInvisible(text)
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

function paragraphs(texts: readonly string[]): string {
  return texts.filter((text) => text !== '').join('\n\n');
}
