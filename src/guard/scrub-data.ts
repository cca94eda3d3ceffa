import { Fault } from './fault.js';
import { stripInvisible } from './invisible.js';
import { editSpans, textOf } from './outgoing/document.js';
import { placeholder, type Scrubber } from './secrets.js';

const MAX_DEPTH = 32;

/**
 * A copy of JSON data that is fit to be stored, and the kinds of credential that were taken out of it. A string without
 * one keeps its invisible characters, since the signs are looked for later.
 */
export function scrubData(data: unknown, scrubber: Scrubber): { readonly data: unknown; readonly removed: string[] } {
  const removed = new Set<string>();
  const scrub = (text: string): string => {
    const visible = stripInvisible(text);
    const secrets = scrubber.find(visible);
    for (const { kind } of secrets) removed.add(kind);
    return secrets.length > 0 ? scrubber.scrub(visible) : text;
  };
  const copy = (value: unknown, depth: number, key?: string): unknown => {
    if (typeof value === 'string') {
      const clean = scrub(value);
      // A key such as `password` says what a value is that looks like nothing by itself.
      const named =
        key !== undefined && /^\S{1,200}$/.test(clean) && scrubber.find(JSON.stringify({ [key]: clean }))[0];
      if (!named) return clean;
      removed.add(named.kind);
      return placeholder(named);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) throw new Fault(`The data is nested more than ${MAX_DEPTH} levels deep.`);
    if (Array.isArray(value)) return value.map((inner) => copy(inner, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [scrub(name), copy(inner, depth + 1, name)]),
    );
  };
  return { data: copy(data, 0), removed: [...removed] };
}

/** The parts of one message are scrubbed as one text, since a password's label and its value may stand in two. */
export function scrubParts<Part extends { readonly text: string }>(
  parts: readonly Part[],
  scrubber: Scrubber,
): { readonly parts: Part[]; readonly removed: string[] } {
  const texts = parts.map(({ text }) => stripInvisible(text));
  const secrets = parts.length > 1 ? scrubber.find(texts.join('\n')) : [];
  let start = 0;
  const scrubbed = parts.map((part, index) => {
    const text = texts[index] ?? '';
    const inside = secrets
      .map((secret) => ({
        start: Math.max(0, secret.start - start),
        end: secret.end - start,
        text: placeholder(secret),
      }))
      .filter((edit) => edit.end > 0 && edit.start < text.length);
    start += text.length + 1;
    return inside.length > 0 ? { ...part, text: textOf(editSpans([{ text }], inside)) } : part;
  });
  return { parts: scrubbed, removed: secrets.map(({ kind }) => kind) };
}
