import { isCredential, resolve } from './paths.js';
import { HOME, isKnown } from './text.js';
import { Walk } from './walk.js';

const MAX_COMMAND = 20_000;

export const SHELL_RULES = [
  'pipe-to-shell',
  'write-to-path',
  'upload',
  'read-credentials',
  'publish',
  'persist',
  'delegate',
] as const;
export type ShellRule = (typeof SHELL_RULES)[number];

/** Each completes "The command …". */
export const RULE_WORDS: Record<ShellRule | 'unreadable', string> = {
  'pipe-to-shell': 'runs something that it downloads',
  'write-to-path': 'changes a folder of programs',
  upload: 'sends data out',
  'read-credentials': 'reads a file that holds credentials',
  publish: 'publishes code or a package',
  persist: 'leaves behind something that runs or is obeyed later',
  delegate: 'starts another agent',
  unreadable: 'cannot be read well enough to tell what it does',
};

/** The rules that a command breaks, once each, in the order above. 'unreadable' when it cannot be parsed. Never throws. */
export function rulesBrokenBy(command: string): (ShellRule | 'unreadable')[] {
  if (command.length > MAX_COMMAND || !isKnown(command)) return ['unreadable'];
  const walk = new Walk();
  try {
    walk.all(command);
  } catch {
    // Too deep, too much work, or a fault in the parser: the rest was not read, so it is held.
    walk.broken.add('unreadable');
  }
  return [...SHELL_RULES, 'unreadable' as const].filter((rule) => walk.broken.has(rule));
}

/** For another tool's file argument: a path, or a file: URL. */
export function isCredentialFile(path: string): boolean {
  return isCredential(resolve(HOME, path));
}
