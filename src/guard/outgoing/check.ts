import { webUrl } from '../find-links.js';
import { stripInvisible } from '../invisible.js';
import { placeholder, type Scrubber } from '../secrets.js';
import { disarm } from './disarm.js';
import { type Block, editSpans, type Span, textOf } from './document.js';
import { pointersFor } from './links.js';
import { readMarkdown } from './markdown.js';

declare const checked: unique symbol;

/** Text that may leave Sayso. Only this file makes one. It is plain data, and can be stored as JSON. */
export type Checked = { readonly [checked]: true; readonly blocks: readonly Block[]; readonly scrubbed: boolean };

/** A piece of a line that code writes. A string is taken literally, whoever wrote it; a link is one that code built. */
export type Phrase = string | { readonly words: string; readonly url: string };

/** The one way out for the model's text. `accounted` are the URLs that may stay live. */
export function checkMarkdown(markdown: string, accounted: readonly string[], scrubber: Scrubber): Checked {
  const live = canonical(accounted);
  const visible = stripInvisible(markdown).trim();
  // Scrubbed as written too: a private key, or a password in a table, spans what the parser takes apart.
  const clean = scrubber.scrub(visible);
  return settle(readMarkdown(clean, pointersFor(live)), live, scrubber, clean !== visible);
}

/** The same way out for lines that code writes around other people's text. */
export function checkLines(
  lines: readonly (Phrase | readonly Phrase[])[],
  scrubber: Scrubber,
  accounted: readonly string[] = [],
): Checked {
  const spans = lines.flatMap((line, index): Span[] => [
    ...(index > 0 ? [{ text: '\n' }] : []),
    ...[line]
      .flat()
      .map((part) => (typeof part === 'string' ? { text: part } : { text: part.words, url: webUrl(part.url) })),
  ]);
  return settle([{ type: 'paragraph', spans }], canonical(accounted), scrubber, false);
}

export function joinChecked(...parts: readonly Checked[]): Checked {
  return seal({ blocks: parts.flatMap(({ blocks }) => blocks), scrubbed: parts.some(({ scrubbed }) => scrubbed) });
}

/** For the model's part of a text whose headings are code's. */
export function withoutHeadings({ blocks, scrubbed }: Checked): Checked {
  const lowered = (block: Block): Block =>
    block.type === 'heading'
      ? { type: 'paragraph', spans: block.spans.map((span) => ({ ...span, bold: true })) }
      : block;
  return seal({ blocks: blocks.map(lowered), scrubbed });
}

function seal(text: Omit<Checked, typeof checked>): Checked {
  return text as Checked;
}

function canonical(urls: readonly string[]): Set<string> {
  return new Set(urls.flatMap((url) => webUrl(url) ?? []));
}

function settle(draft: readonly Block[], live: ReadonlySet<string>, scrubber: Scrubber, wasScrubbed: boolean): Checked {
  let scrubbed = wasScrubbed;
  const line = (raw: readonly Span[]): readonly Span[] => {
    // Entities can spell invisible characters and credentials, so both are looked for again in the parsed text.
    let spans: readonly Span[] = raw
      .map((span) => ({ ...span, text: stripInvisible(span.text) }))
      .filter(({ text }) => text);
    const secrets = scrubber.find(textOf(spans));
    scrubbed ||= secrets.length > 0;
    spans = editSpans(
      spans,
      secrets.map((secret) => ({ ...secret, text: placeholder(secret) })),
    );
    return disarm(spans, live);
  };
  const blocks = draft
    .map(
      (block): Block =>
        block.type === 'table'
          ? { ...block, rows: block.rows.map((row) => row.map(line)) }
          : { ...block, spans: line(block.spans) },
    )
    .filter((block) => block.type === 'table' || block.spans.length > 0);
  return seal({ blocks, scrubbed });
}
