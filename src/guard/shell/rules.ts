import { SHELL_RULES, type ShellRule } from './kinds.js';
import { isCredential, resolve } from './paths.js';
import { HOME, isKnown } from './text.js';
import { Walk } from './walk.js';

const MAX_COMMAND = 20_000;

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
