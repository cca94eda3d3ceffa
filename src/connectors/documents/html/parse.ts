import { type Document, DomHandler, type Element } from 'domhandler';
import { Parser } from 'htmlparser2';

const MAX_MARKUP = 2_000_000;
/** The parser takes time in the square of the depth, and the renderer recurses. */
const MAX_DEPTH = 1_000;
const EMBEDDED_FILE = /(["'(]data:[\w/+.-]{1,60};base64,)[\w+/=\r\n]+/g;

/** `sheets` are the style elements, and `gap` says why the end of the document is missing. */
export type ParsedHtml = { readonly document: Document; readonly sheets: readonly Element[]; readonly gap?: string };

export function parseHtml(html: string): ParsedHtml {
  // One pasted picture can be larger than the limit, and holds no text.
  const markup = html.length > MAX_MARKUP ? html.replace(EMBEDDED_FILE, '$1') : html;
  const sheets: Element[] = [];
  let gap = markup.length > MAX_MARKUP ? 'its markup is too long to be read to the end' : undefined;

  class Builder extends DomHandler {
    override onopentag(name: string, attributes: Record<string, string>): void {
      super.onopentag(name, attributes);
      const element = this.tagStack.at(-1);
      if (element && 'attribs' in element && name === 'style') sheets.push(element);
      if (this.tagStack.length <= MAX_DEPTH) return;
      gap = 'its markup is nested too deeply to be read to the end';
      parser.pause();
    }
  }
  const builder = new Builder();
  const parser = new Parser(builder);
  parser.end(markup.slice(0, MAX_MARKUP));
  return { document: builder.root, sheets, gap };
}
