import { hash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** A file in a folder or a zip. `path` is from the top, with `/` between its parts. */
export type Packed = {
  readonly path: string;
  readonly size: number;
  readonly changed: number;
  read(): Promise<Buffer>;
};

export type Folder = { readonly files: readonly Packed[]; close(): void };

/** What systems leave in folders, and no person put there. */
const LITTER = /(?:^|\/)(?:\.[^/]*|__MACOSX\/.*|Thumbs\.db|desktop\.ini)$/i;

/** All the files below a folder, in the order of their paths. A link to another folder is not followed. */
export async function openFolder(root: string): Promise<Folder> {
  const files: Packed[] = [];
  const walk = async (folder: string): Promise<void> => {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory()) await walk(`${path}/`);
      else if (!LITTER.test(path)) {
        // A file that cannot be looked at is named when it is read.
        const found = await stat(join(root, path)).catch(() => undefined);
        if (found?.isFile() !== false)
          files.push({
            path,
            size: found?.size ?? 0,
            changed: found?.mtimeMs ?? 0,
            read: () => readFile(join(root, path)),
          });
      }
    }
  };
  await walk('');
  return { files: sorted(files), close: () => undefined };
}

/** Nothing is unpacked before it is read, and no more than the size that the zip states. */
export async function openZip(file: string): Promise<Folder> {
  const { openPromise } = await import('yauzl');
  // Slack writes its names in UTF-8 without saying so.
  const zip = await openPromise(file, { autoClose: false, decodeStrings: false });
  const files: Packed[] = [];
  for await (const entry of zip.eachEntry()) {
    const path = String(entry.fileName).replaceAll('\\', '/');
    const read = async (): Promise<Buffer> => buffer(await zip.openReadStreamPromise(entry));
    if (!path.endsWith('/') && !LITTER.test(path))
      files.push({ path, size: entry.uncompressedSize, changed: entry.crc32, read });
  }
  return { files: sorted(files), close: () => zip.close() };
}

/** Changes when any of the files does. */
export function fingerprintOf(files: readonly Omit<Packed, 'read'>[]): string {
  return hash('sha256', JSON.stringify(files.map(({ path, size, changed }) => [path, size, changed])), 'base64url');
}

function sorted(files: Packed[]): Packed[] {
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

const TROUBLE: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name the files in it',
  EACCES: 'you may not read it',
};

/** Why a file could not be read, after "It was skipped:". */
export function troubleOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? String(error.code) : undefined;
  return TROUBLE[code ?? ''] ?? (code ? `it cannot be read (${code})` : 'it is damaged');
}
