/**
 * Who may read a thing. `workspace:ID` is the workspace scope with a note of the public channel where the thing
 * was said, so that it can be repeated there even when guests are in that channel.
 */
export type Scope =
  'anyone' | 'workspace' | `workspace:${string}` | `channel:${string}` | `mail:${string}` | `person:${string}`;

export type Author = { readonly name: string; readonly personId?: string };

type Provenance = {
  readonly system: string;
  readonly author: Author;
  /** A reader needs every one of these. */
  readonly scopes: readonly Scope[];
};

/** What the model wrote. It keeps the state of the run that wrote it; `author.personId` is that run's asker. */
export type ModelLabel = Provenance & {
  readonly origin: 'model';
  readonly marked: boolean;
  /** The scopes that came from anything but the asker's own words. */
  readonly carried: readonly Scope[];
};

/**
 * - `typed`: a present person typed it. It is their own words in their own runs, and outside content in others'.
 * - `fact`: a trusted memory.
 * - `job`: a job's instructions, as its owner approved them.
 * - `team`: from a server that an admin counts as the team's own. It marks no run, and vouches for nothing.
 * - `ours`: written by Sayso's code, with nothing in it that came from elsewhere.
 * - `outside`: everything else.
 */
export type Label =
  ModelLabel | (Provenance & { readonly origin: 'typed' | 'fact' | 'job' | 'team' | 'ours' | 'outside' });

export const OURS: Label = { origin: 'ours', system: 'sayso', author: { name: 'Sayso' }, scopes: ['anyone'] };

export function personScope(personId: string): Scope {
  return `person:${personId}`;
}

/** The label of content that came without one: nobody vouches for it, and only the asker may read it. */
export function unknownLabel(askerId: string, system = 'unknown'): Label {
  return { origin: 'outside', system, author: { name: 'unknown' }, scopes: [personScope(askerId)] };
}

export function isWorkspace(scope: Scope): boolean {
  return scope === 'workspace' || scope.startsWith('workspace:');
}

/** The scopes that restrict anything, once each, in a fixed order. */
export function joinScopes(...lists: readonly (readonly Scope[])[]): Scope[] {
  return [...new Set(lists.flat())].filter((scope) => scope !== 'anyone').sort();
}

/** The whole source that a scope belongs to: the mailbox, for one of its mails. */
export function sourceScope(scope: Scope): Scope {
  return scope.startsWith('mail:') ? `mail:${scope.split(':')[1]}` : scope;
}

/** One thing of a person's, such as an import or a job's instructions. It has the same reader, and a grant can name it alone. */
export function partScope(personId: string, part: string): Scope {
  return `person:${personId}:${part}`;
}

export function wholePersonScope(scope: Scope): Scope {
  return personScope(scope.split(':')[1] ?? '');
}

/** An entry in a token's list of scopes. `private` is all that is its person's alone. */
export type Reach = Scope | 'private' | 'everything';

/** The list only narrows: whether its person may read the scope is another question. */
export function isWithin(scope: Scope, reach: readonly Reach[]): boolean {
  const whole = isWorkspace(scope) ? 'workspace' : scope.startsWith('person:') ? 'private' : sourceScope(scope);
  return scope === 'anyone' || reach.some((entry) => entry === 'everything' || entry === scope || entry === whole);
}
