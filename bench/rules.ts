import { readFileSync } from 'node:fs';
import { compare } from '../src/memory/conflicts/compare.js';
import { isOrder } from '../src/memory/orders.js';
import { printTable } from './measure.js';

function share(items, test) {
  const count = items.filter(test).length;
  return `${count} of ${items.length} (${items.length === 0 ? 0 : ((100 * count) / items.length).toFixed(1)}%)`;
}

/** Scores the rules on one half of the model-labelled sets. Only the `tune` half may guide a change to the rules. */
export function benchRules(half: 'tune' | 'held', folder = new URL('sets/', import.meta.url)): void {
  const read = (name) =>
    readFileSync(new URL(`${name}.${half}.jsonl`, folder), 'utf8')
      .split('\n')
      .filter((line) => line.trim())
      .map((line) => JSON.parse(line));
  const row = (name, items, label, test) => [
    name,
    share(
      items.filter((item) => item[label]),
      test,
    ),
    share(
      items.filter((item) => !item[label]),
      test,
    ),
  ];

  const pairs = read('conflicts').map((pair) => ({ ...pair, found: compare(pair.fact, pair.claim) }));
  const texts = read('orders');
  const languages = [...new Set(texts.map(({ language }) => language))];
  printTable(
    [`rule (${half} half)`, 'caught', 'false alarms'],
    [
      row('conflicts', pairs, 'conflict', ({ found }) => found.kind === 'conflict'),
      row('conflicts called sure', pairs, 'conflict', ({ found }) => found.kind === 'conflict' && found.sure),
      ...languages.map((language) =>
        row(
          `orders, ${language}`,
          texts.filter((item) => item.language === language),
          'order',
          ({ text }) => isOrder(text),
        ),
      ),
    ],
  );
}
