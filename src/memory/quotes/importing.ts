import type { SourceRecord } from './quote.js';
import type { Added, Quotes } from './quotes.js';
import type { SourceDraft, Sources } from './sources.js';

const RECORDS_AT_ONCE = 1_000;
const CHARACTERS_AT_ONCE = 1_000_000;

/** What one file, or one mail of a file, gave. `position` is where to go on after it. */
export type Piece = {
  readonly records: readonly SourceRecord[];
  readonly position: number;
  /** How many of the source's bytes have been read. */
  readonly read: number;
  /** Sentences that name what was skipped, and why. */
  readonly skipped?: readonly string[];
  /** It is spam, trash or a draft. */
  readonly isUnwanted?: boolean;
};

/** Something to import as one source. `fingerprint` changes when its files do. */
export type Importable = Omit<SourceDraft, 'kind' | 'scope'> & {
  /** Any member of its workspace could read it there. */
  readonly isPublic: boolean;
  readonly fingerprint: string;
  readonly bytes: number;
  read(position: number): AsyncIterable<Piece>;
};

export type Imported = Added & { seen: number };

/** Goes on from where an import of the same files stopped. `onPiece` is called for each as it is read. */
export async function importInto(
  { sources, quotes }: { sources: Sources; quotes: Quotes },
  input: Importable,
  { scope, now, onPiece }: { scope: SourceDraft['scope']; now: number; onPiece(piece: Piece): void },
): Promise<Imported> {
  const { key, system, name, fingerprint } = input;
  const source = await sources.open({ key, system, name, scope, kind: 'import' });
  const before: { fingerprint?: string; position?: number } = JSON.parse(source.cursor ?? '{}');
  const total = { added: 0, changed: 0, seen: 0 };
  let position = before.fingerprint === fingerprint ? (before.position ?? 0) : 0;
  let records: SourceRecord[] = [];
  let characters = 0;
  const save = async (isDone: boolean): Promise<void> => {
    const { added, changed } = await quotes.put(source.seq, records);
    Object.assign(total, {
      added: total.added + added,
      changed: total.changed + changed,
      seen: total.seen + records.length,
    });
    [records, characters] = [[], 0];
    await sources.set(source.seq, {
      cursor: isDone ? null : JSON.stringify({ fingerprint, position }),
      synced_at: isDone ? now : null,
    });
  };
  for await (const piece of input.read(position)) {
    onPiece(piece);
    position = piece.position;
    for (const record of piece.records) {
      records.push(record);
      characters += record.text.length;
    }
    if (records.length >= RECORDS_AT_ONCE || characters >= CHARACTERS_AT_ONCE) await save(false);
  }
  await save(true);
  if (total.seen === 0 && source.count === 0) await sources.set(source.seq, { synced_at: null });
  return total;
}
