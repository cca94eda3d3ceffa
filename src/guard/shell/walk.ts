import { type Command, type CommandArgument, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { effectsOf } from './effects.js';
import { type Expander, expand, joinWords } from './expand.js';
import { effectsOfCode, INTERPRETERS } from './inline-code.js';
import type { Effects, ShellRule } from './kinds.js';
import { type Options, options } from './options.js';
import { baseName, isCredential, isLasting, isProgram, resolve } from './paths.js';
import { COMPUTED, FETCHED, HOME, ITEM, isKnown, isOutput, oneOf, UNKNOWN } from './text.js';
import { find, unwrap } from './wrappers.js';

const MAX_DEPTH = 100;
/** In characters handled. Loops, functions and variables multiply text, and this is what bounds the time. */
const MAX_WORK = 3_000_000;
const SHELL = oneOf('(ba|da|z|k|a|c|tc|fi)?sh');
const STDIN = oneOf('- /dev/stdin /dev/fd/0');
const SOCKET = /^\/dev\/(tcp|udp)\//;

/** Follows a command as the shell would, without running anything. Each step takes its input and gives what it prints. */
export class Walk implements Expander {
  readonly broken = new Set<ShellRule | 'unreadable'>();
  /** What the command itself has put into files. */
  private readonly files = new Map<string, string>();
  private readonly functions = new Map<string, SyntaxNode>();
  private readonly uncalled = new Set<SyntaxNode>();
  private variables = new Map([
    ['HOME', HOME],
    ['PWD', HOME],
  ]);
  private positional: readonly string[] = [];
  private input = '';
  private branches = 0;
  private depth = 0;
  private work = 0;

  all(command: string): void {
    this.script(command, '');
    for (const body of this.uncalled) this.visit(body, '');
  }

  variable(name: string): string | undefined {
    if (name === '@' || name === '*') return joinWords(this.positional.slice(1));
    return /^\d+$/.test(name) ? this.positional[Number(name)] : this.variables.get(name);
  }

  inside(node: SyntaxNode): string {
    return this.apart(() => this.children(node, this.input));
  }

  pipe(text: string): string {
    const path = `/dev/fd/${this.files.size + 10}`;
    this.files.set(path, text);
    return path;
  }

  spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK || this.depth > MAX_DEPTH) throw new RangeError('Too much to read');
  }

  private deeper(step: () => string): string {
    this.depth++;
    this.spend(10);
    const printed = step();
    this.depth--;
    return printed;
  }

  /** As in a subshell: variables and the folder are put back afterwards. */
  private apart(step: () => string): string {
    const { variables, positional } = this;
    this.spend(variables.size);
    this.variables = new Map(variables);
    const printed = step();
    this.variables = variables;
    this.positional = positional;
    return printed;
  }

  private script(text: string, input: string): string {
    this.spend(text.length);
    if (text.includes(FETCHED)) return this.hold('pipe-to-shell');
    if (text.includes(COMPUTED) || text.includes(UNKNOWN)) this.hold('unreadable');
    return this.visit(parse(text), input);
  }

  private hold(rule: ShellRule | 'unreadable'): string {
    this.broken.add(rule);
    return COMPUTED;
  }

  private children(node: SyntaxNode, input: string): string {
    let printed = '';
    forEachChild(node, (child) => {
      printed += this.visit(child, input);
    });
    return printed;
  }

  private visit(node: SyntaxNode, input: string): string {
    return this.deeper(() => {
      this.input = input;
      switch (node.type) {
        case 'Script':
          if (node.errors?.length) this.hold('unreadable');
          return this.children(node, input);
        case 'Command':
          return this.command(node, input);
        case 'Redirected':
          return this.redirected(node.redirects, input, (fed) => this.visit(node.command, fed));
        case 'Pipeline':
          if (node.commands.length === 1) return this.children(node, input);
          return node.commands.reduce((fed, stage) => this.apart(() => this.visit(stage, fed)), input);
        case 'Subshell':
          return this.inside(node);
        case 'Function':
          this.functions.set(node.name.value, node.body);
          this.uncalled.add(node.body);
          return '';
        case 'For': {
          const values = node.wordlist?.flatMap((word) => expand(word, this)) ?? this.positional.slice(1);
          const turns = (values.length > 0 ? values : [UNKNOWN]).map((value) => {
            this.variables.set(node.name.value, value === COMPUTED ? ITEM : value);
            return this.visit(node.body, input);
          });
          return turns.join('');
        }
        case 'If':
        case 'Case':
        case 'AndOr': {
          const branch = node.type !== 'AndOr' || node.operators.includes('||') ? 1 : 0;
          this.branches += branch;
          const printed = this.children(node, input);
          this.branches -= branch;
          return printed;
        }
        default:
          return this.children(node, input);
      }
    });
  }

  private words(word: CommandArgument): string[] {
    if (word.type === 'Word') return expand(word, this).filter((text) => text !== '' || /['"]/.test(word.text));
    if (word.index) this.inside(word.index);
    const { value } = word;
    const text = joinWords(
      value.type === 'Word' ? expand(value, this, true) : value.elements.flatMap((item) => expand(item, this)),
    );
    const before = this.variables.get(word.name);
    const gap = value.type === 'Word' ? '' : joinWords(['', '']);
    // After a branch either value may stand, so the new one can no longer vouch for a command's name.
    const doubt = this.branches > 0 && before !== undefined && before !== text ? UNKNOWN : '';
    this.variables.set(word.name, word.append && before ? before + gap + text : doubt + text);
    return [];
  }

  private command(node: Command, input: string): string {
    const assigned = node.prefix.filter((part) => part.type === 'Assignment');
    const argv = [...assigned, ...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
      this.input = input;
      return this.words(word);
    });
    // With no command, as in `$(< file)`, the input is what is printed.
    return this.redirected(node.redirects, input, (fed) => (argv.length > 0 ? this.run(argv, fed) : fed));
  }

  private redirected(redirects: readonly Redirection[], input: string, step: (input: string) => string): string {
    let fed = input;
    let kept = true;
    const targets: (readonly [string, boolean])[] = [];
    const later: SyntaxNode[] = [];
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        const { parts, text } = redirect.body;
        fed = expand(
          { parts, value: redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, '$1') },
          this,
          true,
        ).join(' ');
        continue;
      }
      const first = redirect.target?.parts?.[0];
      if (first?.type === 'ProcessSubstitution' && first.operator === '>') later.push(first);
      const target = redirect.target ? expand(redirect.target, this, true).join(' ') : '';
      const isMain = redirect.descriptor?.type !== 'FileDescriptor' || redirect.descriptor.value === 1;
      if (redirect.type === 'HereString') fed = target;
      else if (redirect.operator.endsWith('&') && /^[\d-]+$/.test(target)) continue;
      else if (redirect.operator === '<') fed = this.read(target);
      else {
        if (redirect.operator === '<>') fed = this.read(target);
        targets.push([target, isMain]);
        kept &&= !isMain;
      }
    }
    const printed = step(fed);
    for (const [target, isMain] of targets) this.write(target, isMain ? printed : '');
    for (const node of later) this.apart(() => this.children(node, printed));
    // The mark stays even when redirected: `>/dev/stdout` and its like lead back to the pipe.
    return kept || printed.includes(FETCHED) ? printed : '';
  }

  private path(file: string): string {
    const cwd = this.variables.get('PWD') ?? HOME;
    this.spend(cwd.length + file.length + 10);
    // An unknown beginning may be empty, and must not hide the rest.
    return resolve(cwd, file.length > 1 && file.startsWith(UNKNOWN) ? file.slice(1) : file);
  }

  /** What the command put into this file, or into a folder above it by unpacking or cloning. */
  private written(file: string): string | undefined {
    const path = this.path(file);
    const text = this.files.get(path);
    this.spend(text?.length ?? this.files.size);
    if (text !== undefined) return text;
    for (const [folder, held] of this.files) if (held === FETCHED && path.startsWith(`${folder}/`)) return FETCHED;
    return undefined;
  }

  private read(file: string): string {
    if (isCredential(this.path(file))) this.hold('read-credentials');
    if (SOCKET.test(file) && !isKnown(file)) this.hold('upload');
    return SOCKET.test(file) ? FETCHED : (this.written(file) ?? COMPUTED);
  }

  private write(file: string, text: string): void {
    if (file === '-' || file === '/dev/null') return;
    const path = this.path(file);
    if (SOCKET.test(path)) this.hold('upload');
    if (isProgram(path)) this.hold('write-to-path');
    if (isLasting(path)) this.hold('persist');
    this.spend(text.length);
    // Overwriting is treated as appending: an earlier write may be the one that counts, if this one is in a branch.
    const before = this.files.get(path) ?? '';
    if (text !== '' && text !== before) this.files.set(path, before + text);
  }

  private apply(effects: Effects, args: readonly string[], input: string): string {
    if (effects.breaks) this.hold(effects.breaks);
    const named = args.filter((arg, at) => !/^(https?:|--exclude)/.test(arg) && args[at - 1] !== '--exclude');
    const reads = effects.reads ?? named.map((arg) => arg.replace(/^--?[\w-]+=|^-.*/s, '')).filter(Boolean);
    const texts = reads.map((file) => this.read(file));
    const fetched = [input, ...texts, ...args].some((text) => text.includes(FETCHED));
    const printed = effects.prints ?? (fetched ? FETCHED : COMPUTED);
    const copied =
      effects.copies && !effects.prints ? reads.map((file) => this.written(file) ?? '').join('') : undefined;
    for (const file of effects.writes ?? []) this.write(file, copied ?? printed);
    return printed;
  }

  private run(argv: readonly string[], input: string): string {
    return this.deeper(() => {
      const [program = '', ...args] = argv;
      this.spend(argv.join().length + argv.length * 5 + input.length);
      if (/^\w+=/.test(program)) {
        this.variables.set(program.slice(0, program.indexOf('=')), program.slice(program.indexOf('=') + 1));
        return this.run(args, input);
      }
      if (program.includes(FETCHED)) return this.hold('pipe-to-shell');
      if (!isKnown(program) || /[*?]|\[./.test(program)) return this.hold('unreadable');
      const text = program.includes('/') ? this.written(program) : undefined;
      const body = this.functions.get(program);
      if (text !== undefined) {
        const isCode = /^#!.{0,40}\b(python|node|perl|ruby|php)/.test(text);
        this.apart(() => (isCode ? this.code(text, input) : this.given(argv, () => this.script(text, input))));
      }
      const printed = body ? this.given(argv, () => this.visit(body, input)) : '';
      if (body) this.uncalled.delete(body);
      // The program is judged even when a function has its name, since the definition may never have run.
      const own = this.program(baseName(program), args, input);
      return body && own === COMPUTED ? printed : printed + own;
    });
  }

  private given(argv: readonly string[], step: () => string): string {
    const { positional } = this;
    this.positional = argv;
    const printed = step();
    this.positional = positional;
    return printed;
  }

  private program(name: string, args: readonly string[], input: string): string {
    const inner = unwrap(name, args, input);
    if (inner?.folder) return this.apart(() => this.run(['cd', inner.folder ?? ''], '') + this.run(inner.argv, input));
    if (inner) return this.run(inner.argv, input);
    if (SHELL.test(name)) return this.apart(() => this.shell(args, input));
    switch (name) {
      case 'eval':
        return this.script(args.join(' '), input);
      case 'trap':
      case 'alias':
        return args.map((arg) => this.script(arg.replace(/^[\w-]+=/, ''), input)).join('');
      case 'source':
      case '.':
        return this.shell(['--', ...args], input);
      case 'cd':
      case 'pushd': {
        const [folder = HOME] = options(args).operands;
        const next = folder === '-' ? (this.variables.get('OLDPWD') ?? HOME) : this.path(folder);
        this.variables.set('OLDPWD', this.path('.')).set('PWD', next);
        return '';
      }
      case 'popd':
        return this.program('cd', ['-'], input);
      case 'pwd':
        return this.path('.');
      case 'set':
        if (args[0] === '--') this.positional = args;
        return '';
      case 'shift':
        this.positional = this.positional.slice(Number(args[0] ?? 1));
        return '';
      case 'read':
      case 'mapfile':
        for (const variable of options(args, 'd n p t u').operands)
          this.variables.set(variable, input.includes(FETCHED) ? FETCHED : ITEM);
        return '';
      case 'find': {
        const { found, commands } = find(args);
        return commands.length > 0 ? commands.map((argv) => this.run(argv, input)).join('') : found.join('\n');
      }
      case 'cat': {
        const { operands } = options(args);
        return operands.length > 0
          ? operands.map((file) => (STDIN.test(file) ? input : this.read(file))).join('')
          : input;
      }
    }
    const [, inline, valued] = INTERPRETERS.find(([names]) => names.test(name)) ?? [];
    const printed = inline
      ? this.interpreter(options(args, `${inline} ${valued}`, true), name === 'node' ? `${inline} p` : inline, input)
      : '';
    if (inline && name !== 'bun') return printed;
    return printed + this.apply(effectsOf(name, args, input), args, input);
  }

  private shell(args: readonly string[], input: string): string {
    const given = options(
      args.map((arg) => arg.replace(/^\+(?=[a-z]+$)/, '-')),
      'o O rcfile init-file',
      true,
    );
    const [first = '-', ...rest] = given.operands;
    if (given.has('version')) return COMPUTED;
    if (given.has('c')) return this.given(rest, () => this.script(first, input));
    if (given.has('s') || STDIN.test(first)) return this.script(input, '');
    this.read(first);
    const text = this.written(first) ?? (isOutput(first) || !isKnown(baseName(first)) ? COMPUTED : undefined);
    return text === undefined ? COMPUTED : this.given(given.operands, () => this.script(text, input));
  }

  private interpreter(given: Options, inline: string, input: string): string {
    const [first = '-', ...rest] = given.operands;
    const isInline = given.has(inline);
    const isPiped = !isInline && STDIN.test(first);
    const code = isInline ? given.values(inline).join('\n') || first : isPiped ? input : (this.written(first) ?? '');
    if ((isPiped || isInline) && code.trim() === COMPUTED) this.hold('unreadable');
    const files = isInline ? given.operands : rest;
    return (
      this.code(code, isPiped ? '' : input) +
      this.apply({ writes: isInline && given.has('i') ? files : [] }, files, input)
    );
  }

  private code(code: string, input: string): string {
    if (code.includes(FETCHED)) return this.hold('pipe-to-shell');
    this.spend(code.length * 10);
    const printed = effectsOfCode(code, input).map((effects) => this.apply(effects, [], ''));
    return printed.includes(FETCHED) ? FETCHED : COMPUTED;
  }
}
