import { type DocumentText, extracted } from './document-text.js';
import { trimPage } from './html/page.js';
import { parseHtml } from './html/parse.js';
import { render } from './html/render.js';
import { MAX_CHARACTERS } from './limits.js';
import { withinTime } from './within-time.js';

export const HTML_TIMEOUT_MS: number = 2_000;

/** `hidden` is what the markup holds and a person would not see. It is there to be searched for signs, never shown. */
export type HtmlText = DocumentText & { readonly hidden?: string };

/** The text that a person would see on a desktop screen. Never throws, fetches nothing and runs no script. With `pageUrl`, it is read as a web page. */
export function readHtml(html: string, timeoutMs: number = HTML_TIMEOUT_MS, pageUrl?: string): HtmlText {
  return withinTime(timeoutMs, (): HtmlText => {
    const { document, sheets, gap } = parseHtml(html);
    const title = pageUrl && trimPage(document, pageUrl);
    const { text: body, hidden } = render(document, sheets);
    const text = title && body ? `${title}\n\n${body}` : body;
    const result: DocumentText = text === '' && gap ? { kind: 'skipped', reason: gap } : extracted(text, gap);
    return { ...result, hidden: hidden.slice(0, MAX_CHARACTERS) };
  });
}
