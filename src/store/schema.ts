import type { Generated, Kysely } from 'kysely';
import type { Bit, Json, Time } from './columns.js';
import type { JobSchema } from './job-schema.js';
import type { MailSchema } from './mail-schema.js';

export type PeopleTable = {
  id: string;
  name: string;
  address: string | null;
  /** As their own system has it. */
  role: 'admin' | 'member' | 'guest';
  /** An admin by Sayso's own word. */
  appointed: Bit;
  active: Bit;
  /** An admin has let this guest in. */
  let_in: Bit;
  signed_in_at: Time | null;
  created_at: Time;
};

type IdentitiesTable = { account: string; person_id: string };

/** A one-time link, the session that it became, or a program's token. Only a hash of its secret is kept. */
export type SignInsTable = {
  id: string;
  hash: string;
  kind: 'link' | 'session' | 'token';
  person_id: string;
  method: 'terminal' | 'slack' | 'invitation' | 'oidc';
  /** A session's browser, or what a token is for. */
  name: string | null;
  /** A token's scopes. */
  reach: Json | null;
  used_at: Time | null;
  /** A line for the next page that this session loads. */
  flash: Json | null;
  created_at: Time;
  expires_at: Time;
};

type ChatTable = {
  seq: Generated<number>;
  id: string;
  person_id: string;
  thread: string;
  line: Json;
  created_at: Time;
};

/** An answer to a request that was made under a token. */
type RepliesTable = { seq: Generated<number>; id: string; run_id: string; message: Json; created_at: Time };

export type McpServersTable = {
  name: string;
  /** Of its command or address. Another server under the same name starts afresh. */
  digest: string;
  is_own: Bit;
  /** What OAuth has given, sealed. */
  secret: string | null;
  listed_at: Time | null;
};

type McpToolsTable = {
  /** As the model, grants and the audit know it. */
  name: string;
  server: string;
  definition: Json;
  digest: string;
  classification: Json | null;
  /** It had a classification, and lost it when its definition changed. */
  has_changed: Bit;
};

type SettingsTable = { name: string; value: string };

export type QueueTable = {
  seq: Generated<number>;
  worker: string;
  lane: string;
  kind: string;
  subject: string;
  share: string;
  attempts: number;
  /** The id of the process that works on it, where there can be several. */
  taken_by: number | null;
  due_at: Time;
  created_at: Time;
};

export type RunsTable = {
  seq: Generated<number>;
  id: string;
  /** The door's own name for the event. It is unique, so an event that arrives twice is one run. */
  key: string;
  thread: string;
  event: Json;
  state: 'waiting' | 'answered' | 'failed' | 'ignored';
  attempts: number;
  conversation: string | null;
  person_id: string | null;
  seat: Json | null;
  entries: Json | null;
  /** The URLs of the pages that it fetched, if any. */
  fetched: Json | null;
  /** A private answer that its asker has not shared. */
  unshared: Json | null;
  removed: Bit;
  tokens: number;
  created_at: Time;
};

export type CallsTable = {
  seq: Generated<number>;
  id: string;
  run_id: string;
  person_id: string;
  tool: string;
  call: Json;
  /** What the card says. Null for a call that was never held. */
  hold: Json | null;
  state: 'held' | 'approved' | 'running' | 'done' | 'failed' | 'unknown' | 'denied' | 'lapsed';
  outcome: string | null;
  expires_at: Time;
};

type GrantsTable = {
  id: string;
  person_id: string;
  tool: string;
  pins: Json;
  job: Json | null;
  daily: number;
  used_on: number;
  used: number;
  expires_at: Time;
  /** Its holder has been told that it ends soon. */
  reminded: Bit;
};

type FlagsTable = {
  id: string;
  conversation: string;
  run_id: string;
  person_id: string;
  digest: string;
  about: Json;
  trusted: Bit;
  created_at: Time;
};

/** `person_id` may be a mailbox's id, for what its triage has spent. */
type UsageTable = { person_id: string; day: number; tokens: number };

