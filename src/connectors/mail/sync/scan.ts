import { Fault } from '../../../guard/fault.js';
import { sourceOfBox } from '../boxes/mailboxes.js';
import { dropHomeless } from '../kept/sweep.js';
import type { Office } from '../office.js';
import { mailsToRetry } from './failures.js';
import { FolderSync } from './folder-sync.js';
import type { Folder } from './folders.js';
import { foldersOf, isRead } from './folders.js';
import { listFolders } from './list-folders.js';
import type { Session } from './session.js';

/** Sent comes first, so that what the owner has answered gets no draft. */
const READ_ORDER: readonly Folder['role'][] = ['sent', 'inbox', 'archive', 'other'];

/** After so many in a row, the rest wait for a moment. */
const MAX_FAILED_RETRIES = 3;
const PAUSE_MS = 2_000;

/** The folders of a mailbox, for as long as one connection lasts. */
export class Scan {
  #folders: FolderSync[] = [];
  /** A mail that has left one folder may not have been seen in the next yet, so it is dropped only after a second look. */
  #lost: 'just now' | 'earlier' | undefined = 'earlier';
  #isComplete = false;
  readonly #closed = new Set<string>();

  constructor(
    private readonly office: Office,
    private readonly session: Session,
  ) {}

  async look(thoroughly: boolean): Promise<void> {
    const { office, session } = this;
    const { box, client } = session;
    let hasLost = await listFolders(office.core, box, client);
    this.#folders = (await foldersOf(office.core.store.db, box.id))
      .filter((folder) => isRead(box, folder))
      .sort((a, b) => READ_ORDER.indexOf(a.role) - READ_ORDER.indexOf(b.role))
      .map(
        (folder) =>
          this.#folders.find((sync) => sync.folder.path === folder.path) ?? new FolderSync(office, session, folder),
      );
    // The Inbox is looked at last, so that it is the folder whose changes the server announces.
    for (const sync of this.#folders.toSorted((a, b) => Number(isInbox(a)) - Number(isInbox(b))))
      hasLost = (await this.#lookAt(sync, thoroughly)) || hasLost;
    this.#lost = hasLost ? 'just now' : this.#lost && 'earlier';
    await office.core.store.db
      .updateTable('mailboxes')
      .set({ looked_at: office.core.clock() })
      .where('id', '=', box.id)
      .execute();
  }

  /** Gives how long there is nothing to do, unless the server says so. */
  async read(isTimeToLook: () => boolean): Promise<number> {
    const { core } = this.office;
    const { box, client } = this.session;
    const hasUnread = (): boolean => this.#folders.some(({ fresh, old }) => fresh.length + old.length > 0);
    while (hasUnread()) {
      for (const sync of this.#folders) await sync.readSome();
      if (isTimeToLook()) break;
    }
    const nextTry = await this.#retry();
    if (hasUnread() || this.#lost === 'just now') return 0;
    if (this.#lost) await dropHomeless(core, box.id);
    if (!this.#isComplete && box.kind !== 'assistant')
      await core.sources.set((await sourceOfBox(core, box)).seq, { synced_at: core.clock() });
    [this.#lost, this.#isComplete] = [undefined, true];
    const open = client.mailbox ? client.mailbox.path : undefined;
    return this.#folders.some((sync) => isInbox(sync) && sync.folder.path !== open) ? 0 : nextTry;
  }

  /** Each on its own, so that one which always fails takes no other with it. Gives the time to the next try. */
  async #retry(): Promise<number> {
    const { core } = this.office;
    let failures = 0;
    const waiting = async () =>
      (await mailsToRetry(core.store.db, this.session.box.id)).filter(({ folder }) => !this.#closed.has(folder));
    const before = await waiting();
    for (const { folder, uid, due_at } of before) {
      if ((due_at ?? 0) > core.clock() || failures >= MAX_FAILED_RETRIES) break;
      const isRead = await this.#folders.find((sync) => sync.folder.path === folder)?.read([uid]);
      failures = isRead ? 0 : failures + 1;
    }
    const [next] = before.length > 0 ? await waiting() : [];
    return next ? Math.max(PAUSE_MS, (next.due_at ?? 0) - core.clock()) : Infinity;
  }

  /** One folder that will not open must not keep the others from being read. */
  async #lookAt(sync: FolderSync, thoroughly: boolean): Promise<boolean> {
    try {
      this.#closed.delete(sync.folder.path);
      return await sync.look(thoroughly);
    } catch (error) {
      if (!this.session.client.usable) throw error;
      if (isInbox(sync))
        throw error instanceof Fault ? error : new Fault('The Inbox cannot be opened.', { cause: error });
      this.#closed.add(sync.folder.path);
      await sync.giveUp();
      return false;
    }
  }
}

function isInbox({ folder }: FolderSync): boolean {
  return folder.role === 'inbox';
}
