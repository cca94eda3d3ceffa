import { type ChildNode, type Document, type Element, isComment, isTag, isText } from 'domhandler';
import { Lines } from './lines.js';
import { isSeen, type Look, lookOf, PAGE } from './look.js';
import { cascadeOf, type Style } from './styles.js';

const PARAGRAPHS = new Set('p h1 h2 h3 h4 h5 h6 blockquote pre'.split(' '));
const BLOCKS = new Set(
  `address article aside body caption center dd details dialog div dl dt fieldset figcaption figure footer form header hr
  legend li main nav ol option section summary table textarea title tr ul`.split(/\s+/),
);
const STRUCK = new Set(['del', 's', 'strike']);
const RULE = '_'.repeat(32);
/** A longer address is nearly always a tracker, and only its site is worth reading. */
const LONGEST_LINK = 300;
const EMOJI = /^(?:\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200D|\uFE0F){1,8}$/u;

/** Quotations get a `>` on each line, as in plain mail, and table cells a tab between them. */
export function render(document: Document, sheets: readonly Element[]): { text: string; hidden: string } {
  const styleOf = cascadeOf(sheets);
  const shown = new Lines();
  const hidden = new Lines();
  const asides: string[] = [];
  let linkWords: string | undefined;

  function write(text: string, look: Look): void {
    // A space is as visible in one colour or size as in another.
    const lines = isSeen(look) || (!look.gone && text.trim() === '') ? shown : hidden;
    if (lines === shown) {
      hidden.write(' ');
      if (linkWords !== undefined) linkWords += text;
    }
    if (!look.keepsLines) {
      lines.write(text);
      return;
    }
    text.split(/\r?\n/).forEach((line, index) => {
      if (index > 0) lines.lineBreak();
      lines.write(line, true);
    });
  }

  function walk(nodes: readonly ChildNode[], look: Look): void {
    let number = 0;
    for (const node of nodes) {
      if (isText(node)) write(node.data, look);
      else if (isComment(node)) asides.push(node.data);
      else if (isTag(node) && node.name !== 'style' && node.name !== 'script') {
        visit(node, look, node.name === 'li' ? ++number : 0);
      }
    }
  }

  function visit(element: Element, parent: Look, number: number): void {
    const { name, attribs } = element;
    const style = styleOf(element);
    const look = lookOf(element, style, parent);
    const lines = look.gone ? hidden : shown;
    const breaks = breaksAround(element, style);
    // Gmail indents with a quotation that has no bar.
    const quotes = name === 'blockquote' && (style.get('border') !== 'none' || attribs.type === 'cite');

    lines.block(breaks);
    hidden.block(name === 'br' ? 1 : breaks);
    if (attribs.title) asides.push(attribs.title);
    if (attribs.alt && EMOJI.test(attribs.alt)) write(attribs.alt, look);
    else if (attribs.alt) asides.push(attribs.alt);
    if (name === 'br') lines.lineBreak();
    else if (name === 'hr') lines.write(RULE);
    else if (name === 'td' || name === 'th') lines.cell();
    else if (name === 'li') lines.item(markerOf(element, number));
    else if (name === 'a') linkWords = '';
    else if (name === 'button' || style.get('display') === 'inline-block') lines.write(' ');

    if (quotes) lines.quoteDepth++;
    // Run together or left out, these would change a figure, or move it to another column.
    const isStruck = STRUCK.has(name) && element.children.length > 0;
    if (name === 'sup' && /^[\d+−-]/.test(firstTextOf(element))) write('^', look);
    if (name === 'td' && isBlank(element) && isInDataTable(element)) write('–', look);
    if (isStruck) write('~~', look);
    walk(element.children, look);
    if (isStruck) write('~~', look);
    if (quotes) lines.quoteDepth--;

    if (name === 'li') lines.item('');
    if (name === 'a') {
      const target = targetOf(attribs.href ?? '', linkWords?.trim() ?? '');
      if (target) shown.link(target);
      linkWords = undefined;
    }
    lines.block(breaks);
  }

  walk(document.children, PAGE);
  return { text: shown.finish(), hidden: [hidden.finish(), ...asides].join('\n').trim() };
}

function breaksAround({ name, attribs }: Element, style: Style): number {
  // Word makes a paragraph of every line.
  if (PARAGRAPHS.has(name)) return attribs.class?.includes('Mso') ? 1 : 2;
  return BLOCKS.has(name) || style.get('display') === 'block' ? 1 : 0;
}

function firstTextOf({ children: [first] }: Element): string {
  return first && isTag(first) ? firstTextOf(first) : first && isText(first) ? first.data : '';
}

function isBlank({ children }: Element): boolean {
  return children.every((node) => isText(node) && node.data.trim() === '');
}

/** A table that lays a mail out has many empty cells, and no headings. */
function isInDataTable({ parent: row }: Element): boolean {
  const table = row?.parent && isTag(row.parent) && row.parent.name !== 'table' ? row.parent.parent : row?.parent;
  let first = table?.children.find((node) => isTag(node) && /^t(?:head|body|r)$/.test(node.name));
  if (first && isTag(first) && first.name !== 'tr') first = first.children.find(isTag);
  return first !== undefined && isTag(first) && first.children.some((cell) => isTag(cell) && cell.name === 'th');
}

function markerOf({ parent }: Element, number: number): string {
  if (!parent || !isTag(parent) || parent.name !== 'ol') return '- ';
  return `${number + (Number.parseInt(parent.attribs.start ?? '', 10) || 1) - 1}. `;
}

/** Where a link leads, unless it has no words or they say so already. */
function targetOf(href: string, words: string): string | undefined {
  if (words === '' || !URL.canParse(href)) return undefined;
  const url = new URL(href);
  if (!['http:', 'https:', 'mailto:'].includes(url.protocol)) return undefined;
  const target = url.protocol === 'mailto:' ? url.pathname : url.href;
  const bare = (text: string): string => text.replace(/^https?:\/\/|\/$/g, '').toLowerCase();
  if (bare(words) === bare(target)) return undefined;
  return target.length > LONGEST_LINK ? url.hostname.slice(0, LONGEST_LINK) : target;
}
