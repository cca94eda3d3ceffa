import type { Content } from '../../guard/content.js';
import { statedUrls } from '../../guard/find-links.js';

export type ModelCall = { readonly id: string; readonly tool: string; readonly args: unknown };

/** One step of a turn. `request` is the asker's message, and `input` is what was loaded around it. */
export type Entry =
  | { readonly role: 'request' | 'input'; readonly contents: readonly Content[] }
  | { readonly role: 'model'; readonly contents: readonly Content[]; readonly calls: readonly ModelCall[] }
  | { readonly role: 'result'; readonly contents: readonly Content[]; readonly call: ModelCall };

export type Turn = { readonly runId: string; readonly entries: readonly Entry[] };

export function contentsOf(entries: readonly Entry[]): Content[] {
  return entries.flatMap(({ contents }) => contents);
}

export function mapContents(entries: readonly Entry[], change: (content: Content) => Content): Entry[] {
  return entries.map((entry) => ({ ...entry, contents: entry.contents.map(change) }));
}

/**
 * A turn as it is saved. A memory leaves its label and its links but not its text, so that what has been forgotten or
 * has lapsed does not come back through an old conversation.
 */
export function packEntries(entries: readonly Entry[]): string {
  const withoutText = (memory: Content): Content => {
    const stated = memory.label.origin === 'fact' ? statedUrls(memory.text) : [];
    const links = [...(memory.links ?? []), ...stated.map((url) => ({ url, from: 'record' }) as const)];
    return { ...memory, text: '', signs: [], links };
  };
  return JSON.stringify(mapContents(entries, (content) => (content.memoryId ? withoutText(content) : content)));
}

export function unpackEntries(packed: string | null): Entry[] {
  return JSON.parse(packed ?? '[]');
}
