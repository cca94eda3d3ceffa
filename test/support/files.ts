import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runSayso } from './command.js';
import { freshDatabase } from './database.js';

/** Writes files below a folder. A value that is no text or bytes is written as JSON. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(
      join(folder, path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return folder;
}

export const START = Date.UTC(2026, 2, 2, 9) / 1_000;

/** The files of an export with one channel. A line is `Name: text`, or `[line, fields]`. Each comes a minute after the last. */
export function exportOf(lines) {
  const messages = lines.map((line, index) => {
    const [said, more] = [line].flat();
    const [, name, text] = /^(\w+): (.*)$/s.exec(said);
    return { type: 'message', user: `U${name.toUpperCase()}`, ts: `${START + index * 60}.000100`, text, ...more };
  });
  const names = new Set(lines.map((line) => [line].flat()[0].split(':')[0]));
  return {
    'channels.json': [{ id: 'CTALK', name: 'talk' }],
    'users.json': [...names].map((name) => ({ id: `U${name.toUpperCase()}`, team_id: 'T1', real_name: name })),
    'talk/2026-03-02.json': messages,
  };
}

export const mailOf = (id, subject, body, from = 'Dana Diaz <dana@supplier.example>') =>
  `Message-ID: <${id}@supplier.example>\nFrom: ${from}\nTo: alice@acme.example\nDate: Mon, 2 Mar 2026 09:00:00 +0000\nSubject: ${subject}\n\n${body}\n`;

export const mboxOf = (mails) => mails.map((mail) => `From - Mon Mar  2 09:00:00 2026\n${mail}\n`).join('');

/** The built command on an empty data folder, with no Slack and no model. */
export async function startTerminal(settings = {}) {
  const database = await freshDatabase();
  onTestFinished(() => database.drop());
  const env = { ...database.env, ...settings };
  const run = (args, input) => runSayso(args, env, { input });
  const lines = ({ stdout }) =>
    stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const folder = join(database.home, 'input');
  return {
    env,
    database,
    folder,
    run,
    write: (files) => writeFiles(folder, files),
    import: (files, ...options) => run(['import', writeFiles(folder, files), ...options]),
    /** The results of each query. */
    search: async (...queries) => lines(await run(['memory', 'search', '--json'], `${queries.join('\n')}\n`)),
    exported: async () => lines(await run(['memory', 'export'])),
  };
}
