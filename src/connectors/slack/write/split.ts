import { chunk } from '../../../guard/chunk.js';
import { type Block, type Span, textOf } from '../../../guard/outgoing/document.js';
import { printPlain } from '../../../guard/outgoing/print.js';
import { MESSAGE_TEXT, TABLE_COLUMNS, TABLE_ROWS } from './limits.js';

type Table = Extract<Block, { type: 'table' }>;
type Row = Table['rows'][number];

/** Groups blocks into messages that Slack will take. Slack shows a table last, so a table ends its message. */
export function splitMessage(blocks: readonly Block[]): Block[][] {
  const messages: Block[][] = [];
  let room = 0;
  for (const block of blocks.flatMap(splitBlock)) {
    const size = printPlain([block]).length + 2;
    if (size > room) {
      messages.push([]);
      room = MESSAGE_TEXT;
    }
    messages.at(-1)?.push(block);
    room = block.type === 'table' ? 0 : room - size;
  }
  return messages;
}

function splitBlock(block: Block): Block[] {
  if (block.type === 'table') return splitTable(block);
  if (printPlain([block]).length <= MESSAGE_TEXT) return [block];
  const groups: Span[][] = [];
  let room = 0;
  for (const span of block.spans.flatMap((whole) =>
    chunk(whole.text, MESSAGE_TEXT - 200).map((text) => ({ ...whole, text })),
  )) {
    const size = span.text.length + (span.url?.length ?? 0);
    if (size > room) {
      groups.push([]);
      room = MESSAGE_TEXT - 200;
    }
    groups.at(-1)?.push(span);
    room -= size;
  }
  return groups.map((spans, index) =>
    index > 0 && block.type === 'item' ? { type: 'paragraph', spans } : { ...block, spans },
  );
}

/** Each piece repeats the header. A table that Slack cannot hold is given a row at a time, as "header: value" lines. */
function splitTable({ rows }: Table): Block[] {
  const [header = [], ...body] = rows;
  const sizeOf = (row: Row): number =>
    row.flat().reduce((sum, span) => sum + span.text.length + (span.url?.length ?? 0), row.length * 3);
  if (header.length > TABLE_COLUMNS || rows.some((row) => sizeOf(row) > MESSAGE_TEXT / 2)) {
    const lines = (row: Row): Span[] =>
      row.flatMap((cell, column) => [
        { text: `${column > 0 ? '\n' : ''}${row === header ? '-' : textOf(header[column] ?? [])}: `, bold: true },
        ...cell,
      ]);
    return (body.length > 0 ? body : [header]).flatMap((row) => splitBlock({ type: 'paragraph', spans: lines(row) }));
  }
  const pieces: Row[][] = [[header]];
  let room = MESSAGE_TEXT - sizeOf(header);
  for (const row of body) {
    if (sizeOf(row) > room || pieces.at(-1)?.length === TABLE_ROWS) {
      pieces.push([header]);
      room = MESSAGE_TEXT - sizeOf(header);
    }
    pieces.at(-1)?.push(row);
    room -= sizeOf(row);
  }
  return pieces.map((piece) => ({ type: 'table', rows: piece }));
}
