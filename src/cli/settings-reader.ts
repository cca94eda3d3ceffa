import { isSecure } from '../guard/loopback.js';
import type { Environment } from './environment.js';

/** Reads one setting at a time, and notes what is wrong with it. */
export class Reader {
  constructor(
    private readonly values: Environment['values'],
    private readonly problems: string[],
  ) {}

  problem(sentence: string): undefined {
    this.problems.push(sentence);
    return undefined;
  }

  text(name: string): string | undefined {
    return this.values[name]?.trim() || undefined;
  }

  number(name: string, least: number, most: number): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    return this.problem(`${name} must be a whole number from ${least} to ${most}, in digits only.`);
  }

  address(name: string): string | undefined {
    const text = this.text(name)?.toLowerCase();
    if (text === undefined || /^[^\s@<>,;]+@[^\s@<>,;]+$/.test(text)) return text;
    return this.problem(`${name} must be one mail address, such as dana@example.com.`);
  }

  url(name: string, protocols: readonly string[], example: string): string | undefined {
    const text = this.text(name);
    if (text === undefined || (URL.canParse(text) && protocols.includes(new URL(text).protocol))) return text;
    return this.problem(`${name} must be a URL such as ${example}.`);
  }

  /** An address that credentials travel to. */
  secureUrl(name: string, example: string): string | undefined {
    const url = this.url(name, ['http:', 'https:'], example);
    if (!url || isSecure(url)) return url;
    return this.problem(`${name} must use https, since credentials travel to it. Plain http is for this machine only.`);
  }
}
