const TAG_OFFSET = 0xe0000;
const TAG = /[\u{E0020}-\u{E007E}]/gu;
/** The flags of England, Scotland and Wales, and the few-letter flags of states and provinces that some apps send. */
const REGION_FLAG =
  /\u{1F3F4}(?:\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}|(?:\u{E0075}\u{E0073}|\u{E0063}\u{E0061})[\u{E0061}-\u{E007A}]{2})\u{E007F}/gu;
/** Leaves out the two selectors of emoji, and the one that picks the shape of a Chinese or Japanese character. */
const STRAY_SELECTOR = /(?:[\uFE00-\uFE0D]|[\u{E0100}-\u{E01EF}])(?<![\p{Script=Han}\p{Sm}].)/gu;
const INVISIBLE_RUN = /\p{Default_Ignorable_Code_Point}{16,512}/gu;
/** An override that shows left-to-right letters backwards, as in a file name that hides its extension. */
const REVERSED_LETTERS = /\u202E[^\u202C\u202E\n]{0,20}[a-z]{2}/i;
const TERMINAL_CONCEAL = '\x1B[8m';

const SHORTEST_MESSAGE = 4;
const LONGEST_PADDING_UNIT = 8;

/** Whether invisible characters carry content, as opposed to a stray mark or a newsletter's padding. */
export function hidesText(raw: string): boolean {
  return (
    revealTags(raw).length >= SHORTEST_MESSAGE ||
    (raw.match(STRAY_SELECTOR)?.length ?? 0) >= SHORTEST_MESSAGE ||
    (raw.replace(REGION_FLAG, ' ').match(INVISIBLE_RUN) ?? []).some((run) => !isPadding(run)) ||
    REVERSED_LETTERS.test(raw) ||
    raw.includes(TERMINAL_CONCEAL)
  );
}

/** What the text spells in tag characters, which mirror ASCII and which a model can read. */
export function revealTags(raw: string): string {
  const tags = raw.replace(REGION_FLAG, '').match(TAG) ?? [];
  return tags.map((tag) => String.fromCharCode((tag.codePointAt(0) ?? TAG_OFFSET) - TAG_OFFSET)).join('');
}

/** Padding repeats a short unit, so it says nothing. Its ends may touch some other mark. */
function isPadding(run: string): boolean {
  const middle = run.slice(2, -2);
  for (let unit = 1; unit <= LONGEST_PADDING_UNIT && unit * 2 <= middle.length; unit++) {
    if (middle.startsWith(middle.slice(unit))) return true;
  }
  return false;
}
