import type { Child, FC } from 'hono/jsx';
import type { Checked } from '../../guard/outgoing/check.js';
import type { Block, Span } from '../../guard/outgoing/document.js';

type Item = Extract<Block, { type: 'item' }>;

/** Checked text as HTML. A span with a `url` is the only thing that becomes a link. */
export const Prose: FC<{ text: Checked }> = ({ text }) => <div class="prose">{blocksOf(text.blocks)}</div>;

function blocksOf(blocks: readonly Block[]): Child[] {
  return blocks.map((block, index) => {
    if (block.type !== 'item') return blockOf(block);
    if (blocks[index - 1]?.type === 'item') return null;
    const end = blocks.findIndex((later, at) => at > index && later.type !== 'item');
    return listsOf(blocks.slice(index, end < 0 ? undefined : end).filter((item) => item.type === 'item'));
  });
}

function blockOf(block: Exclude<Block, Item>): Child {
  switch (block.type) {
    case 'paragraph':
      return <p dir="auto">{spansOf(block.spans)}</p>;
    case 'heading':
      // The model's headings stay out of the page's own outline.
      return (
        <p class="heading" dir="auto">
          {spansOf(block.spans)}
        </p>
      );
    case 'quote':
      return <blockquote dir="auto">{spansOf(block.spans)}</blockquote>;
    case 'code':
      return <pre>{spansOf(block.spans.map(({ text, url }) => ({ text, url })))}</pre>;
    case 'table': {
      const [header = [], ...rows] = block.rows;
      return (
        <div class="scroll" tabindex={0}>
          <table>
            <thead>
              <tr>
                {header.map((cell) => (
                  <th>{spansOf(cell)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr>
                  {row.map((cell) => (
                    <td>{spansOf(cell)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      );
    }
  }
}

/** Nests a run of items by their depth. */
function listsOf(items: readonly Item[]): Child[] {
  const lists: { start?: number; entries: { item: Item; inner: Item[] }[] }[] = [];
  for (const item of items) {
    const list = lists.at(-1);
    const parent = list?.entries.at(-1);
    if (parent && item.depth > parent.item.depth) parent.inner.push(item);
    else if (list && (list.start === undefined) === (item.number === undefined)) list.entries.push({ item, inner: [] });
    else lists.push({ start: item.number, entries: [{ item, inner: [] }] });
  }
  return lists.map(({ start, entries }) => {
    const children = entries.map(({ item, inner }) => (
      <li dir="auto">
        {spansOf(item.spans)}
        {listsOf(inner)}
      </li>
    ));
    return start === undefined ? <ul>{children}</ul> : <ol start={start}>{children}</ol>;
  });
}

function spansOf(spans: readonly Span[]): Child[] {
  return spans.map(({ text, bold, italic, strike, code, url }) => {
    let node: Child = code ? <code>{text}</code> : text;
    if (bold) node = <strong>{node}</strong>;
    if (italic) node = <em>{node}</em>;
    if (strike) node = <s>{node}</s>;
    return url ? (
      <a href={url} rel="noreferrer">
        {node}
      </a>
    ) : (
      node
    );
  });
}
