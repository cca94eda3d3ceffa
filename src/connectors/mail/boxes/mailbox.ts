import type { Selectable } from 'kysely';
import { z } from 'zod';
import { Fault } from '../../../guard/fault.js';
import type { MailboxesTable } from '../../../store/mail-schema.js';
import type { Servers } from './servers.js';

export const Preferences = z.object({
  /** Stands beside the address in From. */
  name: z.string().max(100).default(''),
  signature: z.string().max(2_000).default(''),
  /** For triage, in the owner's own words. */
  rules: z.string().max(4_000).default(''),
  drafts: z.boolean().default(true),
  /** What triage may spend in a day. */
  tokens: z.number().int().min(0).max(1e9).default(200_000),
  /** How far back the first sync reads. */
  days: z.number().int().min(1).max(36_500).default(365),
  /** Whether a folder is read, where the owner has said so. */
  folders: z.array(z.tuple([z.string(), z.boolean()])).default([]),
  /** Where Sayso itself is written to. Empty for nowhere. */
  assistant: z.string().max(254).default(''),
  stampedBy: z.string().max(254).default(''),
});
export type Preferences = z.infer<typeof Preferences>;

export type Mailbox = {
  readonly id: string;
  readonly ownerId: string;
  readonly address: string;
  /** An `assistant` mailbox is Sayso's own: nothing in it is kept, and no tool reaches it. */
  readonly kind: MailboxesTable['kind'];
  readonly servers: Servers;
  readonly preferences: Preferences;
  readonly revision: number;
  readonly readProblem?: string;
  readonly sendProblem?: string;
  readonly lookedAt?: number;
  readonly createdAt: number;
};

export function mailboxOf(row: Selectable<MailboxesTable>): Mailbox {
  return {
    id: row.id,
    ownerId: row.person_id,
    address: row.address,
    kind: row.kind,
    servers: JSON.parse(row.servers),
    preferences: Preferences.parse(JSON.parse(row.preferences)),
    revision: row.revision,
    readProblem: row.read_problem ?? undefined,
    sendProblem: row.send_problem ?? undefined,
    lookedAt: row.looked_at ?? undefined,
    createdAt: row.created_at,
  };
}

/** What trying again soon will not cure, such as a wrong password. Its owner has to act. */
export class NeedsOwner extends Fault {}
