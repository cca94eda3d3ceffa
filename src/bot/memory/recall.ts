import type { Incoming } from '../../guard/content.js';
import type { Phrase } from '../../guard/outgoing/check.js';
import type { Memory } from '../../memory/memory.js';
import type { Core } from '../core.js';
import type { Run } from '../run/run.js';
import { excerpt } from '../say.js';

const MAX_RECALLED = 6;
const MAX_CANDIDATES = 30;
const MAX_QUERY = 2_000;

/** Loads what bears on the request, over only those scopes that the whole conversation may read. */
export async function recall(core: Core, run: Run): Promise<void> {
  const viewer = core.directory.viewer(run.person, run.seat.place);
  const query = run.typed || run.request.map(({ text }) => text).join('\n');
  const hits = await core.search.find(query.slice(0, MAX_QUERY), viewer, MAX_CANDIDATES);
  const relevant = hits
    .filter((hit) => hit.relevant)
    .slice(0, MAX_RECALLED)
    .map(({ memory }) => memory);
  const orders = (await core.search.orders(viewer)).filter(({ id }) => !relevant.some((memory) => memory.id === id));
  run.load([...orders.map(asContent), ...readMemories(run, relevant)]);
}

/** Memories for the model to read. They are listed as the answer's sources. */
export function readMemories(run: Run, memories: readonly Memory[]): Incoming[] {
  for (const memory of memories) run.recalled.set(memory.id, memory);
  return memories.map(asContent);
}

function asContent(memory: Memory): Incoming {
  const trusted = memory.standing === 'trusted';
  const day = new Date(memory.createdAt).toISOString().slice(0, 10);
  return {
    text: memory.text,
    title: trusted
      ? `${memory.orderFor ? 'a standing order since ' : ''}${day}`
      : `unverified ${memory.kind} of ${day}; where a fact differs, the fact holds`,
    label: {
      origin: trusted ? 'fact' : 'outside',
      system: memory.source.system,
      author: { name: memory.author },
      scopes: memory.scopes,
    },
    links: memory.source.url ? [{ url: memory.source.url, from: 'record' }] : [],
    memoryId: memory.id,
  };
}

export function sourceLines(run: Run): Phrase[][] {
  return [...run.recalled.values()].map(({ standing, kind, author, text, source }) => {
    const words = standing === 'trusted' ? `fact from ${author}` : `unverified ${kind} from ${author}`;
    return ['Source: ', source.url ? { words, url: source.url } : words, `, ${excerpt(text, 60)}`];
  });
}
