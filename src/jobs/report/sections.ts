import { excerpt, literal } from '../../bot/say.js';
import { SIGN_WORDS } from '../../guard/signs.js';
import type { Item } from '../news/item.js';
import { bySource, countItems, gistOf, linkTo } from '../news/item.js';

// Markdown that code writes. All that somebody else wrote stands in it as literal text.

const MAX_LISTED = 10;
const GIST = 140;

function lineFor(item: Item, withSource: boolean): string {
  return `- ${linkTo(item)}${withSource && item.source.system !== 'mail' ? ` in ${literal(item.source.name)}` : ''}: ${literal(excerpt(gistOf(item), GIST))}`;
}

function listed(title: string, items: readonly Item[], withSource: boolean): string[] {
  if (items.length === 0) return [];
  const newest = items.toSorted((a, b) => a.at - b.at).slice(-MAX_LISTED);
  const more =
    items.length > newest.length ? ` (the latest ${newest.length} of ${items.length.toLocaleString('en')})` : '';
  return [`**${title}**${more}`, newest.map((item) => lineFor(item, withSource)).join('\n')];
}

/** The items that come first in a digest. A mention matters to the owner alone. */
export function pressing(items: readonly Item[], isForOwner: boolean): Item[] {
  return items.filter(
    ({ sort, signs }) =>
      signs.length === 0 && (sort === 'owed' || sort === 'question' || (sort === 'mention' && isForOwner)),
  );
}

export function pressingSection(items: readonly Item[], olderOwed: number, isForOwner: boolean): string[] {
  const of = (sort: Item['sort']): Item[] => items.filter((item) => item.sort === sort);
  const lines = [
    ...listed('Replies owed', of('owed'), false),
    ...(olderOwed > 0
      ? [`${olderOwed} earlier ${olderOwed === 1 ? 'mail still waits' : 'mails still wait'} for a reply.`]
      : []),
    ...listed('Mentions', of('mention'), true),
    ...listed('Questions without an answer', of('question'), true),
  ];
  return lines.length > 0 ? [`## ${isForOwner ? 'Needs you' : 'Needs an answer'}`, ...lines] : [];
}

export function groupedLists(items: readonly Item[]): string[] {
  return bySource(items).flatMap(([source, own]) => listed(literal(source.name), own, false));
}

/** Turns the model's numbers into links. A number that names no record which it read is dropped. */
export function withCitations(text: string, read: readonly Item[]): { markdown: string; cited: Item[] } {
  const byNumber = new Map(read.map((item) => [item.number, item]));
  const cited = new Set<Item>();
  const markdown = text.replace(
    / ?(?:\[\d{1,5}(?:, ?\d{1,5})*\](?!\(),? ?)*\[\d{1,5}(?:, ?\d{1,5})*\](?!\()/g,
    (numbers) => {
      const items = [...new Set(numbers.match(/\d+/g))].flatMap((number) => byNumber.get(Number(number)) ?? []);
      for (const item of items) cited.add(item);
      return items.length > 0 ? ` · ${items.map(linkTo).join(', ')}` : '';
    },
  );
  return { markdown, cited: [...cited] };
}

export function flaggedSection(items: readonly Item[]): string[] {
  const flagged = items.filter(({ signs }) => signs.length > 0);
  if (flagged.length === 0) return [];
  const lines = flagged
    .slice(-MAX_LISTED)
    .map(
      (item) =>
        `- ${linkTo(item)}, ${literal(excerpt(gistOf(item), 50))}: it ${item.signs.map((sign) => SIGN_WORDS[sign]).join('; it ')}.`,
    );
  const more = flagged.length > lines.length ? [`And ${flagged.length - lines.length} more.`] : [];
  return ['## Flagged', lines.join('\n'), ...more];
}

/** A sentence on items that get no line of their own. */
export function tallyOf(what: string, items: readonly Item[]): string[] {
  const counts = bySource(items).map(([source, own]) => `${countItems(own)} in ${source.name}`);
  return counts.length > 0 ? [`${what}: ${counts.join(', ')}.`] : [];
}
