import { once } from 'node:events';
import { forgetMemory, readableMemory } from '../../bot/memory/clicks.js';
import { type Purge, purgeOfPerson, purgeOfSource } from '../../bot/memory/purge.js';
import { progressOf, setExcluded } from '../../bot/memory/sources.js';
import { Fault } from '../../guard/fault.js';
import { exportLines } from '../../memory/json.js';
import type { Settings } from '../settings.js';
import { asAdmin } from './as-admin.js';

export type ForgetOptions = { readonly source?: string; readonly person?: string; readonly yes?: boolean };

export function forget(
  settings: Settings,
  ids: readonly string[],
  { source, person, yes }: ForgetOptions,
): Promise<void> {
  if ([ids[0], source, person].filter((given) => given !== undefined).length !== 1)
    throw new Fault('Say what to forget in one way: by ids, with --source or with --person.');
  return asAdmin(settings, async (core, admin) => {
    if (source !== undefined) return purge(await purgeOfSource(core, admin, source), yes);
    if (person !== undefined) return purge(await purgeOfPerson(core, admin, person), yes);
    const named = (id: string) =>
      readableMemory(core, admin, id).catch((error) =>
        Promise.reject(
          error instanceof Fault
            ? new Fault(`${id}: ${error.message} Nothing was forgotten. \`sayso memory search\` shows the ids.`)
            : error,
        ),
      );
    const memories = await Promise.all([...new Set(ids)].map(named));
    for (const memory of memories) await forgetMemory(core, admin, memory);
    console.log(`Forgot ${memories.length}.`);
  });
}

async function purge({ what, run }: Purge, yes = false): Promise<void> {
  const message = `Forget ${what}? This cannot be undone.`;
  const isConfirmed =
    yes ||
    (process.stdin.isTTY &&
      (await (await import('@clack/prompts')).confirm({ message, initialValue: false })) === true);
  if (!isConfirmed) throw new Fault(`Nothing was forgotten. To forget ${what}, for good, add --yes.`);
  const { quotes, memories } = await run();
  console.log(
    `Forgot ${what}. Quotes: ${quotes.toLocaleString('en')}. Facts and claims: ${memories.toLocaleString('en')}.`,
  );
}

export function exportMemory(settings: Settings): Promise<void> {
  return asAdmin(settings, async ({ listings, directory }, admin) => {
    for await (const memories of listings.everything(directory.viewer(admin)))
      if (!process.stdout.write(exportLines(memories))) await once(process.stdout, 'drain');
  });
}

export function listSources(settings: Settings): Promise<void> {
  return asAdmin(settings, async ({ sources, directory }, admin) => {
    const all = await sources.readableBy(directory.viewer(admin));
    const width = all.reduce((most, { name }) => Math.max(most, name.length), 0);
    const lines = all.map(
      (source) =>
        `${String(source.seq).padStart(4)}  ${source.name.padEnd(width)}  ${source.count.toLocaleString('en').padStart(9)}  ${progressOf(source).words}`,
    );
    console.log(lines.join('\n') || 'There are none yet. Invite Sayso to a channel, or run `sayso import`.');
  });
}

export function exclude(settings: Settings, channel: string, excluded: boolean): Promise<void> {
  return asAdmin(settings, async (core, admin) => console.log(await setExcluded(core, admin, channel, excluded)));
}
