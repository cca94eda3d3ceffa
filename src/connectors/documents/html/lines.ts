/** More marks than this tell a reader nothing, and would let a little markup make a lot of text. */
const MAX_QUOTE_MARKS = 8;

/** Collects running text into lines. Breaks and gaps are owed until words follow, so empty markup leaves no trace. */
export class Lines {
  quoteDepth = 0;
  private readonly done: string[] = [];
  private line = '';
  private links = new Set<string>();
  private gap = '';
  private marker = '';
  private owedBreaks = 0;

  /** `text` holds no line break. With `exact`, its spaces are kept. */
  write(text: string, exact = false): void {
    const spaced = exact ? text.replaceAll('\u00A0', ' ') : text.replace(/[ \t\r\n\f\u00A0\u2007]+/g, ' ');
    const words = exact ? spaced : spaced.trim();
    if (!exact && spaced.startsWith(' ')) this.gap ||= ' ';
    if (words === '') return;
    if (this.owedBreaks > 0) this.endLine();
    if (this.line === '') {
      this.line = '> '.repeat(Math.min(this.quoteDepth, MAX_QUOTE_MARKS)) + this.marker + words;
    } else {
      this.line += this.gap + words;
    }
    this.marker = '';
    this.gap = !exact && spaced.endsWith(' ') ? ' ' : '';
  }

  /** The edge of a block: 1 starts a new line, and 2 leaves an empty one. */
  block(breaks: number): void {
    this.owedBreaks = Math.max(this.owedBreaks, breaks);
  }

  lineBreak(): void {
    this.owedBreaks++;
  }

  cell(): void {
    this.gap = '\t';
  }

  /** Goes before the next line's words. */
  item(marker: string): void {
    this.marker = marker;
  }

  /** Goes at the end of the line, so that the sentence stays whole for search and for the signs. */
  link(target: string): void {
    this.links.add(target);
  }

  finish(): string {
    this.endLine();
    return this.done.join('\n').trimEnd();
  }

  private endLine(): void {
    if (this.line !== '') {
      this.done.push(this.line + [...this.links].map((target) => ` <${target}>`).join(''));
      if (this.owedBreaks > 1) this.done.push('');
    }
    this.line = '';
    this.links.clear();
    this.owedBreaks = 0;
  }
}
