import { type Block, type Span, textOf } from '../../../guard/outgoing/document.js';
import type { SlackBlock } from './elements.js';

const MAX_INDENT = 6;

type Part = { type: string; elements: object[]; style?: string; indent?: number; offset?: number };
type Table = Extract<Block, { type: 'table' }>;

/** Checked blocks as rich text, where words are only ever words: nothing in them can be a mention or a link. */
export function richText(blocks: readonly Block[]): SlackBlock[] {
  const result: SlackBlock[] = [];
  let parts: Part[] | undefined;
  for (const [index, block] of blocks.entries()) {
    if (block.type === 'table') {
      result.push(tableBlock(block));
      parts = undefined;
      continue;
    }
    if (!parts) {
      parts = [];
      result.push({ type: 'rich_text', elements: parts });
    }
    if (block.type === 'item') addItem(parts, block);
    else if (block.type === 'code')
      parts.push({
        type: 'rich_text_preformatted',
        elements: elementsOf(block.spans.map(({ text, url }) => ({ text, url }))),
      });
    else if (block.type === 'quote') parts.push({ type: 'rich_text_quote', elements: elementsOf(block.spans) });
    else {
      const spans = block.type === 'heading' ? block.spans.map((span): Span => ({ ...span, bold: true })) : block.spans;
      // Slack runs sections together, so the gap between paragraphs is ours to write.
      const next = blocks[index + 1]?.type;
      const gap = next === 'paragraph' || next === 'heading' ? '\n\n' : '\n';
      const lead = blocks[index - 1]?.type === 'item' ? [{ text: '\n' }] : [];
      parts.push(section([...lead, ...spans, ...(next && next !== 'table' ? [{ text: gap }] : [])]));
    }
  }
  return result;
}

function addItem(parts: Part[], { spans, depth, number }: Extract<Block, { type: 'item' }>): void {
  const style = number === undefined ? 'bullet' : 'ordered';
  const indent = Math.min(depth, MAX_INDENT);
  const last = parts.at(-1);
  const continues = number === undefined || number === (last?.offset ?? 0) + (last?.elements.length ?? 0) + 1;
  if (last?.style === style && last.indent === indent && continues) last.elements.push(section(spans));
  else
    parts.push({
      type: 'rich_text_list',
      style,
      indent,
      ...(number && number > 1 && { offset: number - 1 }),
      elements: [section(spans)],
    });
}

function tableBlock({ rows }: Table): SlackBlock {
  const columns = rows[0]?.map((_, column) => column) ?? [];
  const cell = (spans: readonly Span[], isHeader: boolean): object => {
    if (textOf(spans).trim() === '') return { type: 'raw_text', text: ' ' };
    return {
      type: 'rich_text',
      elements: [section(isHeader ? spans.map((span) => ({ ...span, bold: true })) : spans)],
    };
  };
  return {
    type: 'table',
    column_settings: columns.map(() => ({ is_wrapped: true })),
    rows: rows.map((row, index) => columns.map((column) => cell(row[column] ?? [], index === 0))),
  };
}

function section(spans: readonly Span[]): Part {
  return { type: 'rich_text_section', elements: elementsOf(spans) };
}

function elementsOf(spans: readonly Span[]): object[] {
  return spans.map(({ text, url, ...style }) => ({
    ...(url ? { type: 'link', url, text } : { type: 'text', text }),
    ...(Object.keys(style).length > 0 && { style }),
  }));
}
