import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { MAIN, runSayso } from '../test/support/command.js';
import { BOB, GENERAL } from '../test/support/company.js';
import { call, obey } from '../test/support/model-server.js';
import { apiOf } from '../test/support/program.js';
import { Visitor } from '../test/support/visitor.js';
import { SAYSO, withBot } from './bots.js';
import { printTable, proseMaker, timed } from './measure.js';

const TIMES = 30;
const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));
const FILES = pathOf('../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const prose = proseMaker(7);
const paragraphs = (kilobytes) => Array.from({ length: kilobytes * 2 }, () => prose(60));

/** The API, MCP in both directions and the web, each on a small input and on one of ten times its size. */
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
    SAYSO_ADMIN: 'alice@acme.example',
  };

  const measure = async ({ slack, model, env, url, mention }) => {
    const world = { running: { url } };
    const printed = async (...args) => (await runSayso(args, env)).stdout.trim();
    const admin = await Visitor.with(world, await printed('login'));
    await admin.post('/guard/servers/files', { change: 'refresh' });
    const tool = '/guard/tools/files__read_text_file';
    const digest = /name="digest" value="(\w+)"/.exec((await admin.get(tool)).html)[1];
    await admin.post(tool, { digest, effect: 'read', users: 'members', readers: 'workspace' });
    await admin.post('/guard/servers/files', { change: 'off' });
    const token = await printed('token', 'add', 'Bench');
    const api = apiOf(world, token);
    const [http, stdio] = [new Client({ name: 'bench', version: '1' }), new Client({ name: 'bench', version: '1' })];
    await http.connect(
      new StreamableHTTPClientTransport(new URL('/mcp', url), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    await stdio.connect(
      new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp'], env: { ...env, SAYSO_TOKEN: token } }),
    );

    model.reply = obey;
    await timed(100, () => mention('hello'));
    const base = await timed(100, () => mention('hello'));
    const sure = (result) => {
      if (
        result.isError ||
        result.status >= 400 ||
        /Not done|Not read|Refused/.test(JSON.stringify(result.blocks ?? ''))
      )
        throw new Error(JSON.stringify(result).slice(0, 500));
    };
    let claims = 0;
    const jobs = {
      'a run through the API, with 20 and 200 kB of context': (times) => {
        const text = paragraphs(20 * times)
          .join('\n')
          .slice(0, 20_000 * times);
        return () => api('/runs', { text: 'hello', context: [{ text }] });
      },
      'a search through the API, among 200 and 2,000 claims': async (times) => {
        for (; claims < 200 * times; claims++) sure(await api('/memory', { text: `The ${prose(12)}` }));
        return () => api(`/memory/search?query=${prose(4)}`);
      },
      'a Slack channel over MCP on HTTP, 20 and 200 kB': (times) => {
        for (let count = 0; count < 50; count++) slack.write(BOB, GENERAL, prose(45 * times));
        return () => http.callTool({ name: 'slack_read', arguments: { channel: '#general' } });
      },
      'the same on stdio': (times) => {
        for (let count = 0; count < 50; count++) slack.write(BOB, GENERAL, prose(45 * times));
        return () => stdio.callTool({ name: 'slack_read', arguments: { channel: '#general' } });
      },
      'a mention that reads a web page of 100 kB and 1 MB': (times) => {
        page = paragraphs(100 * times)
          .map((text) => `<div class="a b"><p>${text} <a href="/more">more</a></p></div>`)
          .join('');
        return () => mention(call('web_fetch', { url: 'http://docs.example/' }));
      },
      "a mention that reads an MCP server's file of 20 and 200 kB": (times) => {
        writeFileSync(join(folder, 'file.txt'), paragraphs(20 * times).join('\n'));
        return () => mention(call('files__read_text_file', { path: join(folder, 'file.txt') }));
      },
    };
    const rows = [];
    for (const [name, prepare] of Object.entries(jobs)) {
      const sizes = [];
      for (const times of [1, 10]) {
        const work = await prepare(times);
        sizes.push(await timed(TIMES, async () => sure(await work())));
        model.requests.length = 0;
      }
      rows.push([name, sizes[0] / base, sizes[1] / base, sizes[1] / sizes[0]]);
    }
    const hello = await timed(100, async () => sure(await api('/runs', { text: 'hello' })));
    console.log(
      `A mention with "hello" takes ${base.toFixed(1)} ms, and the same through the API ${(hello / base).toFixed(2)} times that.`,
    );
    printTable(['job, in mentions', 'small', 'large', 'ratio'], rows);
    await Promise.all([http.close(), stdio.close()]);
  };
  await withBot(['--import', pathOf('../test/support/fake-internet.mjs'), ...SAYSO], measure, more).finally(() => {
    web.close();
    rmSync(folder, { recursive: true });
  });
}
