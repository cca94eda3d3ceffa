import { z } from 'zod';
import { readBlocks, readMrkdwn, readPassages } from './blocks.js';

const text = z.string().nullish();
const Id = z.string().regex(/^\w+$/);
export const Timestamp = z.string().regex(/^[0-8]?\d{1,9}\.\d+$/);

const RawFile = z.object({
  id: text,
  name: text,
  title: text,
  mimetype: text,
  size: z.number().nullish(),
  mode: text,
  file_access: text,
  url_private: text,
  url_private_download: text,
});

const RawAttachment = z.object({
  is_share: z.boolean().nullish(),
  is_msg_unfurl: z.boolean().nullish(),
  author_name: text,
  author_subname: text,
  service_name: text,
  pretext: text,
  title: text,
  text,
  fallback: text,
  fields: z.array(z.object({ title: text, value: text })).nullish(),
  blocks: z.unknown().optional(),
  message_blocks: z.array(z.object({ message: z.object({ blocks: z.unknown().optional() }).nullish() })).nullish(),
  files: z.array(RawFile).nullish(),
});

export const RawMessage = z.object({
  ts: Timestamp,
  thread_ts: Timestamp.nullish(),
  subtype: text,
  user: Id.nullish(),
  user_team: text,
  parent_user_id: text,
  bot_id: text,
  username: text,
  bot_profile: z.object({ name: text }).nullish(),
  reply_count: z.number().nullish(),
  text,
  blocks: z.unknown().optional(),
  attachments: z.array(RawAttachment).nullish(),
  files: z.array(RawFile).nullish(),
});

const File = z.object({
  id: z.string().optional(),
  name: z.string(),
  mediaType: z.string(),
  size: z.number(),
  url: z.string().optional(),
  /** Slack left the details out, and `files.info` has them. */
  incomplete: z.boolean(),
  /** Whose forwarded message it came with. */
  author: z.string().optional(),
});

/** A Slack message as Sayso saves it: text, cut by whose words each part is. */
export const Said = z.object({
  ts: z.string(),
  thread: z.string().optional(),
  user: z.string().optional(),
  /** Set when an app wrote it, even in a person's name. */
  app: z.string().optional(),
  replies: z.number(),
  parts: z.array(
    z.object({
      kind: z.enum(['typed', 'quote', 'code', 'forward', 'attachment']),
      text: z.string(),
      author: z.string().optional(),
    }),
  ),
  files: z.array(File),
});

export type Said = z.infer<typeof Said>;
export type SlackFile = z.infer<typeof File>;

const SPOKEN = new Set([undefined, 'file_share', 'thread_broadcast', 'me_message']);

/** Edits, link previews, joins and the like arrive as messages too. */
export function isFromPerson(raw: z.infer<typeof RawMessage>): boolean {
  return SPOKEN.has(raw.subtype ?? undefined) && !raw.bot_id && Boolean(raw.user);
}

export function hasWords(raw: z.infer<typeof RawMessage>): boolean {
  return SPOKEN.has(raw.subtype ?? undefined) || raw.subtype === 'bot_message';
}

export function readMessage(raw: z.infer<typeof RawMessage>): Said {
  const fromPerson = isFromPerson(raw);
  const body = fromPerson
    ? readPassages(raw.text ?? '', raw.blocks)
    : [{ kind: 'attachment' as const, text: readBlocks(raw.blocks) || readMrkdwn(raw.text ?? '') }];
  const attachments = (raw.attachments ?? []).map((attachment) => ({
    kind: attachment.is_share || attachment.is_msg_unfurl ? ('forward' as const) : ('attachment' as const),
    text: attachmentText(attachment),
    author: attachment.author_name || attachment.author_subname || attachment.service_name || 'unknown',
    files: attachment.files ?? [],
  }));
  return {
    ts: raw.ts,
    thread: raw.thread_ts ?? undefined,
    user: raw.user ?? undefined,
    app: fromPerson ? undefined : raw.bot_profile?.name || raw.username || 'an app',
    replies: raw.reply_count ?? 0,
    parts: [...body, ...attachments.map(({ kind, text, author }) => ({ kind, text, author }))].filter(
      (part) => part.text !== '',
    ),
    files: [
      ...(raw.files ?? []).map(readFile),
      ...attachments.flatMap(({ files, author }) => files.map((file) => ({ ...readFile(file), author }))),
    ],
  };
}

function attachmentText(attachment: z.infer<typeof RawAttachment>): string {
  const { pretext, title, text, fields, blocks, message_blocks, fallback } = attachment;
  const forwarded = (message_blocks ?? [])
    .map(({ message }) => readBlocks(message?.blocks))
    .join('\n')
    .trim();
  const lines = [
    readMrkdwn([pretext, title].filter(Boolean).join('\n')),
    forwarded || readMrkdwn(text ?? ''),
    ...(fields ?? []).map((field) => readMrkdwn(`${field.title ?? ''}: ${field.value ?? ''}`)),
    readBlocks(blocks),
  ];
  return lines.filter(Boolean).join('\n') || readMrkdwn(fallback ?? '');
}

export const FileInfo = z.object({ file: RawFile.transform(readFile) });

function readFile(raw: z.infer<typeof RawFile>): SlackFile {
  return {
    id: raw.id ?? undefined,
    name: raw.name || raw.title || 'a file',
    mediaType: raw.mimetype ?? '',
    size: raw.size ?? 0,
    url: raw.mode === 'external' ? undefined : (raw.url_private_download ?? raw.url_private ?? undefined),
    incomplete: raw.file_access === 'check_file_info',
  };
}

export function typedIn(said: Said): string {
  return said.parts
    .filter(({ kind }) => kind === 'typed')
    .map((part) => part.text)
    .join('\n');
}

export const CHANNEL_MENTION = /<#(\w+)(?:\|([^<>]*))?>/g;
export const USER_MENTION = /<@(\w+)(?:\|[^<>]*)?>/g;

/** Whom the sender mentioned. A mention inside a forward is somebody else's. */
export function mentionsIn(said: Said): string[] {
  const own = said.parts.filter(({ author }) => author === undefined);
  return own.flatMap((part) => Array.from(part.text.matchAll(USER_MENTION), (match) => match[1] ?? ''));
}
