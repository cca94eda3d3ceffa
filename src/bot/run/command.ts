import type { Person } from '../people.js';
import type { Run } from './run.js';

/** A request that code serves without the model. It gives the answer, in Markdown. */
export type Command = (run: Run) => Promise<string>;

/** A connector's command, with its line in the help. It gives none for words that are not its own. */
export type SetPhrase = {
  readonly help: string;
  commandFor(typed: string, person: Person): Promise<Command | undefined>;
};
