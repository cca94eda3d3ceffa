import type { Nodes, PhrasingContent, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmStrikethroughFromMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmStrikethrough } from 'micromark-extension-gfm-strikethrough';
import { gfmTable } from 'micromark-extension-gfm-table';
import type { Block, Span } from './document.js';

/** What becomes of the two nodes that point elsewhere. */
export type Pointers = { link(words: Span[], target: string): Span[]; image(target: string): Span[] };

const OPTIONS = {
  extensions: [gfmTable(), gfmStrikethrough({ singleTilde: false })],
  mdastExtensions: [gfmTableFromMarkdown(), gfmStrikethroughFromMarkdown()],
};
const NO_MARKUP = /^\p{L}[^\n*_`~[<&\\]*$/u;
// The parser's time grows with the square of nesting and of unmatched marks. No real answer comes near these.
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){20}|^[ \t]{200}|[*_~[]{60}/m;
const MAX_MARKS = 4_000;

/** Reads Markdown into the known blocks. Whatever else it holds, HTML included, becomes plain text. */
export function readMarkdown(markdown: string, pointers: Pointers): Block[] {
  const marks = markdown.match(/[*_~[\]]/g)?.length ?? 0;
  if (NO_MARKUP.test(markdown) || DEEP_NESTING.test(markdown) || marks > MAX_MARKS) {
    return [{ type: 'paragraph', spans: [{ text: markdown }] }];
  }
  const root = fromMarkdown(markdown, OPTIONS);
  const targets = new Map(definitionsIn(root).reverse());

  const inline = (nodes: readonly PhrasingContent[], style: Omit<Span, 'text'> = {}): Span[] =>
    nodes.flatMap((node): Span[] => {
      switch (node.type) {
        case 'strong':
          return inline(node.children, { ...style, bold: true });
        case 'emphasis':
          return inline(node.children, { ...style, italic: true });
        case 'delete':
          return inline(node.children, { ...style, strike: true });
        case 'inlineCode':
          return [{ ...style, text: node.value, code: true }];
        case 'break':
          return [{ text: '\n' }];
        case 'link':
          return pointers.link(inline(node.children, style), node.url);
        case 'linkReference':
          return pointers.link(inline(node.children, style), targets.get(node.identifier) ?? '');
        case 'image':
          return pointers.image(node.url);
        case 'imageReference':
          return pointers.image(targets.get(node.identifier) ?? '');
        default:
          return 'value' in node ? [{ ...style, text: node.value.replace(/^<br ?\/?>$/i, '\n') }] : [];
      }
    });

  const blocks = (nodes: readonly RootContent[], depth: number): Block[] =>
    nodes.flatMap((node): Block[] => {
      switch (node.type) {
        case 'paragraph':
        case 'heading':
          return [{ type: node.type, spans: inline(node.children) }];
        case 'code':
          return [{ type: 'code', spans: [{ text: node.value, code: true }] }];
        case 'html':
          return [{ type: 'paragraph', spans: [{ text: node.value }] }];
        case 'blockquote':
          return blocks(node.children, depth).map((inner) =>
            inner.type === 'paragraph' ? { ...inner, type: 'quote' } : inner,
          );
        case 'table':
          return [
            { type: 'table', rows: node.children.map((row) => row.children.map((cell) => inline(cell.children))) },
          ];
        case 'list':
          return node.children.flatMap((item, index): Block[] => {
            const inner = blocks(item.children, depth + 1);
            const lead = inner[0]?.type === 'paragraph' ? inner[0].spans : undefined;
            const number = node.ordered ? (node.start ?? 1) + index : undefined;
            return [{ type: 'item', spans: lead ?? [{ text: ' ' }], depth, number }, ...inner.slice(lead ? 1 : 0)];
          });
        default:
          return [];
      }
    });

  return blocks(root.children, 0);
}

function definitionsIn(node: Nodes): [identifier: string, url: string][] {
  if (node.type === 'definition') return [[node.identifier, node.url]];
  return 'children' in node ? node.children.flatMap(definitionsIn) : [];
}
