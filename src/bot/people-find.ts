import { z } from 'zod';
import type { Incoming } from '../guard/content.js';
import { wordsOf } from '../memory/terms.js';
import type { Person } from './people.js';
import { ours, type Run } from './run/run.js';
import type { Tool } from './tool.js';
import { ONLY_READS } from './tool.js';

const MAX_PEOPLE = 10;

/** The people whom a connected system knows. */
export interface AddressBook {
  isFor(run: Run): Promise<boolean>;
  /** `matches` says whether the words about somebody fit the query. */
  find(matches: (about: string) => boolean, person: Person): Promise<Incoming[]>;
}

export function peopleFind(books: readonly AddressBook[]): Tool<{ query: string }> {
  return {
    name: 'people_find',
    title: 'Find a person',
    description: 'Find colleagues and mail contacts by name, job title or mail address.',
    input: z.object({ query: z.string().min(1).max(200) }),
    async isFor(run) {
      for (const book of books) if (await book.isFor(run)) return true;
      return false;
    },
    plan: ONLY_READS,
    async execute({ query }, { run }) {
      const wanted = wordsOf(query);
      const matches = (about: string): boolean => {
        const words = wordsOf(about);
        return wanted.length > 0 && wanted.every((part) => words.some((word) => word.startsWith(part)));
      };
      const found: Incoming[] = [];
      for (const book of books) if (await book.isFor(run)) found.push(...(await book.find(matches, run.person)));
      const more = found.length > MAX_PEOPLE ? [ours('More people match. Use a narrower query to see them.')] : [];
      return [...found.slice(0, MAX_PEOPLE), ...more];
    },
  };
}
