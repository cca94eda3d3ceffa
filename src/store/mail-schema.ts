import type { Bit, Json, Time } from './columns.js';

export type MailboxesTable = {
  id: string;
  /** Who connected it, looks after it, and is told of its troubles. */
  person_id: string;
  address: string;
  kind: 'personal' | 'shared' | 'assistant';
  servers: Json;
  /** Sealed by the vault. Null when the password stands in the settings. */
  secret: string | null;
  preferences: Json;
  /** Rises with each change after which its connections must be made anew. */
  revision: number;
  read_problem: string | null;
  send_problem: string | null;
  /** Its owner knows of that problem. */
  read_told: Bit;
  send_told: Bit;
  looked_at: Time | null;
  created_at: Time;
};

type MailboxReadersTable = { mailbox: string; person_id: string };

export type MailFoldersTable = {
  mailbox: string;
  path: string;
  /** A `label` is a folder of Gmail's, whose mail is read through All Mail. */
  role: 'inbox' | 'sent' | 'archive' | 'drafts' | 'trash' | 'junk' | 'label' | 'other';
  cursor: Json | null;
  /** How many of its mails are still to be read. Null before the first look. */
  remaining: number | null;
  /** The server would not open it at the last look. */
  closed: Bit;
};

/** A UID that has been dealt with. These rows are the sync's memory: what has none is still to be read. */
export type MailPlacesTable = {
  mailbox: string;
  folder: string;
  uid: number;
  /** Null for what could not be read, and for talk with Sayso. */
  mail: string | null;
  /** How often it has failed, and when it is tried again, if ever. */
  tries: number;
  due_at: Time | null;
  problem: string | null;
};

/** One mail, however many folders hold it. Its text is a quote. */
export type MailsTable = {
  id: string;
  mailbox: string;
  ref: string;
  thread: string;
  /** When the server got it. */
  at: Time;
  /** How many mails of its thread it refers to. Servers count in seconds, and within one this gives the order. */
  depth: number;
  sender: string;
  /** These three are in lower case, to search in. */
  from_line: string;
  to_line: string;
  subject_line: string;
  subject: string;
  details: Json;
  sent: Bit;
  automated: Bit;
  triage: 'reply' | 'information' | 'bulk' | 'waiting' | null;
  reason: string | null;
  /** Somebody has ticked it off. */
  done: Bit;
  /** Where Sayso put its draft of a reply. */
  draft: Json | null;
};

/** Somebody whom a mailbox has written to. */
type CorrespondentsTable = { mailbox: string; address: string; domain: string; name: string };

export type MailSchema = {
  mailboxes: MailboxesTable;
  mailbox_readers: MailboxReadersTable;
  mail_folders: MailFoldersTable;
  mail_places: MailPlacesTable;
  mails: MailsTable;
  correspondents: CorrespondentsTable;
};
