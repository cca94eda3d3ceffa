import type { Generated, Kysely } from 'kysely';

// One schema serves SQLite and Postgres: times are milliseconds since 1970, flags are 0 or 1, and JSON is text.
type Time = number;
type Bit = 0 | 1;
type Json = string;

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

export type IdentitiesTable = { account: string; person_id: string };

/** A one-time link, or the session that it became. Only a hash of its token is kept. */
export type SignInsTable = {
  id: string;
  hash: string;
  kind: 'link' | 'session';
  person_id: string;
  method: 'terminal' | 'slack' | 'invitation' | 'oidc';
  browser: string | null;
  /** A line for the next page that this session loads. */
  flash: Json | null;
  created_at: Time;
  expires_at: Time;
};

export type ChatTable = {
  seq: Generated<number>;
  id: string;
  person_id: string;
  thread: string;
  line: Json;
  created_at: Time;
};

export type SettingsTable = { name: string; value: string };

export type QueueTable = {
  seq: Generated<number>;
  worker: string;
  lane: string;
  kind: string;
  subject: string;
  attempts: number;
  due_at: Time;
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

export type GrantsTable = {
  id: string;
  person_id: string;
  tool: string;
  pins: Json;
  job: Json | null;
  daily: number;
  used_on: number;
  used: number;
  expires_at: Time;
};

export type FlagsTable = {
  id: string;
  conversation: string;
  run_id: string;
  person_id: string;
  digest: string;
  about: Json;
  trusted: Bit;
  created_at: Time;
};

export type UsageTable = { person_id: string; day: number; tokens: number };

export type OutboxTable = {
  id: string;
  thread: string;
  address: Json;
  message: Json | null;
  /** The entry whose delivered message this one redraws. */
  replaces: string | null;
  state: 'waiting' | 'delivered' | 'failed';
  delivered_to: Json | null;
  created_at: Time;
};

export type AuditTable = {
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

export type MemoriesTable = {
  seq: Generated<number>;
  id: string;
  kind: 'fact' | 'claim' | 'quote';
  standing: 'trusted' | 'unverified' | 'held';
  text: string;
  subject: string | null;
  terms: string;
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
};

export type MemoryHistoryTable = {
  seq: Generated<number>;
  memory_id: string;
  at: Time;
  person_id: string;
  change: string;
  /** What a promotion changed, for Undo. */
  undo: Json | null;
};

export type Schema = {
  people: PeopleTable;
  identities: IdentitiesTable;
  sign_ins: SignInsTable;
  chat: ChatTable;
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
};

/** The database, or a transaction on it. */
export type Db = Kysely<Schema>;

export type Dialect = 'sqlite' | 'postgres';
