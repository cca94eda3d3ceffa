import type { Engine } from '../run/engine.js';
import { excerpt, literal } from '../say.js';

const MAX_QUOTED = 400;
const MODE = 'No model is configured (an admin sets `SAYSO_MODEL`)';

/** Answers with what recall has found. */
export const NO_MODEL: Engine = {
  mode: 'without a model: I keep and find memories, and write nothing of my own',
  hasModel: false,
  room: Infinity,
  status: () => ({
    name: 'Model',
    state: 'off',
    detail: 'None, so Sayso answers from memory alone. Run `sayso setup` to add one.',
  }),
  async advance(run) {
    const memories = [...run.recalled.values()];
    if (memories.length === 0)
      return `${MODE}, so I answer from memory alone, and nothing there matches. ${run.seat.present ? 'Teach me with `remember …`.' : 'Nothing was saved. To teach me, use `remember …` in Slack, on the page or in the terminal.'}`;
    const items = memories.map(
      ({ text, standing, kind }) =>
        `- ${standing === 'trusted' ? '' : '**Unverified:** '}${literal(kind === 'quote' ? excerpt(text, MAX_QUOTED) : text)}`,
    );
    return `${MODE}, so here is what matches best in my memory:\n\n${items.join('\n')}`;
  },
};
