import { CODE_RULES } from './secrets/codes.js';
import { LABELLED_RULES } from './secrets/labelled.js';
import { LINK_RULES } from './secrets/links.js';
import { ownSecretRules } from './secrets/own.js';
import { KINDS, MASK, type Rule } from './secrets/rule.js';
import { TOKEN_RULES } from './secrets/tokens.js';

/** `kind` is in plain words, such as "password" or "sign-in link". */
export type Secret = { readonly start: number; readonly end: number; readonly kind: string };

/** Strip invisible characters first: one inside a secret hides it. */
export interface Scrubber {
  /** Sorted ranges that do not overlap. */
  find(text: string): Secret[];
  /** Replaces each range with its placeholder. Nothing is found in the result. */
  scrub(text: string): string;
}

const PLACEHOLDER = new RegExp(String.raw`\[(?:${KINDS.join('|')}) removed\]`, 'g');
const MOST_ROUNDS = 5;

export function placeholder(secret: Secret): string {
  return `[${secret.kind} removed]`;
}

export function createScrubber(ownSecrets: readonly string[]): Scrubber {
  // Where two rules find the same start, the earlier one names the secret.
  const rules = [...TOKEN_RULES, ...ownSecretRules(ownSecrets), ...LINK_RULES, ...CODE_RULES, ...LABELLED_RULES];
  const find = (text: string): Secret[] => findAll(rules, text);
  return { find, scrub: (text) => replace(text, find(text)) };
}

/** Removing one secret can expose its neighbour, so the result is searched again until it is clean. */
function findAll(rules: readonly Rule[], text: string): Secret[] {
  let secrets: Secret[] = [];
  for (let round = 1; ; round++) {
    const masked = replace(text, secrets).replace(PLACEHOLDER, (found) => MASK.repeat(found.length));
    const exposed = inOriginal(merge(rules.flatMap((rule) => rule(masked))), secrets);
    const [first] = exposed;
    if (!first) return secrets;
    // Only text built for the purpose exposes one more in every round. It loses its tail, which bounds the work.
    if (round > MOST_ROUNDS) return merge([...secrets, { ...first, end: text.length }]);
    secrets = merge([...secrets, ...exposed]);
  }
}

function replace(text: string, secrets: readonly Secret[]): string {
  let result = '';
  let position = 0;
  for (const secret of secrets) {
    result += text.slice(position, secret.start) + placeholder(secret);
    position = secret.end;
  }
  return result + text.slice(position);
}

/** Moves ranges of the scrubbed text to where they lie in the original. None of them touches a placeholder. */
function inOriginal(found: readonly Secret[], replaced: readonly Secret[]): Secret[] {
  let shift = 0;
  let passed = 0;
  return found.map(({ start, end, kind }) => {
    for (let next = replaced[passed]; next && next.start <= start + shift; next = replaced[++passed]) {
      shift += next.end - next.start - placeholder(next).length;
    }
    return { start: start + shift, end: end + shift, kind };
  });
}

function merge(secrets: readonly Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) merged.push(secret);
    else if (secret.end > last.end) merged[merged.length - 1] = { ...last, end: secret.end };
  }
  return merged;
}
