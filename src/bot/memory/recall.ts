import type { Incoming } from '../../guard/content.js';
import type { Phrase } from '../../guard/outgoing/check.js';
import { findSigns } from '../../guard/signs.js';
import type { Memory } from '../../memory/memory.js';
import { isStandingOrder } from '../../memory/orders.js';
import type { Hit } from '../../memory/search/facts-first.js';
import { termsOf } from '../../memory/terms.js';
import { DAY } from '../../store/clock.js';
import type { Core } from '../core.js';
import type { Run } from '../run/run.js';
import { excerpt } from '../say.js';

const MAX_RECALLED = 8;
const MAX_CANDIDATES = 24;
/** A quote that scores less than this share of the best one adds nothing to it. */
const OF_THE_BEST = 0.4;

/** A request to do something with the asker's own text. A quote would only mark its run, and cost them a click. */
const ACTS =
  /^\W*(?:(?:please|can you|could you|now|also)\W+)*(?:post|send|announce|say|dm|ping|message|notify|translate|rewrite|rephrase|let (?!me\b)|(?:tell|ask) (?!me\b|us\b))\b/i;

/** After a quote, a search in other words than the asker's would need a click. */
const FOR_THE_WEB = /\b(?:search|look up|check|browse) (?:on )?(?:the )?(?:web|internet|online)\b|\bweb search\b/i;
const ASKS =
  /[?？؟]|^\W*(?:please\W+)?(?:wh(?:at|o|en|ere|ich|y)|how|is|are|did|does|any|tell me|remind me|find|look|search|summari[sz]e)\b/i;

/** A link's scheme and ending match any memory with a link, whose scope would then make a fetch wait for a click. */
const AROUND_A_SITE = /\bhttps?:\/\/(?:www\.)?([\w.-]{1,253})\.[a-z]+\b/gi;

/** Loads what bears on the request, over only those scopes that the whole conversation may read. */
export async function recall(core: Core, run: Run, hasModel: boolean): Promise<void> {
  const viewer = core.directory.viewer(run.person, run.seat.place);
  const query = (run.typed || run.request.map(({ text }) => text).join('\n')).replace(AROUND_A_SITE, '$1');
  const hits = (await core.search.find(query, viewer, MAX_CANDIDATES, !hasModel || wantsQuotes(query))).filter(
    ({ relevant }) => relevant,
  );
  const bestQuote = hits.find(({ memory }) => memory.kind === 'quote')?.score ?? 0;
  const inThread = new Set(
    run.contents.flatMap(({ links, memoryId }) => (memoryId ? [] : (links ?? []).map(({ url }) => url))),
  );
  const isWanted = ({ memory, score, disputes }: Hit): boolean => {
    if (memory.kind !== 'quote') return !disputes?.length;
    if (score < bestQuote * OF_THE_BEST || inThread.has(memory.source.url ?? '')) return false;
    // An order that nobody here gave is found by a search, and never loaded unasked.
    return !isStandingOrder(memory.text) && findSigns(memory.text).length === 0;
  };
  const wanted = hits.filter(isWanted).slice(0, MAX_RECALLED);
  const orders = (await core.listings.orders(viewer)).filter(
    ({ id }) => !wanted.some(({ memory }) => memory.id === id),
  );
  run.load([...orders.map((order) => asContent(order, false)), ...(await readMemories(core, run, wanted))]);
}

/** Where it does not, the model can still search them. */
function wantsQuotes(request: string): boolean {
  return !ACTS.test(request) && !FOR_THE_WEB.test(request) && (ASKS.test(request) || termsOf(request).length > 2);
}

/** Memories for the model to read. They are listed as the answer's sources. */
export async function readMemories(core: Core, run: Run, hits: readonly Hit[]): Promise<Incoming[]> {
  const viewer = core.directory.viewer(run.person, run.seat.place);
  for (const { memory, disputes } of hits) {
    run.recalled.set(memory.id, memory);
    if (memory.kind === 'fact' && (await core.related.conflictsOf(memory, viewer)).length > 0)
      run.disputed.add(memory.id);
    // What was said before a fact was stated has been overtaken by it.
    for (const fact of disputes ?? []) if (memory.createdAt > fact.createdAt) run.disputed.add(fact.id);
  }
  return hits.map(({ memory }) => asContent(memory, run.disputed.has(memory.id)));
}

function asContent(memory: Memory, isDisputed: boolean): Incoming {
  const trusted = memory.standing === 'trusted';
  const day = memory.createdAt < DAY ? 'an unknown day' : new Date(memory.createdAt).toISOString().slice(0, 10);
  const where = memory.kind === 'quote' ? `, in ${memory.subject}` : '';
  return {
    text: memory.recordId ? `id: ${memory.recordId}\n${memory.text}` : memory.text,
    title: trusted
      ? `${memory.orderFor ? 'a standing order since ' : ''}${day}${isDisputed ? '; disputed by something unverified' : ''}`
      : `unverified ${memory.kind} of ${day}; where a fact differs, the fact holds${where}`,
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
  return [...run.recalled.values()].map(({ id, standing, kind, author, text, source }) => {
    const words = standing === 'trusted' ? `fact from ${author}` : `unverified ${kind} from ${author}`;
    const dispute = run.disputed.has(id) ? ' This is disputed: something unverified says otherwise.' : '';
    return ['Source: ', source.url ? { words, url: source.url } : words, `, ${excerpt(text, 60)}${dispute}`];
  });
}
