import type { Check } from './check.js';
import type { Person } from './people.js';

/** What a person fills in to connect a mailbox, at whichever door. An empty field is one that was not given. */
export type MailboxForm = {
  readonly address: string;
  /** Without one, it is worked out from the address or the server. */
  readonly provider?: string;
  readonly password?: string;
  /** The name to sign in with, where it is not the address. */
  readonly user?: string;
  readonly imap?: string;
  readonly smtp?: string;
  /** In PEM. The servers must then show this certificate, or one that it has signed. */
  readonly certificate?: string;
  readonly kind?: string;
  /** Of a shared mailbox: members' addresses. */
  readonly readers?: string;
};

export type Connecting =
  | { readonly kind: 'connected'; readonly sentence: string }
  /** The person signs in at their provider. `done` then gives the sentence, or throws a `Fault`. */
  | { readonly kind: 'code'; readonly url: string; readonly code: string; readonly done: Promise<string> };

/** The mail connector, as another door offers it. */
export interface MailSetup {
  /** Their names, by id. */
  readonly providers: Readonly<Record<string, string>>;
  /** Saves a mailbox only once it has been seen to work. */
  connect(person: Person, form: MailboxForm): Promise<Connecting>;
  checksFor(person: Person): Promise<Check[]>;
}
