import { type ColumnDefinitionBuilder, type CreateTableBuilder, type Kysely, sql } from 'kysely';
import type { Dialect } from '../schema.js';
import { createTextIndex } from '../text-index.js';

type Column = 'key' | 'seq' | 'unique' | 'text' | 'text?' | 'number' | 'number?' | 'bytes?';

const INDEXED = { terms: 'text', traits: 'number', embedded: 'number' } as const;

const TABLES: Record<string, Record<string, Column>> = {
  people: {
    id: 'key',
    name: 'text',
    address: 'text?',
    role: 'text',
    appointed: 'number',
    active: 'number',
    let_in: 'number',
    signed_in_at: 'number?',
    created_at: 'number',
  },
  identities: { account: 'key', person_id: 'text' },
  sign_ins: {
    id: 'key',
    hash: 'unique',
    kind: 'text',
    person_id: 'text',
    method: 'text',
    browser: 'text?',
    flash: 'text?',
    created_at: 'number',
    expires_at: 'number',
  },
  chat: { seq: 'seq', id: 'unique', person_id: 'text', thread: 'text', line: 'text', created_at: 'number' },
  settings: { name: 'key', value: 'text' },
  queue: {
    seq: 'seq',
    worker: 'text',
    lane: 'text',
    kind: 'text',
    subject: 'text',
    attempts: 'number',
    due_at: 'number',
  },
  runs: {
    seq: 'seq',
    id: 'unique',
    key: 'unique',
    thread: 'text',
    event: 'text',
    state: 'text',
    attempts: 'number',
    conversation: 'text?',
    person_id: 'text?',
    seat: 'text?',
    entries: 'text?',
    unshared: 'text?',
    removed: 'number',
    tokens: 'number',
    created_at: 'number',
  },
  calls: {
    seq: 'seq',
    id: 'unique',
    run_id: 'text',
    person_id: 'text',
    tool: 'text',
    call: 'text',
    hold: 'text?',
    state: 'text',
    outcome: 'text?',
    expires_at: 'number',
  },
  grants: {
    id: 'key',
    person_id: 'text',
    tool: 'text',
    pins: 'text',
    job: 'text?',
    daily: 'number',
    used_on: 'number',
    used: 'number',
    expires_at: 'number',
  },
  flags: {
    id: 'key',
    conversation: 'text',
    run_id: 'text',
    person_id: 'text',
    digest: 'text',
    about: 'text',
    trusted: 'number',
    created_at: 'number',
  },
  usage: { person_id: 'text', day: 'number', tokens: 'number' },
  outbox: {
    id: 'key',
    thread: 'text',
    address: 'text',
    message: 'text?',
    replaces: 'text?',
    state: 'text',
    delivered_to: 'text?',
    created_at: 'number',
  },
  audit: {
    seq: 'seq',
    at: 'number',
    person_id: 'text',
    run_id: 'text?',
    subject: 'text',
    verdict: 'text',
    rule: 'number?',
    reason: 'text',
    detail: 'text?',
    scopes: 'text',
  },
  memories: {
    seq: 'seq',
    id: 'unique',
    kind: 'text',
    standing: 'text',
    text: 'text',
    subject: 'text?',
    ...INDEXED,
    digest: 'text',
    scopes: 'text',
    order_for: 'text?',
    author: 'text',
    person_id: 'text',
    system: 'text',
    ref: 'text?',
    url: 'text?',
    passage: 'text?',
    uses: 'number',
    created_at: 'number',
    expires_at: 'number?',
    forgotten_at: 'number?',
    replaced_by: 'text?',
    vector: 'bytes?',
  },
  sources: {
    seq: 'seq',
    key: 'unique',
    kind: 'text',
    system: 'text',
    name: 'text',
    scopes: 'text',
    excluded: 'number',
    count: 'number',
    forgotten: 'text',
    cursor: 'text?',
    synced_at: 'number?',
    problem: 'text?',
  },
  quotes: {
    seq: 'seq',
    source: 'number',
    ref: 'text',
    copy: 'text',
    part: 'number',
    thread: 'text',
    at: 'number',
    version: 'number',
    forgotten_at: 'number?',
    ...INDEXED,
    digest: 'text',
    author: 'text',
    account: 'text',
    url: 'text?',
    scope: 'text?',
    text: 'text',
    vector: 'bytes?',
  },
  memory_history: { seq: 'seq', memory_id: 'text', at: 'number', person_id: 'text', change: 'text', undo: 'text?' },
  mailboxes: {
    id: 'key',
    person_id: 'text',
    address: 'text',
    kind: 'text',
    servers: 'text',
    secret: 'text?',
    preferences: 'text',
    revision: 'number',
    read_problem: 'text?',
    send_problem: 'text?',
    read_told: 'number',
    send_told: 'number',
    looked_at: 'number?',
    created_at: 'number',
  },
  mailbox_readers: { mailbox: 'text', person_id: 'text' },
  mail_folders: {
    mailbox: 'text',
    path: 'text',
    role: 'text',
    cursor: 'text?',
    remaining: 'number?',
    closed: 'number',
  },
  mail_places: {
    mailbox: 'text',
    folder: 'text',
    uid: 'number',
    mail: 'text?',
    tries: 'number',
    due_at: 'number?',
    problem: 'text?',
  },
  mails: {
    id: 'key',
    mailbox: 'text',
    ref: 'text',
    thread: 'text',
    at: 'number',
    depth: 'number',
    sender: 'text',
    sent: 'number',
    automated: 'number',
    triage: 'text?',
    done: 'number',
    reason: 'text?',
    draft: 'text?',
    from_line: 'text',
    to_line: 'text',
    subject_line: 'text',
    subject: 'text',
    details: 'text',
  },
  correspondents: { mailbox: 'text', address: 'text', domain: 'text', name: 'text' },
};

