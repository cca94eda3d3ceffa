import { strict as assert } from 'node:assert';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { runSayso } from '../test/support/command.js';
import { apiOf } from '../test/support/program.js';
import { Visitor } from '../test/support/visitor.js';

/** A running Sayso's other doors, as its first admin. Each throws on a failure, which would otherwise time well. */
export async function doorsOf({ env, url }) {
  const world = { running: { url } };
  const command = async (...args) => {
    const { code, stdout, stderr } = await runSayso(args, env);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const visitor = await Visitor.with(world, (await command('login')).trim());
  const token = (await command('token', 'add', 'Bench')).trim();
  const client = new Client({ name: 'bench', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  const page = async (path) => {
    const response = await fetch(url + path, {
      headers: { cookie: visitor.cookie, prefer: 'wait' },
      redirect: 'manual',
    });
    assert.equal(response.status, 200, path);
    return response.text();
  };
  return {
    visitor,
    token,
    command,
    page,
    async chat(text) {
      const nonce = crypto.randomUUID();
      const path = `/chat/${nonce.slice(0, 8)}`;
      const { posted, html } = await visitor.post(path, { text, nonce });
      assert.equal(posted, 303);
      for (let shown = html; shown.includes('data-busy');) shown = await page(path);
    },
    async api(path, body) {
      const result = await apiOf(world, token)(path, body);
      assert(result.status < 400 && result.body.state !== 'failed', JSON.stringify(result.body));
    },
    async mcp(name, args, through = client) {
      const { isError, content } = await through.callTool({ name, arguments: args });
      assert(!isError, JSON.stringify(content));
    },
  };
}
