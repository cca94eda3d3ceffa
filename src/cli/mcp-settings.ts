import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import type { Node, ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { excerpt } from '../bot/say.js';
import { readText } from '../connectors/documents/read-text.js';
import type { Server } from '../connectors/mcp/server.js';
import { Fault } from '../guard/fault.js';
import { webUrl } from '../guard/find-links.js';
import { isSecure } from '../guard/loopback.js';
import type { Reader } from './settings-reader.js';

export const MCP_FILE = 'mcp.json';
const MAX_SERVERS = 50;
const MAX_BYTES = 1024 * 1024;
const SECRET_NAME = /key|token|secret|passw|auth|credential|cookie|(?:^|_)pat$/i;

const Texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).default({});
// Other programs' fields, such as `autoApprove`, are passed over: nothing in this file loosens the guard.
const Entry = z.object({
  type: z.string().optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.union([z.string(), z.number().transform(String)])).default([]),
  env: Texts,
  cwd: z.string().default('.'),
  url: z.string().optional(),
  headers: Texts,
  oauth: z.object({ clientId: z.string(), clientSecret: z.string(), scope: z.string() }).partial().optional(),
  disabled: z.boolean().optional(),
  timeoutSeconds: z.number().positive().max(600).default(30),
});

export type McpSettings = { readonly servers: readonly Server[]; readonly secrets: readonly string[] };

/** The servers in the `mcpServers` file, if there is one. No message repeats a value, since any may be a credential. */
export function readMcpSettings(read: Reader, home: string): McpSettings {
  const named = read.text('SAYSO_MCP_CONFIG');
  const file = resolve(home, named ?? MCP_FILE);
  const none = { servers: [], secrets: [] };
  if (!named && !existsSync(file)) return none;
  try {
    const entries = Object.entries(entriesIn(file));
    const servers = entries.flatMap(([name, entry]) => serverOf(read, name, entry, dirname(file)) ?? []);
    const twice = servers.find(({ name }, index) => servers.findIndex((other) => other.name === name) < index);
    if (twice) throw new Fault(`two servers would both be called ${twice.name}. Rename one.`);
    if (servers.length > MAX_SERVERS) throw new Fault(`it has more than ${MAX_SERVERS} servers.`);
    return { servers, secrets: servers.flatMap(secretsOf) };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return read.problem(`${file} cannot be used: ${error.message}`) ?? none;
  }
}

function entriesIn(file: string): Record<string, unknown> {
  const size = statSync(file, { throwIfNoEntry: false });
  if (!size?.isFile()) throw new Fault('there is no such file. Check SAYSO_MCP_CONFIG.');
  if (size.size > MAX_BYTES) throw new Fault('it is larger than 1 MB.');
  const read = readText(readFileSync(file), 'application/json');
  if (read.kind === 'skipped') throw new Fault(`${read.reason}.`);
  // Most installs have no such file, and need not load its parser.
  const jsonc: typeof import('jsonc-parser') = createRequire(import.meta.url)('jsonc-parser');
  if (/[[{]{100}/.test(read.text.replace(/[^[\]{}]+/g, ''))) throw new Fault('it is nested too deeply.');
  const errors: ParseError[] = [];
  const tree = jsonc.parseTree(read.text, errors, { allowTrailingComma: true });
  const line = (offset: number): number => read.text.slice(0, offset).split(/\r\n|\r|\n/).length;
  if (errors[0] || !tree)
    throw new Fault(
      `line ${line(errors[0]?.offset ?? 0)} is not valid JSON. Look for a missing comma or bracket, curly quotes, or a single backslash.`,
    );
  const twice = repeatedKey(tree);
  if (twice) throw new Fault(`line ${line(twice.offset)} gives a name a second time. Keep one of the two.`);
  const parsed = z.object({ mcpServers: z.record(z.string(), z.unknown()) }).safeParse(jsonc.getNodeValue(tree));
  if (!parsed.success) throw new Fault('it must have the form {"mcpServers": {"NAME": {…}}}.');
  return parsed.data.mcpServers;
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  return (
    keys.find(({ value }, index) => keys.findIndex((key) => key.value === value) < index) ??
    children.map(repeatedKey).find(Boolean)
  );
}

function serverOf(read: Reader, typed: string, raw: unknown, folder: string): Server | undefined {
  const name = typed
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');
  const fault = (sentence: string): Fault => new Fault(`the server ${excerpt(typed)} ${sentence}`);
  const parsed = Entry.safeParse(raw);
  if (!parsed.success)
    throw fault(
      `has a wrong value for “${parsed.error.issues[0]?.path.join('.') || 'itself'}”. ${parsed.error.issues[0]?.message}.`,
    );
  const { type, command, args, env, cwd, url: address, headers, oauth, disabled, timeoutSeconds } = parsed.data;
  if (disabled) return undefined;
  const plain = (key: string): string => key.toLowerCase().replace(/[_-]|s$/g, '');
  for (const key of Object.keys(Object(raw))) {
    const meant = Object.keys(Entry.shape).find((known) => known !== key && plain(known) === plain(key));
    if (meant) throw fault(`has “${key}”, which should be “${meant}”.`);
  }
  if (!/^[a-z].{0,29}$/.test(name))
    throw fault('needs a name of at most 30 characters that begins with a letter from a to z.');
  if (type === 'sse')
    throw fault('uses the old SSE transport. Give its streamable HTTP address, which usually ends in /mcp.');

  const filled = (text: string): string =>
    text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, variable: string, otherwise?: string) => {
      const value = read.text(variable) ?? otherwise;
      if (value === undefined) throw fault(`needs ${variable}, which is not set.`);
      return value;
    });
  const allFilled = (texts: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([key, value]) => [key, filled(value)]));

  if (command && !address)
    return {
      name,
      timeoutSeconds,
      command: filled(command),
      args: args.map(filled),
      env: allFilled(env),
      cwd: resolve(folder, filled(cwd)),
    };
  if (!address || command) throw fault('needs either a "command" or a "url".');
  const url = webUrl(filled(address).trim());
  if (!url || new URL(url).username)
    throw fault('needs a "url" such as https://example.com/mcp, with any credential in "headers".');
  const hasSecrets = oauth !== undefined || Object.keys(headers).length > 0;
  if (hasSecrets && !isSecure(url))
    throw fault('must use https, since credentials travel to it. Plain http is for this machine only.');
  if (!Object.entries(allFilled(headers)).every(([key, value]) => /^[\w-]+$/.test(key) && /^[ -~]*$/.test(value)))
    throw fault('has a header with a line break, or with a character that no header can hold.');
  return { name, timeoutSeconds, url, headers: allFilled(headers), oauth: oauth && allFilled(oauth) };
}

function secretsOf(server: Server): string[] {
  const pairs =
    'url' in server
      ? [
          ...Object.entries({ ...server.headers, secret: server.oauth?.clientSecret ?? '' }),
          ...new URL(server.url).searchParams,
        ]
      : [
          ...Object.entries(server.env),
          ...server.args.map((arg, index) => {
            const [, flag = server.args[index - 1] ?? '', value = arg] = /^(--?[\w-]+)=(.*)$/s.exec(arg) ?? [];
            return [flag.startsWith('-') ? flag : '', value] as const;
          }),
        ];
  return pairs.flatMap(([name, value]) => {
    if (URL.canParse(value) && value.includes('://')) return [new URL(value).password];
    return SECRET_NAME.test(name) ? [value.replace(/^(?:bearer|basic|token) +/i, '')] : [];
  });
}