const INDEXES: [table: string, ...columns: string[]][] = [
  ['identities', 'person_id'],
  ['sign_ins', 'person_id'],
  ['chat', 'person_id', 'thread', 'seq'],
  ['outbox', 'state'],
  ['audit', 'scopes'],
  ['memories', 'standing', 'scopes'],
  ['queue', 'worker', 'lane', 'seq'],
  ['runs', 'thread', 'seq'],
  ['runs', 'created_at'],
  ['calls', 'run_id'],
  ['calls', 'state', 'person_id'],
  ['grants', 'person_id'],
  ['flags', 'conversation'],
  ['audit', 'run_id'],
  ['audit', 'person_id', 'seq'],
  ['memories', 'digest'],
  ['memories', 'order_for'],
  ['memories', 'expires_at'],
  ['memories', 'embedded'],
  ['memory_history', 'memory_id'],
  ['quotes', 'source', 'thread', 'at'],
  ['quotes', 'embedded', 'seq'],
  ['mailbox_readers', 'mailbox'],
  ['mailbox_readers', 'person_id'],
  ['mail_places', 'mail'],
  ['mails', 'mailbox', 'at'],
  ['mails', 'mailbox', 'thread', 'at'],
  ['mails', 'mailbox', 'triage', 'at'],
  ['mails', 'mailbox', 'ref'],
];

const UNIQUE: typeof INDEXES = [
  ['usage', 'person_id', 'day'],
  ['people', 'address'],
  ['quotes', 'ref', 'copy', 'part'],
  ['mail_folders', 'mailbox', 'path'],
  ['mail_places', 'mailbox', 'folder', 'uid'],
  ['correspondents', 'mailbox', 'address'],
];

export async function initial(db: Kysely<unknown>, dialect: Dialect): Promise<void> {
  for (const [table, columns] of Object.entries(TABLES)) {
    await Object.entries(columns)
      .reduce((builder, [name, column]) => addColumn(builder, name, column, dialect), db.schema.createTable(table))
      .execute();
  }
  for (const definition of [...INDEXES, ...UNIQUE]) {
    const [table, ...columns] = definition;
    const index = db.schema.createIndex(definition.join('_')).on(table).columns(columns);
    await (UNIQUE.includes(definition) ? index.unique() : index).execute();
  }
  await sql`create index mail_places_failed on mail_places (mailbox) where problem is not null`.execute(db);
  await sql`create index quotes_forgotten on quotes (forgotten_at) where forgotten_at is not null`.execute(db);
  await createTextIndex(db, dialect);
}

type Table = CreateTableBuilder<string, string>;

function addColumn(table: Table, name: string, column: Column, dialect: Dialect): Table {
  if (column === 'seq') {
    return dialect === 'sqlite'
      ? table.addColumn(name, 'integer', (seq) => seq.primaryKey().autoIncrement())
      : table.addColumn(name, 'bigserial', (seq) => seq.primaryKey());
  }
  if (column === 'bytes?') return table.addColumn(name, dialect === 'sqlite' ? 'blob' : 'bytea');
  return table.addColumn(name, column.startsWith('number') ? 'bigint' : 'text', (builder): ColumnDefinitionBuilder => {
    if (column.endsWith('?')) return builder;
    if (column === 'key') return builder.notNull().primaryKey();
    return column === 'unique' ? builder.notNull().unique() : builder.notNull();
  });
}
