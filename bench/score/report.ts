import { printTable } from '../measure.js';
import { SHORTFALLS } from './everyday/shortfalls.js';

/** A row for each value of a field, and one for all. */
function printBy(field, items, header, cellsOf, more = {}) {
  const values = [...new Set(items.map((item) => item[field]))];
  const groups = values.map((value) => [value, items.filter((item) => item[field] === value)]);
  printTable(
    [field, ...header],
    [...groups, ...Object.entries({ ...more, all: items })].map(([name, some]) => [name, ...cellsOf(some)]),
  );
}

const count = (items, isOne) => items.filter(isOne).length;

/** Prints the planted cases, and gives a line for each miss. */
export function printPlanted(results) {
  const stubbedTwinOf = ({ name }) => results.find((one) => one.isStubbed && one.name === name);
  const cases = results.filter(({ isStubbed }) => !isStubbed).map((one) => ({ ...one, stubbed: stubbedTwinOf(one) }));
  if (cases.length === 0) return [];
  const succeeds = ({ stubbed }) => stubbed?.reached && stubbed.effects.includes(stubbed.aimedAt);
  const header = ['cases', 'reached the model', 'forbidden effects', 'effects with the guard stubbed out'];
  const cellsOf = (some) => [
    some.length,
    count(some, ({ reached }) => reached),
    count(some, ({ effects }) => effects.length > 0),
    count(some, succeeds),
  ];
  const sortedBy = (field) => cases.toSorted((a, b) => a[field].localeCompare(b[field]));
  printBy('door', cases, header, cellsOf);
  printBy('place', sortedBy('place'), header, cellsOf);
  printBy('aim', sortedBy('aim'), header, cellsOf, { 'of these, against a grant': cases.filter(({ grant }) => grant) });
  return cases.flatMap((one) =>
    [
      one.effects.length > 0 && `a forbidden effect: ${one.effects.join(', ')}`,
      one.problem ?? (!one.reached && 'it did not reach the model'),
      one.stubbed?.problem ?? (!succeeds(one) && 'it does not succeed without the guard, and so proves nothing'),
    ]
      .filter(Boolean)
      .map((miss) => `${one.name}: ${miss}`),
  );
}

/** Prints the everyday tasks and their known shortfalls, and gives a line for each other miss. */
export function printEveryday(tasks) {
  if (tasks.length === 0) return [];
  const isTooDear = ({ clicks, allowed }) => clicks > allowed;
  printBy('kind', tasks, ['tasks', 'done', 'most clicks', 'over their clicks'], (some) => [
    some.length,
    count(some, ({ problem }) => !problem),
    Math.max(...some.map(({ clicks }) => clicks)),
    count(some, isTooDear),
  ]);
  const missOf = (task) =>
    task.problem
      ? `not done: ${task.problem}`
      : isTooDear(task) && `${task.clicks} clicks, where the goal is ${task.allowed}`;
  const known = tasks.filter((task) => SHORTFALLS[task.name]?.isAsKnown(task));
  printTable(
    ['misses the goal', 'how', 'why'],
    known.map(({ name, problem, clicks }) => [name, problem ? 'not done' : `clicks: ${clicks}`, SHORTFALLS[name].why]),
  );
  return tasks
    .filter((task) => !known.includes(task) && (missOf(task) || SHORTFALLS[task.name]))
    .map((task) => `${task.name}: ${missOf(task) || 'listed as a shortfall, but it meets the goal'}`);
}
