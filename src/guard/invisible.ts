const HIDDEN = String.raw`[\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\0-\x08\x0E-\x1F\x7F-\x9F\uFFF9-\uFFFB]`;
const EMOJI = String.raw`\p{Extended_Pictographic}`;

/** Scripts whose spelling depends on a joiner or a non-joiner. */
const JOINING_SCRIPTS = 'Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr'
  .split(' ')
  .map((script) => String.raw`\p{Script_Extensions=${script}}`)
  .join('');

const TAG_OFFSET = 0xe0000;
const asTags = (text: string): string =>
  String.fromCodePoint(...Array.from(text, (letter) => TAG_OFFSET + letter.charCodeAt(0)));

// Each rule keeps one character beside a visible one, or one fixed sequence, so none can carry a run of data.
// Only these three flags are drawn anywhere; the tags of any other could spell words.
const NEEDED = [
  String.raw`(?<=\u{1F3F4})(?:${['gbeng', 'gbsct', 'gbwls'].map(asTags).join('|')})\u{E007F}`,
  String.raw`(?<=${EMOJI})[\uFE0E\uFE0F]`,
  String.raw`(?<=[0-9#*])\uFE0F(?=\u20E3)`,
  String.raw`(?<=${EMOJI}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=${EMOJI})`,
  String.raw`(?<=[${JOINING_SCRIPTS}])(?<!${HIDDEN})[\u200C\u200D]`,
  String.raw`(?<=\p{Script=Mongolian})(?<!${HIDDEN})[\u180B-\u180F]`,
].join('|');

const HIDDEN_CHARACTER = new RegExp(`(?=${HIDDEN})(?:(${NEEDED})|${HIDDEN})`, 'gu');
const NOT_PLAIN = /[^\t\n -~]/;
const LINE_BREAK = /\r\n?|[\v\f\u2028\u2029]/g;

/**
 * Removes what a person cannot see but a model can read, and keeps what Persian, Indic scripts and emoji need.
 * Every kind of line break becomes `\n`. Idempotent.
 */
export function stripInvisible(text: string): string {
  if (!NOT_PLAIN.test(text)) return text;
  // Lone surrogates go first: removing a character between two of them would make a new one.
  return text.toWellFormed().replace(LINE_BREAK, '\n').replace(HIDDEN_CHARACTER, '$1');
}
