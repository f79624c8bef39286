import { countKeys, scatter } from './buckets.js';

/** Ranges this short are left to the final insertion sort. */
const SHORT = 16;

/** A range that stays in the cache gets a bucket or two for each number, up to 2¹⁶. */
const CACHED_BITS = 16;

/** A longer one gets few enough that the place where each is being written does. */
const STREAMED_BITS = 10;

/** The halves of a little-endian float64. */
const LOW = 0;
export const HIGH = 1;

export function wordsOf(values: Float64Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
}

/** One half of the number at `index`, as a signed integer that orders like the number. */
export function keyAt(words: Int32Array, index: number, half: number): number {
  const high = words[(index << 1) | HIGH];
  if (half === HIGH) return high ^ ((high >> 31) >>> 1);
  return words[index << 1] ^ (high >> 31) ^ (1 << 31);
}

/**
 * A most-significant-digit radix sort on the bits of the numbers. Each pass spreads its buckets over the range of keys
 * that is really there, so the depth adapts to the data; it is at most 64 bits over the 4 that the smallest pass takes.
 */
export class RadixSort {
  private readonly words: Int32Array;
  private spare = new Float64Array(0);
  private keys = new Uint16Array(0);
  private readonly endsByDepth: Int32Array[] = [];

  constructor(
    private readonly values: Float64Array,
    private readonly cargo: Float64Array | undefined,
  ) {
    this.words = wordsOf(values);
  }

  /** Sorts one range in place. Ranges that are sorted in turn share their working memory. */
  sort(start: number, end: number): void {
    if (end - start > SHORT) {
      if (this.spare.length < end - start) {
        this.spare = new Float64Array(end - start);
        this.keys = new Uint16Array(end - start);
      }
      this.distribute(start, end, HIGH, 0);
    }
    insertionSort(this.values, this.cargo, start, end);
  }

  private reorder(range: Float64Array, next: Int32Array): void {
    scatter(range, this.keys, next, this.spare);
    range.set(this.spare.subarray(0, range.length));
  }

  /** Orders the range, but for runs of at most `SHORT` numbers. With `LOW`, its high halves must all be equal. */
  private distribute(start: number, end: number, half: number, depth: number): void {
    const { values, words, cargo, keys } = this;
    let least = keyAt(words, start, half);
    let most = least;
    for (let i = start + 1; i < end; i++) {
      const key = keyAt(words, i, half);
      if (key < least) least = key;
      if (key > most) most = key;
    }
    if (least === most) {
      if (half === HIGH) this.distribute(start, end, LOW, depth);
      return;
    }

    const size = end - start;
    const bits = size > 4 << CACHED_BITS ? STREAMED_BITS : Math.min(CACHED_BITS, 33 - Math.clz32(size));
    const shift = Math.max(0, 32 - Math.clz32(most - least) - bits);
    const buckets = ((most - least) >>> shift) + 1;
    if (!(this.endsByDepth[depth]?.length >= buckets)) this.endsByDepth[depth] = new Int32Array(1 << bits);
    const ends = this.endsByDepth[depth].fill(0, 0, buckets);
    for (let i = 0; i < size; i++) keys[i] = (keyAt(words, start + i, half) - least) >>> shift;
    countKeys(keys, size, ends);
    let sizeBits = 0;
    for (let bucket = 0, next = 0; bucket < buckets; bucket++) {
      const held = ends[bucket];
      sizeBits |= held;
      ends[bucket] = next;
      next += held;
    }
    if (cargo) this.reorder(cargo.subarray(start, end), ends.slice(0, buckets));
    this.reorder(values.subarray(start, end), ends);

    if (sizeBits < SHORT) return;
    for (let bucket = 0, from = 0; bucket < buckets; from = ends[bucket++]) {
      if (ends[bucket] - from > SHORT) this.distribute(start + from, start + ends[bucket], half, depth + 1);
    }
  }
}

function insertionSort(values: Float64Array, cargo: Float64Array | undefined, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const value = values[i];
    if (values[i - 1] <= value) continue;
    const carried = cargo ? cargo[i] : 0;
    let to = i;
    for (; to > start && values[to - 1] > value; to--) {
      values[to] = values[to - 1];
      if (cargo) cargo[to] = cargo[to - 1];
    }
    values[to] = value;
    if (cargo) cargo[to] = carried;
  }
}

/** Sorts finite numbers in place, ascending, in linear time. Each entry of `cargo` moves with its number. */
export function sortNumbers(values: Float64Array, cargo?: Float64Array): void {
  new RadixSort(values, cargo).sort(0, values.length);
}
