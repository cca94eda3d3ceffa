import { APICallError, type LanguageModelMiddleware } from 'ai';
import { Pace } from '../pace.js';

const USUAL_WAIT_MS = 2_000;
const LONGEST_WAIT_MS = 60_000;

/** One refusal slows every run down. Left to the SDK, each would wait by itself, and all would come back together. */
export function paced(): LanguageModelMiddleware {
  const pace = new Pace();
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate, params }) {
      for (let isFirst = true; ; isFirst = false) {
        await pace.turn(params.abortSignal);
        try {
          const result = await doGenerate();
          pace.passed();
          return result;
        } catch (error) {
          if (!(APICallError.isInstance(error) && error.statusCode === 429)) throw error;
          const { 'retry-after-ms': milliseconds, 'retry-after': seconds } = error.responseHeaders ?? {};
          const wait = Number(milliseconds) || Number(seconds) * 1_000 || USUAL_WAIT_MS;
          if (wait > LONGEST_WAIT_MS) throw error;
          pace.limited(wait);
          if (!isFirst) throw error;
        }
      }
    },
  };
}
