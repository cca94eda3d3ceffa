import { type Rule, rule } from './rule.js';

/** Anything shorter would match ordinary words. */
const SHORTEST = 8;
/** A long secret is matched in pieces, because a pattern has a size limit. */
const PIECE = 256;

const hexBytes = (text: string): string[] => Buffer.from(text).toString('hex').match(/../g) ?? [];

/** Rules for the secrets that Sayso itself was given: as they are, and in base64, hex, percent and JSON form. */
export function ownSecretRules(secrets: readonly string[]): Rule[] {
  return [...new Set(secrets.map((secret) => secret.trim()))]
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap(pieces)
    .map((secret) => {
      const json = RegExp.escape(JSON.stringify(secret).slice(1, -1));
      const forms = [
        percent(secret),
        json,
        hexBytes(secret).join('[\\s:]?'),
        ...[0, 1, 2].map((n) => base64(secret, n)),
      ];
      return rule('configured secret', new RegExp(forms.join('|'), 'gi'));
    });
}

function pieces(secret: string): string[] {
  const letters = [...secret];
  const size = Math.ceil(letters.length / Math.ceil(letters.length / PIECE));
  const all: string[] = [];
  for (let start = 0; start < letters.length; start += size) all.push(letters.slice(start, start + size).join(''));
  return all;
}

/** Encoders disagree on what to escape, so each character may be in any form. */
function percent(secret: string): string {
  return Array.from(secret, (letter) => {
    const forms = [`%${hexBytes(letter).join('%')}`, letter];
    if (letter === ' ') forms.push('+');
    return `(?:${forms.map(RegExp.escape).join('|')})`;
  }).join('');
}

/** The characters that the secret alone decides when `shift` other bytes precede it, and the one it ends in. */
function base64(secret: string, shift: number): string {
  const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(secret)]);
  const core = bytes.toString('base64').slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3));
  const letters = Array.from(core, (letter) => ({ '+': '(?:[+-]|%2B)', '/': '(?:[/_]|%2F)' })[letter] ?? letter);
  return letters.join('\\s{0,2}') + (bytes.length % 3 === 0 ? '' : '(?:[\\w+/-]={0,2})?');
}