export type OutboxTable = {
  id: string;
  thread: string;
  address: Json;
  message: Json | null;
  /** The entry whose delivered message this one redraws. */
  replaces: string | null;
  state: 'waiting' | 'sending' | 'delivered' | 'failed';
  /** When the last send began that may have arrived. */
  tried_at: Time | null;
  delivered_to: Json | null;
  problem: string | null;
  created_at: Time;
};

type AuditTable = {
  seq: Generated<number>;
  at: Time;
  person_id: string;
  run_id: string | null;
  /** A tool's name, or what else was decided: `answer`, `flag`, `grant`. */
  subject: string;
  verdict: string;
  rule: number | null;
  reason: string;
  detail: Json | null;
  scopes: string;
};

/** What search needs of a text. */
export type Indexed = {
  /** With a space around each. */
  terms: string;
  traits: number;
  /** Its meaning, a signed byte for each dimension. */
  vector: Uint8Array | null;
  /** The batch that made the vector, or 0. */
  embedded: number;
};

export type MemoriesTable = Indexed & {
  seq: Generated<number>;
  id: string;
  kind: 'fact' | 'claim';
  standing: 'trusted' | 'unverified' | 'held';
  text: string;
  subject: string | null;
  digest: string;
  /** Its scopes, sorted, with a space between them. */
  scopes: string;
  /** Set on a standing order: the person whose runs it applies to, or `team`. */
  order_for: string | null;
  author: string;
  person_id: string;
  system: string;
  ref: string | null;
  url: string | null;
  passage: string | null;
  /** How often an unverified memory has been recalled. */
  uses: number;
  created_at: Time;
  expires_at: Time | null;
  forgotten_at: Time | null;
  /** The fact that took its place. It is kept, forgotten, for as long as that one. */
  replaced_by: string | null;
};

/** A channel, a mailbox or an imported file. The same people may recall all of its quotes. */
export type SourcesTable = {
  seq: Generated<number>;
  key: string;
  kind: 'sync' | 'import' | 'mailbox';
  system: string;
  name: string;
  scopes: string;
  excluded: Bit;
  /** How many records it holds. */
  count: number;
  /** What has been forgotten wholesale, so that no sync brings it back. */
  forgotten: Json;
  /** Where its sync or import stands. */
  cursor: Json | null;
  /** When the last complete pass began. */
  synced_at: Time | null;
  problem: string | null;
};

/** One part of a record. A forgotten or deleted record leaves its row, emptied, so that no sync brings it back. */
export type QuotesTable = Indexed & {
  seq: Generated<number>;
  source: number;
  ref: string;
  /** Tells apart records with one `ref`: a message that is synced and imported too, or mails that share an id. */
  copy: string;
  part: number;
  /** Empty outside a thread. */
  thread: string;
  /** In microseconds, since a channel's messages must keep their order. */
  at: number;
  version: number;
  digest: string;
  author: string;
  account: string;
  text: string;
  url: string | null;
  /** Set where its label is wider than its source's: a mail may also be repeated to those who are on it. */
  scope: string | null;
  forgotten_at: Time | null;
};

type MemoryHistoryTable = {
  seq: Generated<number>;
  memory_id: string;
  at: Time;
  person_id: string;
  change: string;
  /** What a promotion changed, for Undo. */
  undo: Json | null;
};

export type Schema = MailSchema &
  JobSchema & {
    people: PeopleTable;
    identities: IdentitiesTable;
    sign_ins: SignInsTable;
    chat: ChatTable;
    replies: RepliesTable;
    mcp_servers: McpServersTable;
    mcp_tools: McpToolsTable;
    settings: SettingsTable;
    queue: QueueTable;
    runs: RunsTable;
    calls: CallsTable;
    grants: GrantsTable;
    flags: FlagsTable;
    usage: UsageTable;
    outbox: OutboxTable;
    audit: AuditTable;
    memories: MemoriesTable;
    memory_history: MemoryHistoryTable;
    sources: SourcesTable;
    quotes: QuotesTable;
  };

/** The database, or a transaction on it. */
export type Db = Kysely<Schema>;

export type Dialect = 'sqlite' | 'postgres';
