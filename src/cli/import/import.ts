import { Fault } from '../../guard/fault.js';
import { stripInvisible } from '../../guard/invisible.js';
import { personScope } from '../../guard/label.js';
import type { Meaning } from '../../memory/meaning/meaning.js';
import { importInto } from '../../memory/quotes/importing.js';
import type { Settings } from '../settings.js';
import { offline, wire } from '../wire.js';
import { inputsAt } from './inputs.js';
import { ProgressBar } from './progress.js';

export type ImportOptions = { readonly workspace?: boolean };

const figure = (count: number): string => count.toLocaleString('en');

/** Imports as the first admin. Says whether everything could be read. */
export async function importPaths(
  settings: Settings,
  paths: readonly string[],
  { workspace }: ImportOptions,
): Promise<boolean> {
  const { bot, close } = await wire(offline(settings), { worker: 'import' });
  const { core } = bot;
  const bar = new ProgressBar();
  let [skips, unwanted] = [0, 0];
  const skip = (sentence: string): void => {
    skips++;
    bar.clear();
    console.error(stripInvisible(sentence));
  };
  const found = await inputsAt(paths, { scrubber: core.scrubber, now: core.clock(), skip });
  try {
    const own = personScope((await core.people.firstAdmin()).id);
    const bytes = found.inputs.reduce((sum, input) => sum + input.bytes, 0);
    const total = { added: 0, changed: 0, seen: 0, read: 0 };
    for (const input of found.inputs) {
      const name = stripInvisible(input.name).replace(/\s+/g, ' ');
      const { added, changed, seen } = await importInto(
        core,
        { ...input, name },
        {
          scope: workspace && input.isPublic ? 'workspace' : own,
          now: core.clock(),
          onPiece({ read, skipped, isUnwanted }) {
            if (isUnwanted) unwanted++;
            skipped?.forEach(skip);
            bar.show((total.read + read) / bytes, name);
          },
        },
      );
      Object.assign(total, {
        added: total.added + added,
        changed: total.changed + changed,
        seen: total.seen + seen,
        read: total.read + input.bytes,
      });
    }
    bar.clear();
    const rest = total.seen - total.added - total.changed;
    const counts = [
      `Added ${figure(total.added)} ${total.added === 1 ? 'quote' : 'quotes'}.`,
      total.changed > 0 && `Updated ${figure(total.changed)}.`,
      rest > 0 && `Passed over ${figure(rest)}: known already, forgotten or without words.`,
      unwanted > 0 && `Left out ${figure(unwanted)} from Spam, Trash or Drafts.`,
      total.seen > 0 &&
        readersLine(
          found.inputs.some(({ isPublic }) => isPublic),
          workspace === true,
        ),
    ];
    console.log(counts.filter(Boolean).join(' '));
    if (core.meaning) await embedAll(core.meaning, bar, skip);
    return skips === 0;
  } finally {
    await found.close();
    await close();
  }
}

function readersLine(hasPublic: boolean, isShared: boolean): string {
  if (hasPublic && isShared) return 'Every member can recall the public channels, and only you the rest.';
  if (isShared) return 'Only you can recall this import. --workspace opens public channels, and it has none.';
  return `Only you can recall this import.${hasPublic ? ' To open the public channels to every member, import again with --workspace.' : ''}`;
}

async function embedAll({ filling }: Meaning, bar: ProgressBar, skip: (sentence: string) => void): Promise<void> {
  const waiting = await filling.waiting();
  const { signal } = new AbortController();
  try {
    for (let done = 0, more = waiting; more > 0; done += more) {
      bar.show(done / waiting, 'Embedding. Ctrl-C leaves the rest to `sayso start`.');
      more = await filling.step(signal);
    }
    bar.clear();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    skip(`${error.message} The quotes are kept, and \`sayso start\` embeds them later.`);
  }
}
