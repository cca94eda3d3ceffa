import { z } from 'zod';
import { Fault } from '../../guard/fault.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Importable, Piece } from '../../memory/quotes/importing.js';
import { exportKey, IMPORTED, type SourceRecord } from '../../memory/quotes/quote.js';
import { fingerprintOf, type Packed, troubleOf } from '../documents/folder.js';
import { hasWords, RawMessage, readMessage } from './read/message.js';
import { isTalkWith, type Names, recordOf } from './read/record.js';
import { keyOf } from './sync/following.js';
import { RawUser, type User, userOf } from './users.js';

/** A day of one channel, or the list of users. */
const MAX_FILE_BYTES = 200 * 2 ** 20;
const LISTS = ['channels', 'groups', 'dms', 'mpims'] as const;
const INDEX_FILE = /^(.*\/|)(?:channels|groups|dms|mpims|users|org_users)\.json$/;

const Listed = z.object({
  id: z.string().regex(/^\w+$/),
  name: z.string().nullish(),
  is_private: z.boolean().nullish(),
  is_ext_shared: z.boolean().nullish(),
});
const Exported = RawMessage.extend({
  edited: z.object({ ts: z.coerce.number().catch(0) }).nullish(),
  user_profile: z.object({ real_name: z.string().nullish(), name: z.string().nullish() }).nullish(),
});

type Place = { readonly id: string; readonly name: string; readonly isPublic: boolean };

/** The folders, each with a closing slash, that hold a Slack export. */
export function exportsAmong(files: readonly Packed[]): string[] {
  return [...new Set(files.flatMap(({ path }) => INDEX_FILE.exec(path)?.[1] ?? []))];
}

/** An export's channels and DMs, each as a source. `label` names a file in a message, and `skip` is told of a bad list. */
export async function readExport(
  files: readonly Packed[],
  root: string,
  { scrubber, label, skip }: { scrubber: Scrubber; label(path: string): string; skip(sentence: string): void },
): Promise<Importable[]> {
  const list = async <Shape extends z.ZodType>(name: string, shape: Shape): Promise<z.infer<Shape>[]> => {
    const file = files.find(({ path }) => path === `${root}${name}.json`);
    const { items, skipped } = file ? await readList(file, shape, label) : { items: [], skipped: [] };
    for (const sentence of skipped) skip(sentence);
    return items;
  };
  const places = new Map<string, Place>();
  for (const kind of LISTS) {
    for (const { id, name, is_private, is_ext_shared } of await list(kind, Listed)) {
      const shown = kind === 'dms' || kind === 'mpims' ? `DM ${id}` : `#${name ?? id}`;
      const place = { id, name: shown, isPublic: kind === 'channels' && !is_private && !is_ext_shared };
      for (const folder of [id, name ?? id]) places.set(folder.normalize(), place);
    }
  }
  const names = namesOf([...(await list('org_users', RawUser)), ...(await list('users', RawUser))], places);
  const days = new Map<string, Packed[]>();
  for (const file of files) {
    const folder = file.path.startsWith(root) && /^([^/]+)\/[^/]+\.json$/i.exec(file.path.slice(root.length))?.[1];
    if (folder && days.get(folder)?.push(file) === undefined) days.set(folder, [file]);
  }
  return [...days].flatMap(([folder, own]): Importable[] => {
    const file = /^FC\W(F\w+)/.exec(folder)?.[1];
    const place = file ? { id: file, name: `comments on ${file}`, isPublic: false } : places.get(folder.normalize());
    // Without its id, its messages would get other names now than once the list has been mended, and be kept twice.
    if (!place) skip(`${label(root + folder)} was skipped: no list of channels in the export names it.`);
    if (!place) return [];
    const bytes = own.reduce((sum, { size }) => sum + size, 0);
    const read = (position: number) => readDays(own, position, place.id, { names, scrubber, label });
    return [
      {
        key: exportKey(keyOf(place.id)),
        system: 'slack',
        name: `${place.name} (export)`,
        isPublic: place.isPublic,
        fingerprint: fingerprintOf(own),
        bytes,
        read,
      },
    ];
  });
}

function namesOf(raws: readonly z.infer<typeof RawUser>[], places: ReadonlyMap<string, Place>): Names {
  const teams = new Map<string, number>();
  for (const { team_id } of raws) teams.set(team_id ?? '', (teams.get(team_id ?? '') ?? 0) + 1);
  const teamId = [...teams].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '';
  const users = new Map(
    raws.map((raw) => [raw.id, userOf({ ...raw, team_id: raw.team_id ?? teamId }, { teamId, userId: '' })]),
  );
  return {
    self: [...users.values()].find(({ standing, name }) => standing === 'bot' && name.toLowerCase() === 'sayso')?.id,
    user: (id) => users.get(id),
    publicChannel: (id) => (places.get(id)?.isPublic ? places.get(id)?.name : undefined),
  };
}

async function* readDays(
  days: readonly Packed[],
  start: number,
  channel: string,
  { names, scrubber, label }: { names: Names; scrubber: Scrubber; label(path: string): string },
): AsyncGenerator<Piece> {
  let read = 0;
  for (const [index, day] of days.entries()) {
    read += day.size;
    if (index < start) continue;
    const { items, skipped } = await readList(day, Exported, label);
    const records = items.filter(hasWords).flatMap((raw): SourceRecord[] => {
      const said = readMessage(raw);
      if (isTalkWith(names.self, said)) return [];
      // People from another organisation are named in their messages alone.
      const name = raw.user_profile?.real_name || raw.user_profile?.name;
      const sender: User | undefined =
        name && raw.user ? { id: raw.user, name, handles: [], standing: 'outsider' } : undefined;
      const user = (id: string): User | undefined => names.user(id) ?? (id === sender?.id ? sender : undefined);
      return [
        {
          ...recordOf(said, channel, { ...names, user }, scrubber),
          copy: IMPORTED,
          version: Math.floor(raw.edited?.ts ?? 0),
        },
      ];
    });
    yield { records, skipped, read, position: index + 1 };
  }
}

/** An entry that is not valid costs only itself. */
async function readList<Shape extends z.ZodType>(
  file: Packed,
  shape: Shape,
  label: (path: string) => string,
): Promise<{ items: z.infer<Shape>[]; skipped: string[] }> {
  try {
    if (file.size > MAX_FILE_BYTES) throw new Fault(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);
    const entries = entriesOf(await file.read()).map((entry) => shape.safeParse(entry));
    const bad = entries.flatMap(({ error }, index) =>
      error ? [`entry ${index + 1} has no valid “${String(error.issues[0]?.path[0] ?? 'form')}”`] : [],
    );
    const count = bad.length === 1 ? 'One entry' : `${bad.length} entries`;
    return {
      items: entries.flatMap((entry) => (entry.success ? [entry.data] : [])),
      skipped:
        bad.length > 0
          ? [`${count} of ${label(file.path)} ${bad.length === 1 ? 'was' : 'were'} skipped: ${bad[0]}.`]
          : [],
    };
  } catch (error) {
    return {
      items: [],
      skipped: [`${label(file.path)} was skipped: ${error instanceof Fault ? error.message : troubleOf(error)}.`],
    };
  }
}

function entriesOf(bytes: Uint8Array): unknown[] {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new Fault('it is not UTF-8; save it as UTF-8');
    // The parser's own message may quote the file.
    const place = /position \d+/.exec(error.message)?.[0];
    throw new Fault(`it is not valid JSON${place ? ` at ${place}` : ''}; take it from the export again, unchanged`);
  }
  if (!Array.isArray(json)) throw new Fault('it is not a list, as the files of a Slack export are');
  return json;
}
