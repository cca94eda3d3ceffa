import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Core } from '../../../bot/core.js';
import type { Run } from '../../../bot/run/run.js';
import { excerpt } from '../../../bot/say.js';
import type { Attachment } from '../../../guard/content.js';
import { Fault } from '../../../guard/fault.js';
import type { Scope } from '../../../guard/label.js';
import { joinScopes } from '../../../guard/label.js';
import { DAY, HOUR } from '../../../store/clock.js';
import { MAX_FOLDER_MB } from '../sandbox.js';

const KEPT_DAYS = 7;
const MAX_FILES = 30;
const LEDGER = 'ledger.json';

const runProgram = promisify(execFile);

/** It stands beside the folder, out of any command's reach. `placed` are the attachments that have been put in. */
type Ledger = { readonly scopes: readonly Scope[]; readonly placed: readonly string[] };

export type Folder = {
  readonly path: string;
  /** Whatever a command prints may come from anything that an earlier one was given. */
  readonly scopes: readonly Scope[];
};

/** The work folders: one for each person in a conversation, since the others there may not read what that person's runs did. */
export class Folders {
  #sweptAt = 0;

  constructor(
    private readonly core: Core,
    private readonly root: string,
  ) {}

  async open(run: Run, signal: AbortSignal): Promise<Folder> {
    // Each machine has its own, so this is not left to the leading process.
    if (this.core.clock() - this.#sweptAt > HOUR) await this.sweep();
    const home = join(this.root, hash('sha256', `${run.conversation.id} ${run.person.id}`).slice(0, 32));
    const path = join(home, 'files');
    const kept: Ledger | undefined = await readFile(join(home, LEDGER), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    // On an unmarked run, what is there came from a turn that has been removed.
    const isUsable =
      kept && run.reading.marked && (await this.core.directory.unreadableAt(run.rights, kept.scopes)).length === 0;
    if (!isUsable) await remove(home);
    if (kept && !isUsable && run.reading.marked)
      run.notes.add('I emptied the work folder, since you may no longer read all that went into it.');

    const before = isUsable ? kept : { scopes: [], placed: [] };
    const fresh = run.contents
      .flatMap(({ files = [] }) => files)
      .filter((file) => !before.placed.includes(keyOf(file)))
      .slice(-MAX_FILES);
    const scopes = joinScopes(before.scopes, run.reading.scopes, [run.seat.place.scope]);
    const save = (placed: readonly string[]): Promise<void> =>
      writeFile(join(home, LEDGER), JSON.stringify({ scopes, placed }));
    await mkdir(path, { recursive: true, mode: 0o700 });
    await save(before.placed);
    const placed = new Set(before.placed);
    for (const file of fresh) {
      signal.throwIfAborted();
      if (!placed.has(keyOf(file)) && (await this.#place(run, file, path))) placed.add(keyOf(file));
    }
    await save([...placed]);
    return { path, scopes };
  }

  /** Empties a folder that has grown too large, or that a command has closed to Sayso. Says whether it did. */
  async trim({ path }: Folder): Promise<boolean> {
    const kilobytes = await runProgram('du', ['-sk', path]).then(
      ({ stdout }) => Number.parseInt(stdout, 10),
      () => Number.NaN,
    );
    if (kilobytes < MAX_FOLDER_MB * 1_024) return false;
    await remove(join(path, '..'));
    return true;
  }

  async sweep(): Promise<void> {
    this.#sweptAt = this.core.clock();
    for (const name of existsSync(this.root) ? await readdir(this.root) : []) {
      const used = await stat(join(this.root, name, LEDGER))
        .catch(() => stat(join(this.root, name)))
        .catch(() => undefined);
      if (used && used.mtimeMs < this.#sweptAt - KEPT_DAYS * DAY) await remove(join(this.root, name));
    }
  }

  async #place(run: Run, { name, at }: Attachment, folder: string): Promise<boolean> {
    try {
      const bytes = await this.core.doors.get(at.door ?? '')?.fetchFile?.(at, run.person);
      if (!bytes) throw new Fault('it cannot be fetched from here');
      // A stranger chose the name. It must not be a program's settings, nor pass for an option.
      const plain = name.replace(/[/\\\p{C}]|^[.-]/gu, '_').slice(-60) || 'file';
      for (let copy = 1; copy <= MAX_FILES; copy++) {
        // An exclusive write follows no link that a command has left under that name.
        const written = writeFile(join(folder, copy === 1 ? plain : `${copy}-${plain}`), bytes, { flag: 'wx' });
        if (
          await written.then(
            () => true,
            (error) => (error.code === 'EEXIST' ? false : Promise.reject(error)),
          )
        )
          return true;
      }
      throw new Fault('too many files have that name');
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

/** A command can take its own rights on a folder away, and nest folders deeper than a path can be long. */
async function remove(path: string): Promise<void> {
  if (!existsSync(path)) return;
  await runProgram('chmod', ['-R', 'u+rwX', path]).catch(() => undefined);
  await runProgram('rm', ['-rf', '--', path]);
}
