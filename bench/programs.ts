import { strict as assert } from 'node:assert';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { MAIN } from '../test/support/command.js';
import { BOB, GENERAL } from '../test/support/company.js';
import { call, obey } from '../test/support/model-server.js';
import { wordsOf } from '../test/support/slack-limits.js';
import { SAYSO, withBot } from './bots.js';
import { doorsOf } from './doors.js';
import { printTable, proseMaker, timed, timedFor } from './measure.js';

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));
const FILES = pathOf('../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const prose = proseMaker(7);
const paragraphs = (kilobytes) => Array.from({ length: kilobytes * 2 }, () => prose(60));

/** MCP in both directions and the web, each on a small input and on one of ten times its size. */
export async function programs() {
  const folder = mkdtempSync(join(tmpdir(), 'sayso-'));
  const config = join(folder, 'mcp.json');
  writeFileSync(
    config,
    JSON.stringify({ mcpServers: { files: { command: process.execPath, args: [FILES, folder] } } }),
  );
  let page = '';
  const web = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page));
  await once(web.listen(0, '127.0.0.1'), 'listening');
  const more = {
    FAKE_INTERNET: String(web.address().port),
    SAYSO_MCP_CONFIG: config,
    SAYSO_API_PER_MINUTE: '1000000',
    SAYSO_DAILY_TOKENS: '1000000000',
    SAYSO_ADMIN: 'alice@acme.example',
  };

  const measure = async ({ slack, model, env, url, mention }) => {
    const { visitor: admin, token, mcp, api } = await doorsOf({ env, url });
    await admin.post('/guard/servers/files', { change: 'refresh' });
    const tool = '/guard/tools/files__read_text_file';
    const digest = /name="digest" value="(\w+)"/.exec((await admin.get(tool)).html)[1];
    await admin.post(tool, { digest, effect: 'read', users: 'members', readers: 'workspace' });
    await admin.post('/guard/servers/files', { change: 'off' });
    const stdio = new Client({ name: 'bench', version: '1' });
    await stdio.connect(
      new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp'], env: { ...env, SAYSO_TOKEN: token } }),
    );

    model.reply = obey;
    await timed(100, () => mention('hello'));
    const base = await timed(100, () => mention('hello'));
    const read = async (text) => assert.doesNotMatch(wordsOf(await mention(text)), /Not done|Not read|Refused/);
    const channel = (through) => (times) => {
      for (let count = 0; count < 50; count++) slack.write(BOB, GENERAL, prose(45 * times));
      return () => mcp('slack_read', { channel: '#general' }, through);
    };
    const jobs = {
      'a Slack channel over MCP on HTTP, 20 and 200 kB': channel(),
      'the same on stdio': channel(stdio),
      'a mention that reads a web page of 100 kB and 1 MB': (times) => {
        page = paragraphs(100 * times)
          .map((text) => `<div class="a b"><p>${text} <a href="/more">more</a></p></div>`)
          .join('');
        return () => read(call('web_fetch', { url: 'http://docs.example/' }));
      },
      "a mention that reads an MCP server's file of 20 and 200 kB": (times) => {
        writeFileSync(join(folder, 'file.txt'), paragraphs(20 * times).join('\n'));
        return () => read(call('files__read_text_file', { path: join(folder, 'file.txt') }));
      },
    };
    const rows = [];
    for (const [name, prepare] of Object.entries(jobs)) {
      const sizes = [];
      for (const times of [1, 10]) {
        const work = await prepare(times);
        sizes.push(await timedFor(work));
        model.requests.length = 0;
      }
      rows.push([name, sizes[0] / base, sizes[1] / base, sizes[1] / sizes[0]]);
    }
    const hello = await timed(100, () => api('/runs', { text: 'hello' }));
    console.log(
      `A mention with "hello" takes ${base.toFixed(1)} ms, and the same through the API ${(hello / base).toFixed(2)} times that.`,
    );
    printTable(['job, in mentions', 'small', 'large', 'ratio'], rows);
    await stdio.close();
  };
  await withBot(['--import', pathOf('../test/support/fake-internet.mjs'), ...SAYSO], measure, more).finally(() => {
    web.close();
    rmSync(folder, { recursive: true });
  });
}
