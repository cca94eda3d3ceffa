import { dropHomeless } from '../kept/sweep.js';
import type { Office } from '../office.js';
import { FolderSync } from './folder-sync.js';
import type { Folder } from './folders.js';
import { foldersOf, isRead, listFolders } from './folders.js';
import { sourceOfBox } from './keep.js';
import type { Session } from './session.js';

/** Sent comes first, so that what the owner has answered gets no draft. */
const READ_ORDER: readonly Folder['role'][] = ['sent', 'inbox', 'archive', 'other'];

/** The folders of a mailbox, for as long as one connection lasts. */
export class Scan {
  #folders: FolderSync[] = [];
  /** A mail that has left one folder may not have been seen in the next yet, so it is dropped only after a second look. */
  #lost: 'just now' | 'earlier' | undefined = 'earlier';
  #isComplete = false;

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
      hasLost = (await sync.look(thoroughly)) || hasLost;
    this.#lost = hasLost ? 'just now' : this.#lost && 'earlier';
  }

  /** Says what is next: another look at once, one in a moment for what has failed, or rest. */
  async read(isTimeToLook: () => boolean): Promise<'more' | 'retry' | 'rest'> {
    const { core } = this.office;
    const { box, client } = this.session;
    const due = this.#folders.map((sync) => ({ sync, count: sync.failing.length }));
    const hasUnread = (): boolean => this.#folders.some(({ fresh, old }) => fresh.length + old.length > 0);
    while (hasUnread()) {
      for (const sync of this.#folders) await sync.read(sync.fresh.length > 0 ? 'fresh' : 'old');
      if (isTimeToLook()) break;
    }
    for (const { sync, count } of due) for (let done = 0; done < count; done++) await sync.read('failing');
    const open = client.mailbox ? client.mailbox.path : undefined;
    if (hasUnread() || this.#lost === 'just now') return 'more';
    if (this.#folders.some(({ failing }) => failing.length > 0)) return 'retry';
    if (this.#lost) await dropHomeless(core, box.id);
    if (!this.#isComplete && box.kind !== 'assistant')
      await core.sources.set((await sourceOfBox(core, box)).seq, { synced_at: core.clock() });
    [this.#lost, this.#isComplete] = [undefined, true];
    return this.#folders.some((sync) => isInbox(sync) && sync.folder.path !== open) ? 'more' : 'rest';
  }
}

function isInbox({ folder }: FolderSync): boolean {
  return folder.role === 'inbox';
}
