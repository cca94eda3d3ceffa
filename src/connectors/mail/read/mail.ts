import type { Sign } from '../../../guard/signs.js';

/** `address` is in lower case. Either is empty where the mail gives none. */
export type Mailbox = { readonly name: string; readonly address: string };

export type Attachment = { readonly name: string; readonly mediaType: string; readonly size: number };

/** What the headers claim. Nothing here is authenticated. Message ids keep their angle brackets. */
export type Heading = {
  readonly messageId?: string;
  readonly inReplyTo?: string;
  readonly references: readonly string[];
  /** In milliseconds since 1970. */
  readonly date?: number;
  readonly from: Mailbox;
  readonly to: readonly Mailbox[];
  readonly cc: readonly Mailbox[];
  readonly replyTo: readonly Mailbox[];
  readonly subject: string;
  /** Sent by a program or through a list, and so never to be answered automatically. */
  readonly automated: boolean;
};

/** Its texts are free of invisible characters, but still hold any credentials. */
export type Mail = Heading & {
  /** All that a person would see, with attachments and invitations. */
  readonly text: string;
  /** The sender's new text, without quotes, forwards and attachments. */
  readonly ownWords: string;
  /** `text` without the quoted history of a reply: what this mail adds to its thread. */
  readonly fresh: string;
  /** Found before hidden text was taken out, so `text` alone would not show them all again. Keep them with it. */
  readonly signs: readonly Sign[];
  /** Those of attached mails too. */
  readonly attachments: readonly Attachment[];
  /** What was skipped. Written by code, and holding nothing from the mail. */
  readonly notes: readonly string[];
};

/** `reason` is written by code, holds nothing from the mail, and reads well after "It was skipped:". */
export type Skipped = { readonly kind: 'skipped'; readonly reason: string };
export type MailResult = { readonly kind: 'mail'; readonly mail: Mail } | Skipped;
