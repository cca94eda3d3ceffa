import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { type DocumentText, skipped } from './document-text.js';

export type ParseRequest = { readonly format: 'pdf' | 'docx'; readonly bytes: Uint8Array };

/**
 * Each file gets a process of its own, which is gone when this resolves. A thread alone would not do: its resource
 * limits leave out buffers, which is where a zip bomb unpacks, and one large allocation can abort the whole process.
 */
export function parseApart(request: ParseRequest, timeoutMs: number): Promise<DocumentText> {
  return new Promise((resolve) => {
    const parser = fork(createRequire(import.meta.url).resolve('#document-process'), {
      // The parser needs none of our secrets, and what its libraries print can quote the file.
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      execArgv: [],
      serialization: 'advanced',
    });
    let outcome: DocumentText | undefined;
    const finish = (result: DocumentText): void => {
      outcome ??= result;
      parser.kill('SIGKILL');
    };
    const timer = setTimeout(() => finish(skipped('it took too long to read')), timeoutMs);

    parser.once('message', finish);
    parser.once('spawn', () => parser.send(request));
    parser.on('error', () => finish(skipped('the document reader could not be started')));
    parser.once('close', () => {
      clearTimeout(timer);
      resolve(outcome ?? skipped('the document reader stopped before it finished'));
    });
  });
}
