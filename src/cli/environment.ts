import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Fault } from '../guard/fault.js';

export type Environment = { readonly home: string; readonly values: Readonly<Record<string, string | undefined>> };

const SETTINGS_FILE = 'settings.env';
const LINE = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'“”‘’]\S*)?)(?:\s+#.*)?$/;

/** The environment, over the settings file in the data folder. */
export function readEnvironment(variables: NodeJS.ProcessEnv): Environment {
  const home = resolve((variables.SAYSO_HOME?.trim() || '~/.sayso').replace(/^~(?=$|[/\\])/, homedir()));
  const file = join(home, SETTINGS_FILE);
  const set = Object.entries(variables).filter(([, value]) => value?.trim());
  return { home, values: { ...(existsSync(file) ? readSettingsFile(file) : {}), ...Object.fromEntries(set) } };
}

/** Stricter than the usual readers of such files, which pass over a line that they do not understand. */
function readSettingsFile(file: string): Record<string, string> {
  const values: Record<string, string> = {};
  for (const [index, raw] of new TextDecoder()
    .decode(readFileSync(file))
    .split(/\r\n|\r|\n/)
    .entries()) {
    const line = raw.trim();
    if (line === '' || line.startsWith('#')) continue;
    const [, name, ...forms] = LINE.exec(line) ?? [];
    const where = `Line ${index + 1} of ${file}`;
    if (!name)
      throw new Fault(
        `${where} is not NAME=value. Put a value with spaces in straight quotes, and save the file as UTF-8.`,
      );
    const value = forms.find((form) => form !== undefined) ?? '';
    const key = name.toUpperCase();
    if (key in values && values[key] !== value)
      throw new Fault(`${where} sets ${key} a second time. Keep one of the two lines.`);
    values[key] = value;
  }
  return values;
}
