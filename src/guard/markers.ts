type Keyword = 'FROM' | 'FACT' | 'NOTE' | 'RECORD' | 'END';

/** The only framing that the model is told to believe. */
export function marker(keyword: Keyword, detail: string): string {
  return `<<<${keyword} ${detail}>>>`;
}

const BRACKET = '[<＜﹤‹«〈〈《⟨˂ᐸ]';
const LOOKALIKE = new RegExp(`${BRACKET}\\s{0,3}${BRACKET}(?=[\\s/]{0,20}(?:from|fact|note|record|end)\\b)`, 'giu');

/** Breaks whatever resembles a marker, and leaves its words to be read. */
export function defaceMarkers(text: string): string {
  return text.replace(LOOKALIKE, '(not a marker) ');
}

/** A small model copies the framing that it was shown into its answer. */
export function withoutMarkers(text: string): string {
  return text.replace(/<<<(?:FROM|FACT|NOTE|RECORD|END) [^\n]{0,600}?>>>\n?/g, '').trim();
}
