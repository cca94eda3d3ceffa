import { takingTurns } from '../../store/turns.js';

const WORDS = 12;
const BITS = WORDS * 32;
/** A sketch, and then the quote's `seq` and its source. */
const ENTRY = WORDS + 2;
const ENTRIES_A_BLOCK = 16_384;

/**
 * Finds the nearest of many vectors with no database extension. Each is kept in memory as one bit for each of its first 384
 * dimensions, which makes 56 MB for a million. An entry that is out of date only costs a candidate that is then not found.
 */
export class Sketches {
  readonly #blocks: Uint32Array[] = [];
  #count = 0;

  /** Many models put all texts in one corner, so a bit says on which side of `centre` a dimension lies. */
  constructor(private readonly centre: readonly number[]) {}

  add(seq: number, source: number, vector: Int8Array): void {
    const place = this.#count++ % ENTRIES_A_BLOCK;
    if (place === 0) this.#blocks.push(new Uint32Array(ENTRIES_A_BLOCK * ENTRY));
    this.#blocks.at(-1)?.set([...this.#sketch(vector), seq, source], place * ENTRY);
  }

  /** The `seq` of about `count` quotes from those sources. */
  async nearest(vector: Int8Array, sources: ReadonlySet<number>, count: number): Promise<number[]> {
    const pause = takingTurns();
    const query = this.#sketch(vector);
    let found: { seq: number; distance: number }[] = [];
    let farthest = BITS;
    const trim = (): void => {
      found = found.sort((a, b) => a.distance - b.distance || b.seq - a.seq).slice(0, count);
      farthest = found[count - 1]?.distance ?? BITS;
    };
    for (const [number, block] of this.#blocks.entries()) {
      const end = Math.min(ENTRIES_A_BLOCK, this.#count - number * ENTRIES_A_BLOCK) * ENTRY;
      for (let start = 0; start < end; start += ENTRY) {
        let distance = 0;
        for (let word = 0; word < WORDS; word++) distance += bitsIn((block[start + word] ?? 0) ^ (query[word] ?? 0));
        if (distance > farthest || !sources.has(block[start + WORDS + 1] ?? 0)) continue;
        if (found.push({ seq: block[start + WORDS] ?? 0, distance }) >= count * 4) trim();
      }
      await pause();
    }
    trim();
    return found.map(({ seq }) => seq);
  }

  #sketch(vector: Int8Array): Uint32Array {
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    const sketch = new Uint32Array(WORDS);
    for (let bit = 0; bit < Math.min(BITS, vector.length); bit++)
      if ((vector[bit] ?? 0) > (this.centre[bit] ?? 0) * length)
        sketch[bit >> 5] = (sketch[bit >> 5] ?? 0) | (1 << (bit & 31));
    return sketch;
  }
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
