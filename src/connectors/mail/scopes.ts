import type { Scope } from '../../guard/label.js';

// Only a mailbox's readers read its mail inside Sayso. What follows the mailbox's id names who may be sent it as well.

export function boxScope(mailboxId: string): Scope {
  return `mail:${mailboxId}`;
}

/** One mail: also its From, To and Cc. */
export function mailScope({ mailbox, id }: { readonly mailbox: string; readonly id: string }): Scope {
  return `mail:${mailbox}:${id}`;
}

/** What a mailbox knows of an address: also that address. */
export function contactScope(mailboxId: string, address: string): Scope {
  return `mail:${mailboxId}:${address}`;
}

/** What a member has written to Sayso through a mailbox. They read it too. */
export function talkScope(mailboxId: string, personId: string): Scope {
  return `mail:${mailboxId}:${personId}`;
}

export type MailScope = {
  readonly mailbox: string;
  readonly mail?: string;
  readonly address?: string;
  readonly personId?: string;
};

export function parseScope(scope: Scope): MailScope | undefined {
  const [system, mailbox, more] = scope.split(':');
  if (system !== 'mail' || !mailbox) return undefined;
  if (more?.includes('@')) return { mailbox, address: more };
  return more?.startsWith('p_') ? { mailbox, personId: more } : { mailbox, mail: more };
}
