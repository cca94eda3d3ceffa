import { options } from './options.js';
import { FETCHED, fields, ITEM, isKnown, oneOf } from './text.js';

/** Programs that run another: their flags that take a value, and how many operands come before the command. */
const WRAPPERS: readonly (readonly [RegExp, string, number?])[] = [
  [oneOf('sudo doas'), 'u g h p C D user group chdir'],
  [oneOf('env'), 'u C S unset chdir split-string'],
  [oneOf('timeout flock taskset chroot'), 's k w signal kill-after', 1],
  [oneOf('nice ionice stdbuf time strace'), 'n c i o e f adjustment'],
  [oneOf('nohup setsid command builtin exec busybox'), 'a'],
];
const RUNS_PACKAGE = /^(npx|bunx|pnpx|uvx)$|^(npm|pnpm|yarn|bun) (exec|dlx|x)$|^(uv|pipx|poetry) run$/;

/** The command that a wrapper runs and the folder it moves to, or nothing when `name` wraps none. */
export function unwrap(
  name: string,
  args: readonly string[],
  input: string,
): { argv: readonly string[]; folder?: string } | undefined {
  if (name === 'xargs') return { argv: xargs(args, input) };
  if (name === 'watch') return { argv: ['eval', ...options(args, 'n interval', true).operands] };
  if (name === 'su' || (name === 'flock' && args.includes('-c')))
    return { argv: ['sh', '-c', ...options(args, 'c command').values('c command')] };
  if (name.startsWith('python') && args[0] === '-m') return { argv: args[1] === 'venv' ? [] : args.slice(1) };
  if (RUNS_PACKAGE.test(name) || RUNS_PACKAGE.test(`${name} ${args[0]}`)) {
    const given = options(args.slice(RUNS_PACKAGE.test(name) ? 0 : 1), 'p package from with python c call', true);
    const [program = '', ...rest] = given.operands;
    return {
      argv: given.has('c call') ? ['eval', ...given.values('c call')] : [program.replace(/(?!^)(@|==).*/, ''), ...rest],
    };
  }
  const [, valued, skipped = 0] = WRAPPERS.find(([names]) => names.test(name)) ?? [];
  if (valued === undefined) return undefined;
  const given = options(args, valued, true);
  if (name === 'command' && given.has('v V')) return { argv: ['which', ...given.operands] };
  if (name === 'sudo' && given.has('s i') && given.operands.length === 0) return { argv: ['sh'] };
  const words = [...given.values('S split-string').flatMap(fields), ...given.operands.slice(skipped)];
  return { argv: words, folder: given.values(name === 'env' ? 'C chdir' : 'D chdir')[0] };
}

function xargs(args: readonly string[], input: string): string[] {
  const given = options(args, 'I n P d L s E a max-args max-procs delimiter arg-file', true);
  const argv = given.operands.length > 0 ? given.operands : ['echo'];
  const items = input !== '' && isKnown(input) ? fields(input) : [input.includes(FETCHED) ? FETCHED : ITEM];
  const slot = given.values('I')[0] || (given.has('i replace') && '{}');
  return slot ? fill(argv, slot, items) : [...argv, ...items];
}

function fill(argv: readonly string[], slot: string, items: readonly string[]): string[] {
  if (items.join().length * argv.join().split(slot).length > 200_000) throw new RangeError('Too much to read');
  return argv.flatMap((arg) => (arg === slot ? items : arg.split(slot).join(items.join(' '))));
}

/** What `find` would list, as globs, and the commands that it runs on them. */
export function find(args: readonly string[]): { found: string[]; commands: string[][] } {
  const firstTest = args.findIndex((arg) => /^(-\w\w|[(!])/.test(arg));
  const roots = args.slice(0, firstTest < 0 ? undefined : firstTest).filter((arg) => !arg.startsWith('-'));
  const names = args.filter(
    (_, at) =>
      /^-i?name$/.test(args[at - 1] ?? '') && !/^(!|-not)$/.test(args[at - 2] ?? '') && args[at + 1] !== '-prune',
  );
  if (roots.length * names.length > 1_000) throw new RangeError('Too much to read');
  const found = (roots.length > 0 ? roots : ['.']).flatMap((root) =>
    (names.length > 0 ? names : ['*']).map((name) => `${root}/${name}`),
  );
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') open = undefined;
    else if (open) open.push(...fill([arg], '{}', found));
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      open = [];
      commands.push(open);
    }
  }
  return { found, commands };
}
