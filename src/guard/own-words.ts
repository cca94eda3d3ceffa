import { stripInvisible } from './invisible.js';

export type Passage = { readonly kind: 'typed' | 'quote' | 'code'; readonly text: string };

/**
 * Splits what a person sent into what they said themselves, and what they only showed: `>` quotes, all that follows
 * `>>>`, and fenced code. A fence that is never closed runs to the end, since pasted text must not pass as theirs.
 */
export function splitPassages(message: string): Passage[] {
  const passages: Passage[] = [];
  const add = (kind: Passage['kind'], text: string): void => {
    const last = passages.at(-1);
    if (last?.kind === kind) passages[passages.length - 1] = { kind, text: `${last.text}\n${text}` };
    else passages.push({ kind, text });
  };
  // Pasted text can hold fences of its own, so everything from the first fence to the last is taken as pasted.
  const fences = [...message.matchAll(/```+|^~~~+/gm)];
  const first = fences[0];
  const last = fences.length % 2 === 0 ? fences.at(-1) : undefined;
  let restIsQuote = false;
  const addProse = (prose: string): void => {
    for (const line of prose.split(/\r\n|\r|\n/)) {
      restIsQuote ||= /^\s*>>>/.test(line);
      if (restIsQuote || /^\s*>/.test(line)) add('quote', line.replace(/^\s*>+ ?/, ''));
      else add('typed', line);
    }
  };
  const before = message.slice(0, first?.index);
  addProse(before);
  if (first) {
    add('code', message.slice(first.index + first[0].length, last?.index));
    if (last) {
      const after = message.slice(last.index + last[0].length);
      const lineStart = message.lastIndexOf('\n', last.index) + 1;
      addProse(/^\s*>/.test(message.slice(lineStart, last.index)) ? `> ${after}` : after);
    }
  }
  return passages.map(({ kind, text }) => ({ kind, text: text.trim() })).filter(({ text }) => text !== '');
}

/** A name for a place where no envelope can surround it: a few words, of letters only. */
export function plainName(name: string): string {
  return [...(stripInvisible(name).match(/[\p{L}\p{M}'-]+/gu) ?? []).slice(0, 3).join(' ')].slice(0, 32).join('');
}
