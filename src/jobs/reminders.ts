import { excerpt } from '../bot/say.js';
import type { JobForm, Proposal } from './proposal.js';
import { describeTiming, readSchedule } from './schedule.js';

const ASKS_FOR_ONE = /remind|erinner|rappel|recu[eé]rd|lembr|ricord|herinner/i;
const LEAD = /^(?:reminder:?|remind (?:me|you) to|remember to) /i;
const COMMAND = /^(?:please,? )?remind me (.{1,4000})$/is;
const MAX_WHEN_WORDS = 9;
const MORE_OF_THE_TIME = new RegExp(
  [
    String.raw`\b(?:every|each|next|other|after|before|until|daily|hourly|weekly|monthly|today|tonight|tomorrow|noon|midnight|morning|afternoon|evening|night)\b`,
    String.raw`\b(?:min(?:ute)?|hour|day|week(?:day|end)?|month|year)s?\b`,
    String.raw`\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b`,
    String.raw`\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|(?:octo|novem|decem)ber|oct|nov|dec)\b`,
    String.raw`\b(?:at|by|on) (?:the )?\d|\d(?: ?[ap]m|st|nd|rd|th)\b|\d[:./-]\d|\bon \S+$`,
  ].join('|'),
  'i',
);

export function reminderForm(text: string, form: JobForm): JobForm {
  return { ...form, kind: 'reminder', name: excerpt(text, 60).slice(1, -1), instructions: text };
}

/** The asker's words that a reminder repeats: one unbroken stretch, as they typed it, of a request for a reminder. */
export function ownReminderText(typed: string, instructions: string): string | undefined {
  const bare = (word: string): string => word.toLowerCase().replace(/^["“'(]+|[.,;:!?"”')]+$/g, '');
  const words = typed.split(/\s+/);
  const wanted = instructions.trim().replace(LEAD, '').split(/\s+/).map(bare);
  const start = words.findIndex((_, at) =>
    wanted.every((word, offset) => word !== '' && bare(words[at + offset] ?? '') === word),
  );
  return start >= 0 && ASKS_FOR_ONE.test(typed) ? words.slice(start, start + wanted.length).join(' ') : undefined;
}

/** "Remind me WHEN to WHAT" and "remind me to WHAT WHEN", where WHEN reads as a schedule and WHAT says nothing of a time. */
export function reminderIn(typed: string, zone: string, now: number): JobForm | undefined {
  const words = COMMAND.exec(typed)?.[1]?.trim().split(/\s+/) ?? [];
  const isLead = (word = ''): boolean => /^(?:to|that|about)$/i.test(word);
  for (let length = Math.min(MAX_WHEN_WORDS, words.length - 2); length > 0; length--) {
    // "Remind me about what we decided on Monday" is a question.
    const [when, rest] = /^to$/i.test(words[0] ?? '')
      ? [words.slice(-length), words.slice(0, -length)]
      : [words.slice(0, length), words.slice(length)];
    const schedule = when.join(' ').replace(/!$/, '');
    // A number alone, as in "call room 12", is no time.
    if (!isLead(rest[0]) || !/^[a-z]/i.test(schedule) || !isSchedule(schedule, zone, now)) continue;
    const text = rest.slice(1).join(' ');
    return MORE_OF_THE_TIME.test(text) ? undefined : reminderForm(text, { schedule });
  }
  return undefined;
}

function isSchedule(text: string, zone: string, now: number): boolean {
  try {
    return Boolean(readSchedule(text, zone, now));
  } catch {
    return false;
  }
}

export function confirmationOf(job: Proposal['job']): string {
  return `I will remind you: ${excerpt(job.instructions, 200)}. ${describeTiming(job)}. "jobs" lists your reminders.`;
}
