import { APICallError, type EmbeddingModel, embedMany } from 'ai';
import { Fault } from '../../guard/fault.js';
import type { Embedder } from '../../memory/meaning/vectors.js';

/** `model` is a provider's object. Given a string, the AI SDK would send the texts to a third party's gateway. */
export function embedderOf(name: string, model: Exclude<EmbeddingModel, string>): Embedder {
  return {
    name,
    async embed(texts, abortSignal) {
      try {
        const { embeddings } = await embedMany({ model, values: [...texts], abortSignal, maxRetries: 0 });
        if (embeddings.length === texts.length && embeddings.every((vector) => vector.length > 0)) return embeddings;
        throw new Error('The server left out some vectors');
      } catch (error) {
        throw new Fault(sentenceFor(error, abortSignal), { cause: error });
      }
    },
  };
}

function sentenceFor(error: unknown, signal: AbortSignal): string {
  if (signal.aborted) return 'The embedding model took too long. Check its server.';
  const status = APICallError.isInstance(error) ? (error.statusCode ?? 0) : 200;
  if (status === 0) return 'The embedding model cannot be reached. Check that it is running at `SAYSO_EMBEDDINGS_URL`.';
  if (status === 401 || status === 403)
    return "The embedding model's provider did not accept the key. Check `SAYSO_EMBEDDINGS_KEY`.";
  if (status === 429) return "The embedding model's provider says that we are over its limit.";
  return `The embedding model's server gave no vectors (status ${status}). Check \`SAYSO_EMBEDDINGS\` and \`SAYSO_EMBEDDINGS_URL\` (llama.cpp needs \`--embeddings\`).`;
}
