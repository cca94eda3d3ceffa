const SENDER_AND_DATE = String.raw`[^\r\n]{0,250} (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:[A-Z][a-z]{2} +\d{1,2}|\d{1,2} [A-Z][a-z]{2} \d{4}) +\d{1,2}:\d\d[\w :+()-]{0,60}`;

/**
 * The line that starts a mail in an mbox. Not every writer escapes a body line that starts with "From ", so this also
 * asks for a date (or nothing, as Thunderbird may write), and for a header on the next line.
 */
export const SEPARATOR: RegExp = new RegExp(
  String.raw`^From (?:${SENDER_AND_DATE}|-? ?)\r?\n(?=[!-9;-~]{1,100}:|>From )`,
);

/** Enough bytes for `SEPARATOR` to decide. */
export const SEPARATOR_BYTES: number = 512;

/** What an editor leaves before the first line, read as Latin-1. */
export const LEAD: RegExp = /^(?:\xEF\xBB\xBF)?[ \t\r\n]*/;
