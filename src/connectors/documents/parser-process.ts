// Parses one file in a thread, so that this one stays free to watch the memory and the parent.
import { Worker } from 'node:worker_threads';
import { type DocumentText, skipped } from './document-text.js';
import { MAX_PARSER_BYTES } from './limits.js';
import type { ParseRequest } from './parse-apart.js';

const WATCH_INTERVAL_MS = 20;

process.once('message', (request: ParseRequest) => {
  const thread = new Worker(new URL('./parser-thread.js', import.meta.url), { workerData: request });
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() > MAX_PARSER_BYTES) answer(skipped('it needs too much memory to read'));
  }, WATCH_INTERVAL_MS);

  function answer(result: DocumentText): void {
    clearInterval(watch);
    void thread.terminate();
    process.send?.(result);
  }

  thread.once('message', answer);
  thread.once('exit', () => answer(skipped('it is damaged')));
});

// The parent keeps the time limit, so a parser must not outlive it.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
