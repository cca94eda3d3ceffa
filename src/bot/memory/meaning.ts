import type { Meaning } from '../../memory/meaning/meaning.js';
import type { Connector } from '../connector.js';

/** Fills in the vectors while Sayso serves. */
export function meaningConnector(meaning: Meaning): Connector {
  const stop = new AbortController();
  let filling: Promise<void> | undefined;
  return {
    status() {
      const name = 'Recall by meaning';
      if (meaning.problem)
        return { name, state: 'failing', detail: `${meaning.problem} Until then, words alone find memories.` };
      return { name, state: 'ok', detail: `On \`${meaning.embedder.name}\`.` };
    },
    async lead() {
      filling = meaning.keepFilling(stop.signal);
    },
    async close() {
      stop.abort();
      await filling;
    },
  };
}
