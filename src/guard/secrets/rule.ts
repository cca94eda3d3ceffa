export const KINDS = [
  'configured secret',
  'private key',
  'Slack token',
  'Slack webhook',
  'GitHub token',
  'AWS key',
  'API key',
  'access token',
  'sign-in link',
  'one-time code',
  'password',
  'secret',
] as const;

export type Kind = (typeof KINDS)[number];
export type Finding = { readonly start: number; readonly end: number; readonly kind: Kind };

/** Earlier placeholders reach a rule as runs of `MASK`, which no value may contain. */
export type Rule = (text: string) => Finding[];
export const MASK = '\0';

/**
 * A rule from a global pattern. The secret is the group named `value`, which must end the match, or else the whole
 * match. `accept` gets the last word.
 */
export function rule(kind: Kind, pattern: RegExp, accept?: (value: string, match: RegExpExecArray) => boolean): Rule {
  return (text) => {
    const found: Finding[] = [];
    for (const match of matches(pattern, text)) {
      const value = match.groups?.value ?? match[0];
      const end = match.index + match[0].length;
      if (accept?.(value, match) ?? true) found.push({ start: end - value.length, end, kind });
    }
    return found;
  };
}

/** `matchAll` copies its pattern on every call, which costs more than searching a short message. */
export function matches(pattern: RegExp, text: string): RegExpExecArray[] {
  const all: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) all.push(match);
  return all;
}

/** The text just before a position. */
export function before(text: string, index: number, length: number): string {
  return text.slice(Math.max(0, index - length), index);
}
