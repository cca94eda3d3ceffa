import type { ImapFlow } from 'imapflow';
import type { Mailbox } from '../boxes/mailbox.js';
import type { Mail } from '../read/mail.js';
import type { Folder } from './folders.js';

/** A watcher's connection to its mailbox. */
export type Session = { readonly box: Mailbox; readonly client: ImapFlow; readonly stopped: AbortSignal };

export type InFolder = Session & { readonly folder: Folder; readonly firstNew: number };

export type Fetched = {
  readonly uid: number;
  readonly at: number;
  /** It came after the mailbox was connected, and lately. Only such mail is answered, or shown to the model unasked. */
  readonly isNew: boolean;
  /** It came after the mailbox was connected, but not lately. */
  readonly isLate: boolean;
  readonly isAnswered: boolean;
  readonly mail: Mail;
};
