import type { Run } from './run.js';

/** A request that code serves without the model. It gives the answer, in Markdown. */
export type Command = (run: Run) => Promise<string>;

/** A connector's command: the whole of what the asker types for it, and its line in the help. */
export type SetPhrase = { readonly pattern: RegExp; readonly help: string; readonly command: Command };
