import { fields } from './text.js';

export type Options = {
  readonly operands: readonly string[];
  /** Both take space-separated flags, without their dashes. */
  has(flags: string): boolean;
  values(flags: string): string[];
};

/** Reads arguments as getopt does. `valued` lists the flags that take a value; with `stop`, the first operand ends them. */
export function options(args: readonly string[], valued = '', stop = false): Options {
  const takesValue = new Set(fields(valued));
  const found: (readonly [string, string])[] = [];
  const operands: string[] = [];
  let ended = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    if (ended || !/^-./.test(arg)) {
      operands.push(arg);
      ended ||= stop;
    } else if (arg === '--') ended = true;
    else if (arg.startsWith('--')) {
      const [flag = '', ...value] = arg.slice(2).split('=');
      found.push([flag, value.length === 0 && takesValue.has(flag) ? (args[++at] ?? '') : value.join('=')]);
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const flag = arg.charAt(letter);
        found.push([flag, takesValue.has(flag) ? arg.slice(letter + 1) || (args[++at] ?? '') : '']);
        if (takesValue.has(flag)) break;
      }
    }
  }
  const values = (flags: string): string[] => {
    const wanted = fields(flags);
    return found.filter(([flag]) => wanted.includes(flag)).map(([, value]) => value);
  };
  return { operands, values, has: (flags) => values(flags).length > 0 };
}
