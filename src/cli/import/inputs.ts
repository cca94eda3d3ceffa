import { stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Folder, openFolder, openZip, troubleOf } from '../../connectors/documents/folder.js';
import { type MailFile, mailImport } from '../../connectors/mail/import.js';
import { MailReader } from '../../connectors/mail/read/reader.js';
import { exportsAmong, readExport } from '../../connectors/slack/export.js';
import { Fault } from '../../guard/fault.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Importable } from '../../memory/quotes/importing.js';

/** What mail programs keep beside the mail. */
const BESIDE_MAIL = /\.(?:msf|plist|dat)$|(?:^|\/)(?:table_of_contents|dovecot[^/]*)$/i;

/** Taken only when named by themselves. */
const UNWANTED = /(?:^|\/)\.?(?:spam|junk|trash|drafts|deleted (?:items|messages))(?:\.mbox)?(?:\/|$)/i;

type Context = { readonly scrubber: Scrubber; readonly now: number; skip(sentence: string): void };

/** Sorts the paths into sources: each channel of an export, each mbox, and the single mails of each folder. */
export async function inputsAt(
  paths: readonly string[],
  context: Context,
): Promise<{ inputs: Importable[]; close(): Promise<void> }> {
  const inputs: Importable[] = [];
  const folders: Folder[] = [];
  const mail = new Map<string, MailFile[]>();
  const addMail = (file: MailFile, folder: string): void => {
    const place = /(?:\.mbox|\.mbx|[/\\]mbox)$/i.test(file.path) ? file.path : folder;
    if (mail.get(place)?.push(file) === undefined) mail.set(place, [file]);
  };
  for (const path of new Set(paths)) {
    try {
      const found = await stat(path);
      const isZip = !found.isDirectory() && /\.zip$/i.test(path);
      if (!found.isDirectory() && !isZip) {
        if (/\.json$/i.test(path)) throw new Fault("it is one file of an export; name the export's folder or zip");
        const file = { path: resolve(path), label: path, size: found.size, changed: found.mtimeMs };
        addMail(file, /\.eml$/i.test(path) ? dirname(file.path) : file.path);
        continue;
      }
      const folder = await (isZip ? openZip : openFolder)(path);
      folders.push(folder);
      const roots = exportsAmong(folder.files);
      const label = (inner: string): string => join(path, inner);
      for (const root of roots) inputs.push(...(await readExport(folder.files, root, { ...context, label })));
      const rest = folder.files.filter(
        (file) => !BESIDE_MAIL.test(file.path) && !roots.some((root) => file.path.startsWith(root)),
      );
      if (isZip && roots.length === 0)
        throw new Fault('it holds no Slack export (no channels.json); for mail, unpack it first');
      if (roots.length === 0 && rest.length === 0) throw new Fault('it holds no mail and no Slack export');
      if (roots.length === 0 && rest.every((file) => /\.json$/i.test(file.path)))
        throw new Fault('it has no channels.json; name the folder of the whole export');
      for (const file of isZip ? [] : rest)
        addMail(
          {
            ...file,
            path: resolve(path, file.path),
            label: label(file.path),
            inUnwantedFolder: UNWANTED.test(file.path),
          },
          resolve(path),
        );
    } catch (error) {
      context.skip(`${path} was skipped: ${error instanceof Fault ? error.message : troubleOf(error)}.`);
    }
  }
  // One thread reads as fast as this one stores.
  const reader = new MailReader(1);
  for (const [place, files] of mail) inputs.push(mailImport(place, files, reader, context.now));
  return {
    inputs,
    close() {
      for (const folder of folders) folder.close();
      return reader.close();
    },
  };
}
