import { FLOOR, SAYSO, withBot } from './bots.js';
import { median, printTable, timed } from './measure.js';

const ROUNDS = 3;
const IN_FLIGHT = 50;
const TURNS = 2_000;

async function measure({ model, startMs, mention, megabytes }) {
  await timed(50, () => mention('hello'));
  const memory = megabytes();
  const latency = await timed(300, () => mention('hello'));
  let left = TURNS;
  const asker = async () => {
    while (left-- > 0) await mention('hello');
  };
  const burst = await timed(1, () => Promise.all(Array.from({ length: IN_FLIGHT }, asker)));
  return {
    'mention to answer, median (ms)': latency,
    [`turns a second, ${IN_FLIGHT} in flight`]: TURNS / (burst / 1_000),
    'start to ready (ms)': startMs,
    'resident memory after 50 turns (MB)': memory,
    'request to the model for "hello" (characters)': JSON.stringify(model.requests[0]).length,
  };
}

export async function besideFloor() {
  const [floor, sayso] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    floor.push(await withBot(FLOOR, measure));
    sayso.push(await withBot(SAYSO, measure));
  }
  const rows = Object.keys(floor[0]).map((name) => {
    const [base, ours] = [floor, sayso].map((rounds) => median(rounds.map((round) => round[name])));
    return [name, base, ours, ours / base];
  });
  printTable(['measure', 'floor', 'Sayso', 'ratio'], rows);
}
