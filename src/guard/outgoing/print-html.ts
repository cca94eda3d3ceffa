import type { Block, Span } from './document.js';

// Mail programs drop style sheets, so each element carries its own style.
const STYLES = {
  page: 'max-width:640px;margin:0 auto;padding:24px 20px;font:15px/1.55 -apple-system,Segoe UI,Roboto,Helvetica,Arial,sans-serif;color:#1d2422;background:#ffffff',
  title: 'margin:0 0 6px;font-size:22px;line-height:1.3',
  heading: 'margin:24px 0 8px;padding-top:14px;border-top:1px solid #e2e0d8;font-size:16px',
  paragraph: 'margin:8px 0',
  quote: 'margin:8px 0;padding-left:12px;border-left:3px solid #e2e0d8',
  code: 'margin:8px 0;padding:10px;background:#f1f0eb;white-space:pre-wrap',
  cell: 'padding:4px 12px 4px 0;text-align:left;vertical-align:top',
  footer: 'margin-top:24px;padding-top:8px;border-top:1px solid #e2e0d8;font-size:13px;color:#5b625f',
};

/** Checked blocks as the HTML part of a mail. A span with a `url` is the only thing that becomes a link, and nothing is loaded. */
export function printHtml(blocks: readonly Block[], footer: readonly Block[]): string {
  const notes = footer.length > 0 ? `<div style="${STYLES.footer}">${htmlOf(footer)}</div>` : '';
  const head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">';
  return `<!doctype html><html><head>${head}</head><body><div style="${STYLES.page}">${htmlOf(blocks)}${notes}</div></body></html>`;
}

function htmlOf(blocks: readonly Block[]): string {
  const element = (tag: string, style: string, inner: string): string =>
    `<${tag} dir="auto" style="${style}">${inner}</${tag}>`;
  const print = (block: Block, index: number): string => {
    switch (block.type) {
      case 'heading':
        return index === 0
          ? element('h1', STYLES.title, spansOf(block.spans))
          : element('h2', STYLES.heading, spansOf(block.spans));
      case 'paragraph':
        return element('p', STYLES.paragraph, spansOf(block.spans));
      case 'quote':
        return element('blockquote', STYLES.quote, spansOf(block.spans));
      case 'code':
        return element('pre', STYLES.code, spansOf(block.spans));
      case 'item': {
        const style = `margin:6px 0;padding-left:${22 * (block.depth + 1)}px`;
        const item = `<li${block.number === undefined ? '' : ` value="${block.number}"`}>${spansOf(block.spans)}</li>`;
        return element(block.number === undefined ? 'ul' : 'ol', style, item);
      }
      case 'table': {
        const rows = block.rows.map((row, at) =>
          row.map((cell) => element(at === 0 ? 'th' : 'td', STYLES.cell, spansOf(cell))).join(''),
        );
        return `<table><tr>${rows.join('</tr><tr>')}</tr></table>`;
      }
    }
  };
  return blocks.map(print).join('\n');
}

function spansOf(spans: readonly Span[]): string {
  const escaped = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return spans
    .map(({ text, bold, italic, strike, code, url }) => {
      const tags = Object.entries({ code, strong: bold, em: italic, s: strike }).filter(([, isOn]) => isOn);
      const inner = tags.reduce((html, [tag]) => `<${tag}>${html}</${tag}>`, escaped(text).replaceAll('\n', '<br>'));
      return url ? `<a href="${escaped(url)}" style="color:#0f6f68">${inner}</a>` : inner;
    })
    .join('');
}
