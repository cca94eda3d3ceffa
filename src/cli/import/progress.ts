const WIDTH = 24;
const REDRAW_MS = 100;

/** A bar on standard error, where that is a terminal. */
export class ProgressBar {
  #drawn = Number.NEGATIVE_INFINITY;

  show(share: number, words: string): void {
    if (!process.stderr.isTTY || performance.now() - this.#drawn < REDRAW_MS) return;
    this.#drawn = performance.now();
    const full = Math.round(Math.min(1, share || 0) * WIDTH);
    const line = `${'█'.repeat(full)}${'░'.repeat(WIDTH - full)} ${String(Math.floor(Math.min(1, share || 0) * 100)).padStart(3)}%  ${words}`;
    process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
