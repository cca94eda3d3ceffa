import type { Visit } from './site.js';

/** Sends a file as it is made, so that one of any size takes the same memory. */
export function download(visit: Visit, name: string, type: string, pieces: AsyncIterator<string>): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  return visit.body(body, 200, {
    'content-type': `${type}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name}"`,
  });
}
