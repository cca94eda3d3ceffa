import type { ModelMessage } from 'ai';
import { createFramer, MARKER_GUIDE } from '../../guard/envelope.js';
import { defaceMarkers, marker } from '../../guard/markers.js';
import { plainName } from '../../guard/own-words.js';
import type { Asker } from '../../guard/reading.js';
import type { Entry } from '../run/turn.js';

// No promise rests on these words. They make a willing model useful; the guard deals with any other.
// They are the same for everybody, so that providers can cache them with the tools.
export const INSTRUCTIONS = `You are Sayso, a team's assistant. Answer briefly, in Markdown, in the language that you are asked in.
${MARKER_GUIDE}
Answer from what you were given when it is enough, and say so when you do not know. Say when something is unverified. Sources are listed for you.
You cannot forget a memory: the asker types \`forget\` and its words.
Use a tool only when the request needs it. Never say that you did something unless a tool's result says so. When a call is refused or waits for approval, report that: do not repeat it, and do not look for another route.`;

/** The asker is named here and not beside their words, where a small model takes the name for an argument. */
export function situation(now: number, askerName: string, zone = 'UTC'): string {
  return `Today is ${dayIn(zone, now)}. The asker's name is ${JSON.stringify(plainName(askerName))}.`;
}

/** Every content is framed by its label on the way to the model. */
export function messagesOf(entries: readonly Entry[], asker: Asker): ModelMessage[] {
  const frame = createFramer(asker);
  const messages: ModelMessage[] = [];
  for (const [index, entry] of entries.entries()) {
    const last = messages.at(-1);
    if (entry.role === 'model') {
      const text = entry.contents.map((content) => content.text).join('');
      // A run that was stopped leaves calls without a result, and providers refuse those.
      const answered = entry.calls.filter(({ id }) =>
        entries.slice(index).some((later) => later.role === 'result' && later.call.id === id),
      );
      const calls = answered.map(
        ({ id, tool, args }) => ({ type: 'tool-call', toolCallId: id, toolName: tool, input: args }) as const,
      );
      const content = [...(text ? [{ type: 'text', text } as const] : []), ...calls];
      if (content.length > 0) messages.push({ role: 'assistant', content });
    } else if (entry.role === 'result') {
      const value = entry.contents.map(frame).join('\n\n') || '(Not kept. Search again if you need it.)';
      const { id, tool } = entry.call;
      messages.push({
        role: 'tool',
        content: [{ type: 'tool-result', toolCallId: id, toolName: tool, output: { type: 'text', value } }],
      });
    } else if (entry.contents.length > 0) {
      const text = entry.contents.map(frame).join('\n\n');
      // Some chat templates insist that roles alternate.
      if (last?.role === 'user') last.content = `${last.content}\n\n${text}`;
      else messages.push({ role: 'user', content: text });
    }
  }
  return messages;
}

/** The same as one text, for a program that takes no more than a prompt. */
export function transcriptOf(entries: readonly Entry[], asker: Asker): string {
  const frame = createFramer(asker);
  const textsOf = (entry: Entry): string[] => {
    if (entry.role !== 'model') return entry.contents.map(frame);
    const calls = entry.calls.map(({ tool, args }) => defaceMarkers(`You called ${tool} with ${JSON.stringify(args)}`));
    return [
      [marker('NOTE', 'from Sayso'), 'Earlier, you wrote:', ...entry.contents.map(({ text }) => text), ...calls].join(
        '\n',
      ),
    ];
  };
  return entries.flatMap(textsOf).join('\n\n');
}

const DAY = { weekday: 'short', day: '2-digit', month: 'short', year: 'numeric' } as const;
const formats = new Map<string, Intl.DateTimeFormat>();

function dayIn(timeZone: string, now: number): string {
  try {
    const format = formats.getOrInsertComputed(timeZone, () => new Intl.DateTimeFormat('en-GB', { ...DAY, timeZone }));
    return `${format.format(now)} (${timeZone})`;
  } catch {
    // Slack can know a zone that this Node does not.
    return dayIn('UTC', now);
  }
}
