import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../../src/cli/settings.js';

function settingsWith(content, values = {}) {
  const home = mkdtempSync(join(tmpdir(), 'sayso-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFileSync(join(home, 'mcp.json'), content);
  return readSettings({ home, values });
}

const CLEAN = '{\n"mcpServers": {\n"Team Wiki": { "url": "https://wiki.example/mcp" }\n}\n}';
const servers = (mcpServers) => JSON.stringify({ mcpServers });

test.each([
  ['as it is', CLEAN],
  ['with a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['with comments and a last comma', CLEAN.replace('" }', '" }, // ours').replace('{', '{ /* servers */')],
  [
    'beside a disabled server and other settings',
    CLEAN.replace('"Team', '"old": { "command": "x", "disabled": true }, "Team').replace('{', '{ "theme": "dark",'),
  ],
])('the file is read %s', (_, content) => {
  expect(settingsWith(content).mcpServers).toMatchObject([{ name: 'team-wiki', url: 'https://wiki.example/mcp' }]);
});

test.each([
  [CLEAN.replace('"url"', '“url”'), 'line 3 is not valid JSON'],
  [CLEAN.slice(0, -2), 'is not valid JSON'],
  [CLEAN.replace('"Team', '"Team Wiki": {},\n"Team'), 'line 4 gives a name a second time'],
  ['{"servers": {}}', 'must have the form'],
  ['', 'it holds no text'],
  [`${'['.repeat(100_000)}`, 'nested'],
  [servers({ 'a b': { command: 'x' }, a_b: { command: 'y' } }), 'both be called a-b'],
  [servers({ wiki: { url: 'https://wiki.example/', header: {} } }), '“header”, which should be “headers”'],
  [servers({ wiki: {} }), 'needs either a "command" or a "url"'],
  [servers({ wiki: { command: 'x', args: 'y' } }), 'wrong value for “args”'],
  [servers({ wiki: { type: 'sse', url: 'https://wiki.example/sse' } }), 'old SSE transport'],
  [servers({ wiki: { url: 'http://wiki.example/', headers: { Authorization: 'hunter2hunter2' } } }), 'must use https'],
  [servers({ wiki: { url: 'https://wiki.example/', headers: { Authorization: 'a\nb' } } }), 'header'],
  [servers({ wiki: { command: 'x', env: { KEY: `$\{WIKI_KEY}` } } }), 'needs WIKI_KEY, which is not set'],
])('a bad file is refused with its cause (%#)', (content, cause) => {
  expect(() => settingsWith(content)).toThrow(cause);
});

test('credentials in the file go to the scrubber, and ordinary values do not', () => {
  const { secrets } = settingsWith(
    servers({
      wiki: {
        url: 'https://wiki.example/mcp?apiKey=in-the-query',
        headers: { Authorization: 'Bearer in-a-header', Accept: 'application/json' },
      },
      crm: {
        command: 'x',
        args: ['--token', 'after-a-flag', '--api-key=with-a-flag', 'postgres://u:in-a-url@db/x', '/srv/keys'],
        env: { CRM_TOKEN: `$\{FROM:-in-the-env}`, REGION: 'europe-west' },
      },
    }),
  );
  expect(secrets.sort()).toEqual([
    'after-a-flag',
    'in-a-header',
    'in-a-url',
    'in-the-env',
    'in-the-query',
    'with-a-flag',
  ]);
});
