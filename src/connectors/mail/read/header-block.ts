import { FROM_LABEL, SUBJECT_LABEL } from './client-words.js';

export const ADDRESS: RegExp = /[\w.+-]@[\w-]+\.\w/;
export const DATE: RegExp = /(?<!\d)(?:(?:19|20)\d\d(?!\d)|\d{1,2}[:h]\d\d(?!\d)|\d{1,2}[./]\d{1,2}[./]\d\d)/;
export const RULE: RegExp = /^(?:[-_=]{8,}|-{2,}[^-]{3,60}-{2,})$/;

// Gmail writes bold labels as *From:* in plain text.
const FIELD = /^\*?(\p{L}[\p{L}\p{M} .-]{0,24}?)\s?\*?[:：]\*?(?!\/\/)(.*)/u;
const LOOK_AHEAD = 16;

type Field = { readonly label: string; readonly value: string };

/**
 * Where the copied headers of another mail end, if they start at this line. `lines` are trimmed and bounded in length.
 * A timetable also has From, To and Date, so those labels alone are not enough.
 */
export function headerBlockEnd(lines: readonly string[], start: number, underRule: boolean): number | undefined {
  const first = fieldOf(lines[start]);
  if (!first) return undefined;
  const fields = [first];
  let end = start + 1;
  // A long list of recipients is wrapped, and some programs leave an empty line after each header.
  for (let at = end; at < start + LOOK_AHEAD && at - end < 4; at++) {
    const field = fieldOf(lines[at]);
    if (field) {
      fields.push(field);
      end = at + 1;
    } else if (lines[at] === '' && at > end) break;
    else if (at === end && ADDRESS.test(lines[at] ?? '')) end++;
  }

  const hasSubject = fields.some(({ label }) => SUBJECT_LABEL.test(label));
  const dated = fields.some(({ value }) => DATE.test(value));
  const addressed = ADDRESS.test(first.value) || (underRule && fields.some(({ value }) => ADDRESS.test(value)));
  if (fields.length < 3) return undefined;
  if (FROM_LABEL.test(first.label)) return hasSubject || (addressed && dated) ? end : undefined;
  const hasFrom = fields.some(({ label }) => FROM_LABEL.test(label));
  if (hasFrom) return hasSubject && dated && (underRule || SUBJECT_LABEL.test(first.label)) ? end : undefined;
  // In a language that is not listed, the shape must do: a sender, then a date, then recipients and a subject.
  const shaped = fields.length >= 4 && ADDRESS.test(first.value) && DATE.test(fields[1]?.value ?? '');
  return shaped && (underRule || fields.slice(2).some(({ value }) => ADDRESS.test(value))) ? end : undefined;
}

/** A looser test: whether two or more headers start here, with a sender among them. */
export function namesSender(lines: readonly string[], at: number, underRule: boolean): boolean {
  const [first, second] = [fieldOf(lines[at]), fieldOf(lines[at + 1])];
  if (!first || !second) return false;
  const block = lines.slice(at, at + 5).join('\n');
  if (FROM_LABEL.test(first.label)) return ADDRESS.test(block);
  return ADDRESS.test(underRule ? block : first.value) && DATE.test(block);
}

function fieldOf(line: string | undefined): Field | undefined {
  const [, label, value = ''] = FIELD.exec(line ?? '') ?? [];
  return label === undefined ? undefined : { label, value };
}
