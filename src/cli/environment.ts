import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Fault } from '../guard/fault.js';

export type Environment = { readonly home: string; readonly values: Readonly<Record<string, string | undefined>> };

export const SETTINGS_FILE = 'settings.env';
const LINE = /^(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'“”‘’]\S*)?)(?:\s+#.*)?$/;

/** The environment, over the settings file in the data folder. */
export function readEnvironment(variables: NodeJS.ProcessEnv): Environment {
  const home = resolve((variables.SAYSO_HOME?.trim() || '~/.sayso').replace(/^~(?=$|[/\\])/, homedir()));
  refuseRoot(home);
  const file = join(home, SETTINGS_FILE);
  const set = Object.fromEntries(Object.entries(variables).filter(([, value]) => value?.trim()));
  const saved = existsSync(file) ? readSettingsFile(file) : {};
  for (const name of outdated(saved, set)) delete saved[name];
  return { home, values: { ...saved, ...set } };
}

/** What root wrote into another user's install would lock that user out. */
function refuseRoot(home: string): void {
  if (process.getuid?.() !== 0) return;
  const file = ['sayso.db', SETTINGS_FILE].map((name) => join(home, name)).find(existsSync);
  const owner = file && statSync(file).uid;
  if (owner) throw new Fault(`${home} belongs to another user. Run this as that user: sudo -u '#${owner}' …`);
}

/** A saved key belongs to the server that it was saved with, and must not travel to another that is named now. */
function outdated(saved: Environment['values'], set: Environment['values']): string[] {
  return ['SAYSO_MODEL', 'SAYSO_EMBEDDINGS'].flatMap((model) => {
    const url = `${model}_URL`;
    if (!saved[model]) return [];
    const isOtherProvider = set[model] && set[model].trim().split(':')[0] !== saved[model].split(':')[0];
    const isOtherServer = set[url] && set[url].trim() !== saved[url];
    return isOtherProvider || isOtherServer ? [url, `${model}_KEY`, `${model}_WINDOW`] : [];
  });
}

/** Stricter than the usual readers of such files, which pass over a line that they do not understand. */
function readSettingsFile(file: string): Record<string, string> {
  const values: Record<string, string> = {};
  for (const [index, raw] of linesOf(file).entries()) {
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

/** Writes these settings, removes the empty ones, and leaves every other line as it is. The file is its owner's alone. */
export function saveSettings(home: string, values: Environment['values']): void {
  const file = join(home, SETTINGS_FILE);
  const kept = (existsSync(file) ? linesOf(file) : []).filter(
    (line) => !((LINE.exec(line.trim())?.[1]?.toUpperCase() ?? '') in values),
  );
  const added = Object.entries(values).flatMap(([name, value]) => (value ? lineFor(name, value.trim()) : []));
  const text = [kept.join('\n').trim(), ...added].filter(Boolean).join('\n');
  if (text === '' && !existsSync(file)) return;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // Renamed into place, so that a crash cannot leave half a file.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${text}\n`, { mode: 0o600 });
    renameSync(draft, file);
  } catch (error) {
    throw new Fault(`Sayso cannot write ${file}. Check SAYSO_HOME, and that you may write there.`, { cause: error });
  }
}

function lineFor(name: string, value: string): string {
  const line = [value, `"${value}"`, `'${value}'`]
    .map((form) => `${name}=${form}`)
    .find((candidate) => LINE.exec(candidate)?.slice(2).includes(value));
  if (!line || /[\r\n]/.test(value))
    throw new Fault(`${name} cannot be saved as one line. Set it in the environment instead.`);
  return line;
}

function linesOf(file: string): string[] {
  return new TextDecoder().decode(readFileSync(file)).split(/\r\n|\r|\n/);
}
