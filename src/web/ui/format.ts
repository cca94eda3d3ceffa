import { DAY, HOUR } from '../../store/clock.js';

const RELATIVE = new Intl.RelativeTimeFormat('en');

/** "3 hours ago" or "in 2 days", which reads the same in every time zone. */
export function relative(time: number, now: number): string {
  const gap = time - now;
  const size = Math.abs(gap);
  if (size < 60_000) return gap > 0 ? 'in a moment' : 'just now';
  const [unit, length] =
    size < HOUR ? (['minute', 60_000] as const) : size < 2 * DAY ? (['hour', HOUR] as const) : (['day', DAY] as const);
  return RELATIVE.format(Math.round(gap / length), unit);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}

export function figure(count: number): string {
  return count.toLocaleString('en');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
