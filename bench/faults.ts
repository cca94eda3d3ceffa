import { faultRun } from '../test/support/fault-run.js';
import { SAYSO, withBot } from './bots.js';
import { printTable } from './measure.js';

const IN_FLIGHT = 10;

/** With SAYSO_TEST_POSTGRES set, three processes share that server. */
export async function faults(seed = 1) {
  const processes = process.env.SAYSO_TEST_POSTGRES ? 3 : 1;
  const {
    log: _,
    failures,
    unsound,
    ...counts
  } = await faultRun({ seed: Number(seed), messages: 2_000, kills: 100, processes });
  printTable(
    ['processes', ...Object.keys(counts), 'database'],
    [[processes, ...Object.values(counts).map(String), unsound.join(', ') || 'sound']],
  );
  for (const text of new Set(failures))
    console.log(`${failures.filter((one) => one === text).length} times: ${text.replace(/\s+/g, ' ')}`);
}

export function endurance() {
  return withBot(
    SAYSO,
    async ({ slack, model, mention, megabytes }) => {
      const rows = [];
      let done = 0;
      for (const turns of [2_000, 10_000, 20_000]) {
        const asker = async () => {
          while (done++ < turns) {
            await mention(`hello ${done}`);
            for (const list of [slack.calls, slack.posts, slack.messages, model.requests]) list.length = 0;
          }
        };
        await Promise.all(Array.from({ length: IN_FLIGHT }, asker));
        done = turns;
        rows.push([turns, megabytes()]);
      }
      printTable(
        ['turns', 'resident memory (MB)', 'ratio'],
        rows.map(([turns, size]) => [turns, size, size / rows[0][1]]),
      );
    },
    { SAYSO_DAILY_TOKENS: '1000000000' },
  );
}
