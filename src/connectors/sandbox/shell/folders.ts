import { hash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Core } from '../../../bot/core.js';
import type { Run } from '../../../bot/run/run.js';
import { excerpt } from '../../../bot/say.js';
import type { Attachment } from '../../../guard/content.js';
import { Fault } from '../../../guard/fault.js';
import type { Scope } from '../../../guard/label.js';
import { joinScopes } from '../../../guard/label.js';
import { newId } from '../../../store/ids.js';
import { isOverfull, LEDGER, reclaim, remove } from '../disk.js';

const MAX_FILES = 30;

/** It stands beside the folder, out of any command's reach. `placed` are the attachments that have been put in, and `runs` the turns that may have. */
type Ledger = {
  readonly scopes: readonly Scope[];
  readonly placed: readonly string[];
  readonly runs: readonly string[];
};

export type Folder = {
  readonly path: string;
  /** Whatever a command prints may come from anything that an earlier one was given. */
  readonly scopes: readonly Scope[];
  /** A line for each attachment that has just got a name other than its own. */
  readonly renamed: readonly string[];
};

/** The work folders: one for each person in a conversation, since the others there may not read what that person's runs did. */
export class Folders {
  constructor(
    private readonly core: Core,
    private readonly root: string,
  ) {}

  async open(run: Run, signal: AbortSignal): Promise<Folder> {
    const home = join(this.root, hash('sha256', `${run.conversation.id} ${run.person.id}`).slice(0, 32));
    const path = join(home, 'files');
    const kept: Ledger | undefined = await readFile(join(home, LEDGER), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    const spoilt = kept && (await this.#whySpoilt(run, kept));
    if (!kept || spoilt) await remove(home);
    if (spoilt) run.notes.add(`I emptied the work folder, since ${spoilt}.`);

    const before = kept && !spoilt ? kept : { scopes: [], placed: [], runs: [] };
    const runs = [...new Set([...before.runs, ...run.history.map(({ runId }) => runId), run.id])];
    const fresh = run.contents
      .flatMap(({ files = [] }) => files)
      .filter((file) => !before.placed.includes(keyOf(file)))
      .slice(-MAX_FILES);
    const scopes = joinScopes(before.scopes, run.reading.scopes, [run.seat.place.scope]);
    const save = (placed: readonly string[]): Promise<void> =>
      writeFile(join(home, LEDGER), JSON.stringify({ scopes, placed, runs }));
    await mkdir(path, { recursive: true, mode: 0o700 });
    await save(before.placed);
    const placed = new Set(before.placed);
    const renamed: string[] = [];
    for (const file of fresh) {
      signal.throwIfAborted();
      if (!placed.has(keyOf(file)) && (await this.#place(run, file, path, renamed))) placed.add(keyOf(file));
    }
    await save([...placed]);
    return { path, scopes, renamed };
  }

  /** Empties a folder that has grown too large. Says whether it did. */
  async trim({ path }: Folder): Promise<boolean> {
    await reclaim(path);
    if (!existsSync(path) || !(await isOverfull(path))) return false;
    await remove(join(path, '..'));
    return true;
  }

  async #whySpoilt(run: Run, { scopes, runs }: Ledger): Promise<string | undefined> {
    const { directory, store } = this.core;
    if ((await directory.unreadableAt(run.rights, scopes)).length > 0)
      return 'you may no longer read all that went into it';
    const removed = store.db
      .selectFrom('runs')
      .select('id')
      .where('thread', '=', run.conversation.thread)
      .where('removed', '=', 1);
    // A command's output marks its turn, so an unmarked run has lost that turn in some way.
    const isGone = !run.reading.marked || (await removed.execute()).some(({ id }) => runs.includes(id));
    return isGone ? 'a turn that went into it is no longer part of this conversation' : undefined;
  }

  async #place(run: Run, { name, at }: Attachment, folder: string, renamed: string[]): Promise<boolean> {
    try {
      const bytes = await this.core.doors.get(at.door ?? '')?.fetchFile?.(at, run.person);
      if (!bytes) throw new Fault('it cannot be fetched from here');
      // A stranger chose the name. It must not be a program's settings, nor pass for an option.
      const plain = name.replace(/[/\\\p{C}]|^[.-]/gu, '_').slice(-60) || 'file';
      const path = join(folder, plain);
      if (plain !== name) renamed.push(`The attachment ${name} is there as ${plain}`);
      // Whoever attaches a file again has corrected it.
      if (lstatSync(path, { throwIfNoEntry: false })) {
        const earlier = `earlier-${newId('f').slice(-4)}-${plain.slice(-55)}`;
        await rename(path, join(folder, earlier));
        renamed.push(`${plain} is the latest attachment of that name. What was there before is now ${earlier}`);
      }
      // An exclusive write follows no link that a command has left under that name.
      await writeFile(path, bytes, { flag: 'wx' });
      return true;
    } catch (error) {
      if (!(error instanceof Fault))
        this.core.log.warn({ err: error }, 'An attachment could not be put into a work folder');
      run.notes.add(
        `${excerpt(name)} is not in the work folder: ${error instanceof Fault ? error.message.replace(/\.$/, '') : 'its download failed'}.`,
      );
      return false;
    }
  }
}

function keyOf({ at }: Attachment): string {
  return hash('sha256', JSON.stringify(at)).slice(0, 16);
}
