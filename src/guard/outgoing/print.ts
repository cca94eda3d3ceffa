import { type Block, type Span, textOf } from './document.js';

type Inline = (spans: readonly Span[]) => string;

/** Checked blocks for a terminal, a notification, or any other place without formatting. */
export function printPlain(blocks: readonly Block[]): string {
  return print(blocks, plainSpans, '');
}

/** Checked blocks as Markdown again, for a person to read on a card and to edit. */
export function printMarkdown(blocks: readonly Block[]): string {
  return print(blocks, markdownSpans, '```');
}

/** Checked blocks for another system that renders Markdown, in which no text can turn into a link, an image or a tag. */
export function printEscaped(blocks: readonly Block[]): string {
  const code = blocks.flatMap((block) => (block.type === 'code' ? (textOf(block.spans).match(/`+/g) ?? []) : []));
  return print(blocks, escapedSpans, '`'.repeat(code.reduce((most, { length }) => Math.max(most, length + 1), 3)));
}

function print(blocks: readonly Block[], inline: Inline, fence: string): string {
  const printBlock = (block: Block): string => {
    switch (block.type) {
      case 'paragraph':
        return inline(block.spans);
      case 'heading':
        return `${fence && '## '}${inline(block.spans)}`;
      case 'quote':
        return inline(block.spans).replace(/^/gm, '> ');
      case 'code':
        return fence ? `${fence}\n${textOf(block.spans)}\n${fence}` : plainSpans(block.spans);
      case 'item':
        return `${'    '.repeat(block.depth)}${block.number === undefined ? '-' : `${block.number}.`} ${inline(block.spans)}`;
      case 'table':
        return printTable(block.rows.map((row) => row.map((cell) => inline(cell).replaceAll('\n', ' '))));
    }
  };
  const gap = (index: number): string =>
    blocks[index]?.type === 'item' && blocks[index - 1]?.type === 'item' ? '\n' : '\n\n';
  return blocks.map((block, index) => (index > 0 ? gap(index) : '') + printBlock(block)).join('');
}

const MAX_PADDING = 30;

function printTable(rows: readonly (readonly string[])[]): string {
  const [header = [], ...body] = rows;
  const widths = header.map((_, column) =>
    Math.min(MAX_PADDING, Math.max(1, ...rows.map((row) => row[column]?.length ?? 0))),
  );
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n');
}

/** A live URL is set off from what follows it, or a client would take that text as a part of the URL. */
function plainSpans(spans: readonly Span[]): string {
  return spans
    .map(({ text, url }, index) => {
      const next = spans[index + 1];
      if (!url || next?.url === url) return text;
      if (text !== url && `${text}/` !== url) return `${text} <${url}>`;
      const apart = /^\s/.test(next?.text ?? ' ') && /\s$/.test(spans[index - 1]?.text ?? ' ');
      return apart ? text : `<${text}>`;
    })
    .join('');
}

function markdownSpans(spans: readonly Span[]): string {
  return spans
    .map((span) => {
      const mark = `${span.strike ? '~~' : ''}${span.bold ? '**' : ''}${span.italic ? '*' : ''}${span.code ? '`' : ''}`;
      const core = span.text.trim();
      const styled = core ? span.text.replace(core, () => `${mark}${core}${[...mark].reverse().join('')}`) : span.text;
      return span.url && span.url !== span.text ? `[${styled}](${span.url})` : styled;
    })
    .join('');
}

function escapedSpans(spans: readonly Span[]): string {
  const escaped = (text: string): string =>
    text
      .replace(/[\\`]|~(?=~~)|^[(:]|(?<=\])[(:]|!$/g, '\\$&')
      .replace(/&(?=#|\w+;|\w*$)/g, '&amp;')
      .replace(/<(?![\s\d=])/g, '&lt;');
  return spans
    .map((span, index) => {
      const isCode = span.code && !/[`|\n]/.test(span.text) && !spans[index - 1]?.code;
      const styled = markdownSpans([
        isCode ? { ...span, url: undefined } : { ...span, url: undefined, code: undefined, text: escaped(span.text) },
      ]);
      return span.url ? `[${styled}](<${span.url.replaceAll('\\', '%5C').replaceAll('`', '%60')}>)` : styled;
    })
    .join('');
}
