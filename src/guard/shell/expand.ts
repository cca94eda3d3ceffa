import type { SyntaxNode, Word, WordPart } from 'unbash';
import { COMPUTED, fields, ITEM, isKnown, isOutput, UNKNOWN } from './text.js';

/** Ends a word. No argument of a real command can hold it. */
const BREAK = '\0';

export type Expander = {
  variable(name: string): string | undefined;
  /** Reads the commands inside a node, and gives what they print. */
  inside(node: SyntaxNode): string;
  /** Gives the name of a file that holds the text. */
  pipe(text: string): string;
  spend(work: number): void;
};

export const joinWords = (words: readonly string[]): string => words.join(BREAK);

/** The arguments that a word becomes, after braces, variables, substitutions and splitting. */
export function expand(word: Pick<Word, 'parts' | 'value'>, shell: Expander, quoted = false): string[] {
  let texts = [word.parts ? '' : word.value];
  for (const part of word.parts ?? []) {
    const endings = choices(part, shell, quoted);
    shell.spend(
      endings.length * texts.length +
        (texts.length > 1 ? texts.join().length * endings.length : 0) +
        endings.join().length * texts.length,
    );
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
  }
  return texts.flatMap((text) => text.split(BREAK));
}

function choices(part: WordPart, shell: Expander, quoted: boolean): string[] {
  const split = (text: string): string[] => [quoted ? text : joinWords(fields(text))];
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return [joinWords(expand({ parts: part.parts, value: '' }, shell, true))];
    case 'SimpleExpansion':
      return split(shell.variable(part.text.slice(1)) ?? UNKNOWN);
    case 'ParameterExpansion': {
      const { operation, prefix, index } = part;
      const value = shell.variable(part.parameter);
      if (operation?.type === 'Default' && /[-=]/.test(operation.operator)) {
        const fallback = expand(operation.operand, shell, true).join(' ');
        return split(value || fallback);
      }
      const printed = shell.inside(part);
      if (value !== undefined && !operation && !prefix && /^[@*]?$/.test(index?.text ?? '')) return split(value);
      // Cutting a value up does not change where it came from.
      return [isOutput(`${value}${printed}`) ? COMPUTED : isKnown(value ?? '') ? UNKNOWN : ITEM];
    }
    case 'CommandExpansion':
      return split(shell.inside(part).trimEnd());
    case 'ProcessSubstitution':
      return [shell.pipe(shell.inside(part))];
    case 'ArithmeticExpansion':
      return [shell.inside(part) ? COMPUTED : '1'];
    case 'BraceExpansion': {
      const list = part.text.slice(1, -1);
      if (shell.inside(part) || /[{$`]/.test(list)) return [COMPUTED];
      return list.includes(',') ? list.replace(/['"\\]/g, '').split(',') : list.split('..', 1);
    }
    case 'Glob':
    case 'ExtendedGlob':
      return [shell.inside(part) ? COMPUTED : part.text];
    default:
      return [part.value];
  }
}
