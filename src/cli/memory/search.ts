import { createInterface } from 'node:readline';
import { jsonOf } from '../../memory/json.js';
import type { Hit } from '../../memory/search/facts-first.js';
import type { Settings } from '../settings.js';
import { asAdmin } from './as-admin.js';

export type SearchOptions = { readonly json?: boolean; readonly limit: number };

/** With no query, each line of standard input is one. */
export function searchMemory(
  settings: Settings,
  query: string | undefined,
  { json, limit }: SearchOptions,
): Promise<void> {
  return asAdmin(settings, async ({ directory, search, meaning }, admin) => {
    const waiting = await meaning?.filling.waiting();
    if (waiting)
      console.error(
        `${waiting.toLocaleString('en')} memories are found by their words alone, until \`sayso start\` has embedded them.`,
      );
    for await (const line of query === undefined
      ? createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })
      : [query]) {
      const hits = await search.find(line, directory.viewer(admin), limit);
      const asJson = (): string => JSON.stringify(hits.map(({ memory, score }) => ({ ...jsonOf(memory), score })));
      console.log(json ? asJson() : hits.map(asText).join('\n') || 'Nothing matches.');
    }
    if (meaning?.problem) console.error(`${meaning.problem} The search was by words alone.`);
  });
}

function asText({ memory: { id, text, kind, standing, author, subject, createdAt }, score }: Hit): string {
  const where = kind === 'quote' ? ` in ${subject}, ${new Date(createdAt).toISOString().slice(0, 10)}` : '';
  return `${score.toFixed(2)}  ${text.replaceAll('\n', '\n      ')}\n      ${standing} ${kind} from ${author}${where}, ${id}`;
}
