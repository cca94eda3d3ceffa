import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ProviderServer } from '../test/support/provider-server.js';
import { PROGRAMS } from '../test/support/sandbox.js';
import { SAYSO, withBot } from './bots.js';
import { printTable, timed } from './measure.js';

const MORE = { SAYSO_SHELL: 'on', SAYSO_DAILY_TOKENS: '1000000000' };

/** The coding programs are timed when SAYSO_TEST_PROGRAMS names their folder. */
export async function sandbox() {
  const rows = [['bash alone, outside Sayso', await timed(15, () => promisify(execFile)('bash', ['-c', 'true']))]];
  await withBot(
    SAYSO,
    async ({ slack, model, mention }) => {
      const calling = (tool, args, more) => {
        model.reply = ({ messages, tools }) =>
          messages.at(-1).role === 'tool' || !tools.some((one) => one.function.name === 'delegate')
            ? { text: 'Done.' }
            : { calls: [[tool, JSON.stringify(args)]] };
        return timed(15, () => mention('Go', more));
      };
      rows.push(['a mention with a tool call that only reads', await calling('memory_search', { query: 'tea' })]);
      rows.push(['with a delegate', await calling('delegate', { task: 'Read' })]);
      rows.push(['with an empty command', await calling('shell', { command: 'true' })]);
      for (const megabytes of [1, 10]) {
        const files = [
          slack.addFile('rows.bin', 'application/octet-stream', 'a,1,2,3,4\n'.repeat(megabytes * 100_000)),
        ];
        rows.push([
          `counting the lines of an attached ${megabytes} MB`,
          await calling('shell', { command: 'wc -l rows.bin' }, { files }),
        ]);
      }
    },
    MORE,
  );
  for (const name of PROGRAMS ? ['claude', 'codex'] : []) {
    const provider = await new ProviderServer().start();
    const env = {
      SAYSO_MODEL: `cli:${name}`,
      SAYSO_MODEL_URL: provider.url,
      SAYSO_MODEL_KEY: 'an-invented-key',
      PATH: `${PROGRAMS}:/usr/bin`,
    };
    rows.push([`"hello" on ${name}`, await withBot(SAYSO, ({ mention }) => timed(5, () => mention('hello')), env)]);
    provider.close();
  }
  printTable(
    ['job', 'ms', 'ratio'],
    rows.map(([job, ms]) => [job, ms, ms / rows[1][1]]),
  );
}
