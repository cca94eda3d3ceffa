import type { Clock } from '../../store/clock.js';

/** Answers kept for a while. Those who ask at the same time share one call, and a failure is not kept. */
export class Cache<Value> {
  readonly #entries = new Map<string, { at: number; value: Promise<Value> }>();

  constructor(
    private readonly clock: Clock,
    private readonly lifetime: number,
  ) {}

  has(key: string): boolean {
    return this.clock() - (this.#entries.get(key)?.at ?? Number.NEGATIVE_INFINITY) < this.lifetime;
  }

  get(key: string, load: () => Promise<Value>): Promise<Value> {
    const kept = this.has(key) && this.#entries.get(key);
    if (kept) return kept.value;
    const value = load();
    this.#entries.set(key, { at: this.clock(), value });
    value.catch(() => this.#entries.delete(key));
    return value;
  }

  set(key: string, value: Value): void {
    this.#entries.set(key, { at: this.clock(), value: Promise.resolve(value) });
  }

  forget(key?: string): void {
    if (key === undefined) this.#entries.clear();
    else this.#entries.delete(key);
  }
}
