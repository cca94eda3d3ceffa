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

/** What one program does with its arguments. */
export type Effects = {
  readonly breaks?: ShellRule | false;
  /** When left out, any argument may be a file that is read. */
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  /** It leaves in `writes` what was in `reads`, or nothing new when it read nothing. */
  readonly copies?: boolean;
  /** What it prints and puts into `writes`, when that is more than a reworking of what it read. */
  readonly prints?: string;
};
