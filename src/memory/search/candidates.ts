import { sql } from 'kysely';
import type { Store } from '../../store/store.js';
import { among, MAX_SEQ, type Match, quotesHolding } from '../../store/text-index.js';
import { takingTurns } from '../../store/turns.js';
import { type Counts, weightOfWord } from './coverage.js';
import type { Question } from './question.js';
import type { Said } from './rank.js';

/** No more of a word's quotes are read, which bounds a search however much is stored. */
const MAX_POSTINGS = 4_000;
const SEEDS = 50;
/** How many messages before and after a seed come with it. */
const REACH = 2;
const NEIGHBOUR_SHARE = 0.25;
const SPEAKER_FACTOR = 1.6;
const DATE_FACTOR = 2.5;
/** Just enough to put the later of two equal matches first. */
const LATER = 1e-17;

/** The sources that a viewer may read, and how many records they hold. */
export type Shelf = { readonly sources: readonly number[]; readonly size: number };

export type Seeds = { readonly seqs: readonly number[]; readonly counts: readonly Counts[] };

/** The quotes that match best by the index alone, and how common each wanted word is. */
export async function seedsFor(store: Store, question: Question, shelf: Shelf, least: number): Promise<Seeds> {
  const pause = takingTurns();
  const holding = async (...match: Match): Promise<number[]> => {
    await pause();
    return shelf.sources.length > 0 ? quotesHolding(store, match, shelf.sources, MAX_POSTINGS) : [];
  };
  const words: { term: string; inText: number[]; asSpeaker: number[] }[] = [];
  for (const { term, speaker } of question.wanted)
    words.push({ term, inText: await holding([term]), asSpeaker: speaker ? await holding([speaker]) : [] });
  const lists = words.flatMap(({ inText, asSpeaker }) => [inText, asSpeaker]).filter((places) => places.length > 0);
  const daysOf = (places: readonly number[]): number => ((places[0] ?? 0) - (places.at(-1) ?? 0)) / MAX_SEQ + 1;
  const longest = Math.max(...lists.map(daysOf));
  // The latest quotes of a common word show how common it is in the rest.
  const count = (places: readonly number[]): number =>
    isCut(places) ? Math.min(shelf.size, (MAX_POSTINGS * longest) / daysOf(places)) : places.length;
  const counts = words.map(({ inText, asSpeaker }) => ({ inText: count(inText), asSpeaker: count(asSpeaker) }));

  // An old quote is missing from a list that was cut. It is found again among those that hold a rarer word too.
  const rare = words.filter(({ inText }) => inText.length > 0 && !isCut(inText)).map(({ term }) => term);
  const common = words.filter(({ inText }) => isCut(inText)).map(({ term }) => [term]);
  const allCommon = common.length > 1 ? await holding(...common) : [];
  const completed = async (terms: readonly string[], places: number[]): Promise<number[]> => {
    const last = places.at(-1) ?? 0;
    if (!isCut(places)) return places;
    const isCommon = common.some(([term]) => term === terms[0]);
    const older = [
      ...(rare.length > 0 ? await holding(terms, rare) : isCommon || !common[0] ? [] : await holding(terms, ...common)),
      ...(isCommon ? allCommon : []),
    ];
    return [...places, ...new Set(older.filter((place) => place < last))];
  };

  const scores = new Map<number, number>();
  const change = (places: readonly number[], first: number, factor: number, weight: number): void => {
    for (const place of places) {
      const seq = (place % MAX_SEQ) | 0;
      scores.set(seq, (scores.get(seq) ?? first + place * LATER) * factor + weight);
    }
  };
  for (const [index, { term, inText }] of words.entries()) {
    const weight = weightOfWord(question.wanted[index], counts[index], shelf.size);
    change(await completed([term], inText), 0, 1, weight);
  }
  const favour = (places: readonly number[], factor: number): void => change(places, 1, factor, 0);
  for (const [index, { asSpeaker }] of words.entries())
    favour(await completed([question.wanted[index]?.speaker ?? ''], asSpeaker), SPEAKER_FACTOR);
  if (question.dates.length > 0) favour(await completed(question.dates, await holding(question.dates)), DATE_FACTOR);
  return { seqs: best(scores, Math.max(SEEDS, least)), counts };
}

function isCut(places: readonly number[]): boolean {
  return places.length === MAX_POSTINGS;
}

/** Quotes that were stored one after the other were mostly said so, which is close enough for a first choice. */
function best(scores: ReadonlyMap<number, number>, count: number): number[] {
  const floor =
    Float64Array.from(scores.values())
      .sort()
      .at(-count * 4) ?? 0;
  const scored: [number, number][] = [];
  for (const [seq, own] of scores) {
    if (own < floor) continue;
    scored.push([seq, own + NEIGHBOUR_SHARE * Math.max(scores.get(seq - 1) ?? 0, scores.get(seq + 1) ?? 0)]);
  }
  return scored
    .sort((a, b) => b[1] - a[1] || b[0] - a[0])
    .slice(0, count)
    .map(([seq]) => seq);
}

/** The seeds with the messages around them, in the order in which they were said in each channel or thread. */
export async function withNeighbours(
  { db, dialect }: Store,
  seeds: readonly number[],
  withVectors: boolean,
): Promise<Said[]> {
  if (seeds.length === 0) return [];
  const edge = (side: '<' | '>', order: 'desc' | 'asc', otherwise: number) =>
    sql`coalesce((select at from quotes as edge where edge.source = seed.source and edge.thread = seed.thread
      and edge.at ${sql.raw(side)} seed.at order by edge.at ${sql.raw(order)} limit 1 offset ${sql.lit(REACH)}), ${sql.lit(otherwise)})`;
  // Many records can share one time, as mails without a date do, and then only the seed itself is taken from them.
  const { rows } =
    await sql<Said>`select seq, source, thread, at, terms, traits, embedded, ${sql.raw(withVectors ? 'vector' : 'null as vector')}
    from quotes where forgotten_at is null and seq in (
      select near.seq from quotes as seed cross join quotes as near
      where ${among(sql`seed.seq`, seeds, dialect)} and near.source = seed.source and near.thread = seed.thread
      and near.at > ${edge('<', 'desc', -1)} and near.at < ${edge('>', 'asc', Number.MAX_SAFE_INTEGER)}
      and (near.at <> seed.at or near.seq = seed.seq))`.execute(db);
  return rows.sort(
    (a, b) => a.source - b.source || Number(a.thread > b.thread) - Number(a.thread < b.thread) || a.at - b.at,
  );
}
