export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median time of `work`, in milliseconds. */
export async function timed(times, work) {
  const results = [];
  for (let count = 0; count < times; count++) {
    const start = performance.now();
    await work(count);
    results.push(performance.now() - start);
  }
  return median(results);
}

/** The median of 15 times, or of as few as 3 where they take over a second together. */
export async function timedFor(work) {
  const results = [];
  const end = performance.now() + 1_000;
  while (results.length < 3 || (results.length < 15 && performance.now() < end)) results.push(await timed(1, work));
  return median(results);
}

export function printTable(header, rows) {
  const cell = (value) =>
    typeof value === 'number' ? value.toLocaleString('en', { maximumSignificantDigits: 3 }) : value;
  console.log(
    ['', header, header.map(() => '---'), ...rows].map((row) => row && `| ${row.map(cell).join(' | ')} |`).join('\n'),
  );
}

/** Invented prose from a seeded generator, in which a few words are common and most are rare. It leaves out the `skipped` commonest. */
export function proseMaker(seed, skipped = 0) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const word = () =>
    [...Math.floor((skipped + 1) * (20_000 / (skipped + 1)) ** random() + 100).toString()]
      .map((digit) => ['ba', 'ko', 'mi', 'ru', 'ta', 'lo', 'vi', 'nu', 'zo', 'pa'][digit])
      .join('');
  return (count) => Array.from({ length: count }, word).join(' ');
}

/** The same measures at two sizes. */
export function printGrowth(sizes, small, large) {
  printTable(
    ['measure', ...sizes, 'ratio'],
    Object.keys(small).map((name) => [name, small[name], large[name], large[name] / small[name]]),
  );
}
