import type { Sign } from '../../../guard/signs.js';

/** `address` is in lower case. Either is empty where the mail gives none. */
export type Party = { readonly name: string; readonly address: string };

export type Attachment = { readonly name: string; readonly mediaType: string; readonly size: number };

export type WholeFile = {
  readonly bytes: Uint8Array;
  /** What could be read of it. */
  readonly text: string;
  /** It belongs to an attached mail. */
  readonly isNested: boolean;
};

/** What the headers claim. Nothing here is authenticated. Message ids keep their angle brackets. */
export type Heading = {
  readonly messageId?: string;
  readonly inReplyTo?: string;
  readonly references: readonly string[];
  /** In milliseconds since 1970. */
  readonly date?: number;
  readonly from: Party;
  readonly to: readonly Party[];
  readonly cc: readonly Party[];
  readonly replyTo: readonly Party[];
  readonly subject: string;
  /** Sent by a program or through a list, and so never to be answered automatically. */
  readonly automated: boolean;
  /** Its Authentication-Results headers, the topmost first. Anybody can write one. */
  readonly stamps: readonly string[];
  /** It has several senders, or a signature that covers only the start of its body. No stamp can vouch for it. */
  readonly isDoubtful: boolean;
  /** A server has noted to whom it delivered it. */
  readonly isDelivered: boolean;
  /** A person wrote it, and a list passed it on. */
  readonly isViaList: boolean;
};

/** Its texts are free of invisible characters, but still hold any credentials. */
export type Mail = Heading & {
  /** All that a person would see, with attachments and invitations. */
  readonly text: string;
  /** `text` without attachments. */
  readonly body: string;
  /** The sender's new text, without quotes, forwards and attachments. */
  readonly ownWords: string;
  /** `text` without the quoted history of a reply: what this mail adds to its thread. */
  readonly fresh: string;
  /** Found before hidden text was taken out, so `text` alone would not show them all again. Keep them with it. */
  readonly signs: readonly Sign[];
  /** Those of attached mails too. */
  readonly attachments: readonly Attachment[];
  /** Of the bytes of all attachments. */
  readonly digest: string;
  /** The same attachments whole, if they were asked for. */
  readonly files: readonly WholeFile[];
  /** What was skipped. Written by code, and holding nothing from the mail. */
  readonly notes: readonly string[];
};

/** `reason` is written by code, holds nothing from the mail, and reads well after "It was skipped:". */
export type Skipped = { readonly kind: 'skipped'; readonly reason: string };
export type MailResult = { readonly kind: 'mail'; readonly mail: Mail } | Skipped;
