import { literal } from '../../bot/say.js';
import type { Sign } from '../../guard/signs.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';

/** One new record. */
export type Item = {
  /** Its number in the run, by which the model cites it. */
  readonly number: number;
  readonly seq: number;
  readonly key: string;
  readonly source: QuoteSource;
  /** In milliseconds. */
  readonly at: number;
  readonly author: string;
  readonly text: string;
  readonly url: string;
  readonly sort: 'owed' | 'mention' | 'question' | 'bulk' | 'own' | 'plain';
  readonly signs: readonly Sign[];
};

/** A mail by its subject and its first words, on one line. */
export function gistOf({
  source,
  text,
}: {
  readonly source: { readonly system: string };
  readonly text: string;
}): string {
  const [heading = '', subject] =
    source.system === 'mail' ? (/^(?:Subject: (.*)\n)?(?:(?:From|To): .*(?:\n|$))*/.exec(text) ?? []) : [];
  return [subject, text.slice(heading.length).trim()].filter(Boolean).join(' – ').replace(/\s+/g, ' ');
}

/** Markdown: its author, as a link to its record. Anybody can put any name on a mail, so its address follows. */
export function linkTo({ author, url }: Item): string {
  const [, name = '', address] = /^(.*?) ?\(?([^\s()]+@[^\s()]+)?\)?$/.exec(author) ?? [];
  const words =
    (address ? name : author)
      .replace(/[.:/@]/g, ' ')
      .trim()
      .slice(0, 50)
      .toWellFormed() || 'Mail';
  return `[${literal(words)}](${url})${address ? ` (${literal(address)})` : ''}`;
}

export function countItems(items: readonly Item[]): string {
  const mails = items.filter(({ source }) => source.system === 'mail').length;
  const part = (count: number, noun: string): string[] =>
    count > 0 ? [`${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`] : [];
  return [...part(mails, 'mail'), ...part(items.length - mails, 'message')].join(' and ');
}

export function bySource(items: readonly Item[]): [QuoteSource, Item[]][] {
  const groups = new Map<QuoteSource, Item[]>();
  for (const item of items) if (groups.get(item.source)?.push(item) === undefined) groups.set(item.source, [item]);
  return [...groups];
}
