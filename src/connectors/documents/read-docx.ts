import mammoth from 'mammoth';
import { type DocumentText, extracted, skipped } from './document-text.js';

/** The part of mammoth's document tree that carries text. */
type Element = {
  readonly type: string;
  readonly children?: readonly Element[];
  readonly value?: string;
  readonly href?: string;
  readonly checked?: boolean;
  readonly colSpan?: number;
  readonly rowSpan?: number;
  readonly numbering?: { readonly level: string } | null;
};
type Tree = Element & { readonly notes: { resolve(reference: Element): { readonly body: readonly Element[] } | null } };

/** Word wraps an encrypted document in the container of the old .doc format. */
const OLE_SIGNATURE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

export async function readDocx(bytes: Uint8Array): Promise<DocumentText> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (buffer.subarray(0, OLE_SIGNATURE.length).equals(OLE_SIGNATURE)) {
    return skipped('it is protected by a password, or is in the old Word format');
  }
  let text = '';
  // mammoth's raw text loses rows and line breaks, so take its tree and leave it nothing to turn into HTML.
  const transformDocument = (tree: Tree): Tree => {
    text = textOf(tree, tree).trim();
    return { ...tree, children: [] };
  };
  try {
    await mammoth.convertToHtml({ buffer }, { transformDocument, includeEmbeddedStyleMap: false });
  } catch {
    return skipped('it is damaged or is not a Word document');
  }
  return extracted(text);
}

function textOf(element: Element, tree: Tree): string {
  const inner = (children = element.children ?? []): string => children.map((child) => textOf(child, tree)).join('');
  switch (element.type) {
    case 'text':
      return element.value ?? '';
    case 'tab':
      return '\t';
    case 'break':
      return '\n';
    case 'checkbox':
      return element.checked ? '[x]' : '[ ]';
    case 'hyperlink':
      return element.href ? `${inner()} (${element.href})` : inner();
    case 'noteReference':
      return ` [note: ${oneLine(inner(tree.notes.resolve(element)?.body))}]`;
    case 'paragraph':
      return `${element.numbering ? '- ' : ''}${inner()}\n`;
    case 'table':
      return `\n${rowsOf(element, tree).join('\n')}\n\n`;
    default:
      return inner();
  }
}

/** Word's own limit. A span is a number from the file, and must not decide how much is allocated. */
const MAX_COLUMNS = 63;

/** Merged cells are padded with empty ones, so that each value stays under its heading. */
function rowsOf(table: Element, tree: Tree): string[] {
  const coveredUntilRow: number[] = [];
  return (table.children ?? []).map((row, rowIndex) => {
    const cells: string[] = [];
    for (const cell of row.children ?? []) {
      if (cell.type !== 'tableCell') continue;
      while ((coveredUntilRow[cells.length] ?? 0) > rowIndex) cells.push('');
      for (let column = 0; column < Math.min(cell.colSpan || 1, MAX_COLUMNS); column++) {
        coveredUntilRow[cells.length] = rowIndex + (cell.rowSpan ?? 1);
        cells.push(column === 0 ? oneLine(textOf(cell, tree)).replaceAll('|', '\\|') : '');
      }
    }
    return `| ${cells.join(' | ')} |`;
  });
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
