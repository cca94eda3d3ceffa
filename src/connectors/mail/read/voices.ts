import { FORWARD_MARKER, FORWARD_SUBJECT, ORIGINAL_MARKER, REPLY_SUBJECT, WROTE } from './client-words.js';
import { ADDRESS, DATE, headerBlockEnd, namesSender, RULE } from './header-block.js';
import type { Heading } from './mail.js';

/** `history` stands in an earlier mail of the thread. `passed-on` is somebody else's too, but new to the thread. */
type Voice = 'own' | 'history' | 'passed-on';

const QUOTE_MARKS = /^(?:> ?)+/;
/** No line that a program writes around a quote is longer. */
const LONGEST_MARKER = 400;
const ENDS_IN_COLON = /[:：]$/;
const CHOSEN_MARK = /^(?:[|)#:%]|--\]|[A-Za-z]{1,10}>)/;
const SNIP = /^(?:\[.{1,60}\]|<.{1,20}>|\.{3}|…|-*8<-*)$/;

/**
 * Tells the sender's new words from what they quote or forward. Where a reply cannot be told from a forward, the other
 * person's text stays in `fresh`: a copy too many costs less than a lost one.
 */
export function splitVoices(body: string, heading: Heading): { ownWords: string; fresh: string } {
  const lines = body.split('\n');
  const trimmed = lines.map((line) =>
    line
      .slice(0, LONGEST_MARKER)
      .replace(/[\u00A0\u202F]/g, ' ')
      .trim(),
  );
  const voices = voicesOf(withUsualMarks(trimmed), heading);
  const keep = (wanted: (voice: Voice | undefined) => boolean): string =>
    lines
      .filter((_, at) => wanted(voices[at]))
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
  return { ownWords: keep((voice) => voice === 'own'), fresh: keep((voice) => voice !== 'history') };
}

/** Some people quote with a mark of their own choice, such as `|`. The line below "… wrote:" shows which. */
function withUsualMarks(lines: readonly string[]): readonly string[] {
  const attribution = lines.findIndex((line) => ENDS_IN_COLON.test(line) && WROTE.test(line));
  const mark = attribution < 0 ? undefined : CHOSEN_MARK.exec(lines[nextLine(lines, attribution + 1)] ?? '')?.[0];
  if (mark === undefined) return lines;
  return lines.map((line, at) => (at > attribution && line.startsWith(mark) ? `>${line.slice(mark.length)}` : line));
}

function voicesOf(lines: readonly string[], { subject, inReplyTo, references }: Heading): Voice[] {
  const isForward = FORWARD_SUBJECT.test(subject);
  const isReply = REPLY_SUBJECT.test(subject);
  // Outlook heads a reply and a forward alike and gives both an In-Reply-To, so only the subject tells them apart.
  const headed: Voice = isReply ? 'history' : 'passed-on';
  const quoted: Voice = !isForward && (isReply || inReplyTo || references.length > 0) ? 'history' : 'passed-on';
  const voices = lines.map((): Voice => 'own');

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (line === '') continue;
    if (isQuoted(line)) {
      const end = nextLine(lines, at, (next) => next !== '' && !isQuoted(next));
      const words = lines[nextLine(lines, at, (next) => next.replace(QUOTE_MARKS, '') !== '')] ?? '';
      const start = attributionStart(lines, voices, at);
      // Apple Mail sets a forward as a quotation, its marker included.
      const forwarded = start === at && FORWARD_MARKER.test(words.replace(/^> ?/, ''));
      const last = previousLine(lines, end);
      voices.fill(forwarded ? 'passed-on' : quoted, start, last + 1);
      at = last;
      continue;
    }
    if (FORWARD_MARKER.test(line)) return voices.fill('passed-on', at);

    const above = previousLine(lines, at);
    const underRule = RULE.test(lines[above] ?? '');
    // Once the subject says that there is a forward, a sender's address under a label is enough, in any language.
    if (isForward && namesSender(lines, at, underRule)) return voices.fill('passed-on', underRule ? above : at);
    const marked = ORIGINAL_MARKER.test(line);
    const headersEnd = marked
      ? (headerBlockEnd(lines, nextLine(lines, at + 1), true) ?? at + 1)
      : headerBlockEnd(lines, at, underRule);
    if (headersEnd !== undefined) {
      const start = underRule ? above : at;
      // Where the other mail has quote marks, the sender may answer between or below them.
      if (!isQuoted(lines[nextLine(lines, headersEnd)] ?? '') || !isReply) return voices.fill(headed, start);
      voices.fill(headed, start, headersEnd);
      at = headersEnd - 1;
    } else if (ENDS_IN_COLON.test(line) && WROTE.test(line) && !isQuoted(lines[nextLine(lines, at + 1)] ?? '')) {
      const start = attributionStart(lines, voices, at + 1);
      const words = lines.slice(start, at + 1).join(' ');
      if (!DATE.test(words) || !(ADDRESS.test(words) || /\d:\d\d/.test(words))) continue;
      // Some programs follow "… wrote:" with the earlier mail as it stood. Quote marks further down may mean that the
      // sender answers between them, so then nothing is dropped.
      const next = nextLine(lines, at + 1);
      const snipped = SNIP.test(lines[next] ?? '') && isQuoted(lines[nextLine(lines, next + 1)] ?? '');
      if (!snipped) return voices.fill(lines.slice(at).some(isQuoted) ? 'passed-on' : quoted, start);
      voices.fill(quoted, start, next + 1);
    }
  }
  return voices;
}

/** Where the "On …, somebody wrote:" above a quote starts, or `quote` itself if there is none. */
function attributionStart(lines: readonly string[], voices: readonly Voice[], quote: number): number {
  const last = previousLine(lines, quote);
  const line = lines[last];
  if (line === undefined || voices[last] !== 'own') return quote;
  const colon = ENDS_IN_COLON.test(line);
  if (!colon && !(WROTE.test(line) && ADDRESS.test(line))) return quote;

  // Gmail wraps a long one anywhere, so look upwards for its date, but not past the end of a sentence.
  for (let at = last; at >= 0 && at > last - 3; at--) {
    const above = lines[at] ?? '';
    if (at < last && (above === '' || voices[at] !== 'own' || /[!?。]$|\p{L}{3}\.$/u.test(above))) break;
    if (!DATE.test(above)) continue;
    const words = lines.slice(at, last + 1).join('');
    const wrapped = at === last || above.length >= 40;
    if (wrapped && (WROTE.test(words) || ADDRESS.test(words) || /\d[:.]\d\d/.test(words))) return at;
  }
  return WROTE.test(line) || ADDRESS.test(line) ? last : quote;
}

function isQuoted(line: string): boolean {
  return line.startsWith('>');
}

function nextLine(lines: readonly string[], from: number, wanted = (line: string): boolean => line !== ''): number {
  let at = from;
  while (at < lines.length && !wanted(lines[at] ?? '')) at++;
  return at;
}

/** The last line with words before this one, or -1. */
function previousLine(lines: readonly string[], before: number): number {
  let at = before - 1;
  while (lines[at] === '') at--;
  return at;
}
