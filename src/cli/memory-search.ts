import { createInterface } from 'node:readline';
import type { Hit } from '../memory/rank.js';
import type { Settings } from './settings.js';
import { wire } from './wire.js';

export type SearchOptions = { readonly json?: boolean; readonly limit: number };

/** Searches as the first admin. With no query, each line of standard input is one. */
export async function searchMemory(
  settings: Settings,
  query: string | undefined,
  { json, limit }: SearchOptions,
): Promise<void> {
  const { bot, close } = await wire({ ...settings, model: undefined }, { worker: 'search' });
  try {
    const { people, directory, search } = bot.core;
    const viewer = directory.viewer(await people.firstAdmin());
    for await (const line of query === undefined
      ? createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })
      : [query]) {
      const hits = await search.find(line, viewer, limit);
      console.log(json ? JSON.stringify(hits.map(asJson)) : hits.map(asText).join('\n') || 'Nothing matches.');
    }
  } finally {
    await close();
  }
}

function asJson({ memory: { id, text, kind, standing, expiresAt, source }, score }: Hit): object {
  return { id, text, kind, standing, score, expiresAt: expiresAt && new Date(expiresAt).toISOString(), source };
}

function asText({ memory: { id, text, kind, standing, author }, score }: Hit): string {
  return `${score.toFixed(2)}  ${text.replaceAll('\n', '\n      ')}\n      ${standing} ${kind} from ${author}, ${id}`;
}
