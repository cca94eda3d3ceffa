import ICAL from 'ical.js';
import { type DocumentText, extracted } from '../../documents/document-text.js';
import { withinTime } from '../../documents/within-time.js';

type Property = InstanceType<typeof ICAL.Property>;

const TITLES = new Map([
  ['REQUEST', 'Invitation'],
  ['CANCEL', 'Cancelled event'],
  ['REPLY', 'Answer to an invitation'],
  ['COUNTER', 'Proposal of another time'],
]);

const FIELDS = Object.entries({
  dtstart: 'Starts',
  dtend: 'Ends',
  duration: 'Lasts',
  due: 'Due',
  rrule: 'Repeats',
  exdate: 'Except',
  'recurrence-id': 'In place of',
  location: 'Where',
  url: 'Link',
  'x-google-conference': 'Link',
  status: 'Status',
  organizer: 'Organiser',
  attendee: 'Attendee',
  comment: 'Comment',
  description: 'Description',
});

/** The events and tasks of an iCalendar file. Times stay in the zone that the file names. */
export function readCalendar(source: string, timeoutMs: number): DocumentText {
  return withinTime(timeoutMs, () => {
    const calendar = ICAL.Component.fromString(source.trim());
    const title = TITLES.get(String(calendar.getFirstPropertyValue('method')).toUpperCase()) ?? 'Event';
    const entries = calendar
      .getAllSubcomponents()
      .filter(({ name }) => name === 'vevent' || name === 'vtodo')
      .map((entry) =>
        [
          `${entry.name === 'vtodo' ? 'Task' : title}: ${entry.getFirstPropertyValue('summary') ?? ''}`,
          ...FIELDS.flatMap(([name, label]) =>
            entry
              .getAllProperties(name)
              .map(wordsOf)
              .filter((words) => words !== '')
              .map((words) => `${label}: ${words}`),
          ),
        ].join('\n'),
      );
    return extracted(entries.join('\n\n'));
  });
}

function wordsOf(property: Property): string {
  const value = property.getValues().join(', ').trim();
  const parameter = (name: string): string => String(property.getFirstParameter(name) ?? '');
  if (property.type === 'cal-address') {
    const answer = parameter('partstat').toLowerCase();
    const person = `${parameter('cn')} <${value.replace(/^mailto:/i, '')}>`.trim();
    return answer === '' || answer === 'needs-action' ? person : `${person} (${answer})`;
  }
  if (property.type === 'date-time') {
    const zone = value.endsWith('Z') ? 'UTC' : parameter('tzid') || 'local time';
    return `${value.replace(/T(\d\d:\d\d):\d\dZ?/g, ' $1')} (${zone})`;
  }
  const day = property.getFirstValue();
  if (property.type !== 'date' || !(day instanceof ICAL.Time)) return value;
  // The file names the first day after the event.
  return `${property.name === 'dtend' ? day.clone().adjust(-1, 0, 0, 0) : value} (all day)`;
}
