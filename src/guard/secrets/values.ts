/** A longer value is judged by this much of it. */
export const LONGEST_BARE_VALUE = 100;

/** A value as written after a label: in quotes or backticks, or up to the next space or JSON field. */
export const VALUE = String.raw`(?:\\?"[^"\n\0]{1,200}"|'[^'\n\0]{1,200}'|“[^”\n\0]{1,200}”|\x60[^\x60\n\0]{1,200}\x60|(?:(?!,\\?")[^\s\0]){1,${LONGEST_BARE_VALUE}})`;

export type Value = { readonly text: string; readonly offset: number; readonly quoted: boolean };

const QUOTED = /^(?:\\"(.+)\\"|"(.+)"|'(.+)'|“(.+)”|`(.+)`)$/;
const EMPHASIS = /^[*_~`"'“]{1,4}/;

/** Takes off the quotes, emphasis and closing punctuation that belong to the sentence. */
export function unwrap(written: string): Value {
  const inner = QUOTED.exec(written)?.slice(1).find(Boolean);
  if (inner) return { text: inner, offset: written.startsWith('\\') ? 2 : 1, quoted: true };
  const offset = EMPHASIS.exec(written)?.[0].length ?? 0;
  const closing = offset > 0 ? /[*_~`"'”][*_~`"'”.,;:!?)]{0,6}$/ : /[.,;:?)}"'`]{1,4}$/;
  return { text: written.slice(offset).replace(closing, ''), offset, quoted: false };
}

const STAND_IN =
  /^(?:[*x•._#-]+$|\$\{|\$\(|\$[a-z_]+$|%\w+%?$|\{|<|&lt;|\[|\(|your[_ -]|(?:null|nil|none|true|false|undefined|string|redacted|n\/a|tbd|todo)$)/i;
const CODE =
  /^(?:[a-z_]+\.)*(?:[a-z_]+|(?:base|sha|md|utf|uuid)[a-z_]*\d{1,3}[a-z_]*)(?:\(|\[)|^(?:process\.env|os\.environ|env|this|self|config|secrets|settings|args|options|req)\./i;
const PLACE = /^(?:https?:\/\/|~?\/[\w.-]+\/|#[a-z-]+$)/;

/** Whether a value only points at a secret: a variable, a blank to fill in, a path or a row of stars. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || CODE.test(value) || PLACE.test(value);
}

/** Whether a value mixes characters as no word does. */
export function isUnlikeWord(value: string): boolean {
  return /[\d@#$%^&*+=_]|!.|\p{Ll}\p{Lu}/u.test(value) && /[\p{L}\d]/u.test(value);
}

const SAID_OF_PASSWORDS = new Set(
  `a an the this that these those it its my your our his her their not no yes now still also too very so just only in on at
  to of for from by with without as and or but if when what where which who how is are was be here there above below same
  different new old long short weak strong simple easy hard wrong right correct incorrect valid invalid bad good fine okay
  ok safe unsafe secure insecure secret private public blank empty unknown known set unset reset sent lost gone stolen
  broken forgotten hidden shown given written kept due ready optional mandatory necessary important complex random unique
  default temporary current available case-sensitive sensitive plaintext cleartext password please see ask use enter none
  nothing something anything everything whatever enough again back out up down over elsewhere somewhere inside useless
  better longer shorter stronger weaker dead stale obsolete live active inactive unchanged mine yours ours all one
  length complexity entropy strength reuse rotation expiry expire change rotate renew auto-renew match
  never always forever then first last next soon later anyway though instead yet already
  falsch abgelaufen richtig sicher incorrecte expiré invalide incorrecta caducada incorreta expirada errada scaduta
  sbagliata errata verlopen onjuist fout`.split(/\s+/),
);

/** Whether a word is more likely said about a password ("expired", "too") than used as one. */
export function describesPassword(word: string): boolean {
  const lower = word.toLowerCase().replace(/!$/, '');
  return SAID_OF_PASSWORDS.has(lower) || /^[a-z-]{2,}(?:ed|ing|ly|[ai]ble|ous|ive|ful|less)$/.test(lower);
}
