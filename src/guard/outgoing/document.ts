/** The only shapes in which text leaves Sayso. A renderer links a span that has a `url`, and nothing else. */
export type Span = {
  readonly text: string;
  readonly bold?: true;
  readonly italic?: true;
  readonly strike?: true;
  readonly code?: true;
  readonly url?: string;
};

export type Block =
  | { readonly type: 'paragraph' | 'heading' | 'quote' | 'code'; readonly spans: readonly Span[] }
  /** `number` is absent in a bulleted list. */
  | { readonly type: 'item'; readonly spans: readonly Span[]; readonly depth: number; readonly number?: number }
  /** The first row is the header. */
  | { readonly type: 'table'; readonly rows: readonly (readonly (readonly Span[])[])[] };

export function textOf(spans: readonly Span[]): string {
  return spans.map((span) => span.text).join('');
}

export type Edit = { readonly start: number; readonly end: number; readonly text: string; readonly url?: string };

/**
 * Replaces ranges of the text that the spans make together, which is what a reader sees. Formatting therefore cannot
 * hide a link or a credential by cutting it in two. The edits are in order and do not overlap.
 */
export function editSpans(spans: readonly Span[], edits: readonly Edit[]): readonly Span[] {
  if (edits.length === 0) return spans;
  const edited: Span[] = [];
  let next = 0;
  let position = 0;
  let offset = 0;
  for (const span of spans) {
    const end = offset + span.text.length;
    for (let edit = edits[next]; edit && edit.start < end; edit = edits[++next]) {
      edited.push({ ...span, text: span.text.slice(position - offset, edit.start - offset) });
      edited.push({ ...span, text: edit.text, ...(edit.url && { url: edit.url }) });
      position = edit.end;
    }
    if (position < end) edited.push({ ...span, text: span.text.slice(position - offset) });
    position = Math.max(position, end);
    offset = end;
  }
  return edited.filter((span) => span.text !== '');
}

/** The URLs that are live. */
export function linksIn(blocks: readonly Block[]): string[] {
  return blocks
    .flatMap((block) => (block.type === 'table' ? block.rows.flat(2) : block.spans))
    .flatMap(({ url }) => url ?? []);
}
