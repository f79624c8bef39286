/** Ranges this short are left to the final insertion sort. */
const SHORT = 16;

/** A range that stays in the cache gets a bucket or two for each number, up to 2¹⁶. */
const CACHED_BITS = 16;

/** A longer one gets few enough that the place where each is being written does. */
const STREAMED_BITS = 10;

/** The halves of a little-endian float64. */
const LOW = 0;
const HIGH = 1;

/** One half of the number at `index`, as a signed integer that orders like the number. */
function keyAt(words: Int32Array, index: number, half: number): number {
  const high = words[(index << 1) | HIGH];
  if (half === HIGH) return high ^ ((high >> 31) >>> 1);
  return words[index << 1] ^ (high >> 31) ^ (1 << 31);
}

/**
 * A most-significant-digit radix sort on the bits of the numbers. Each pass spreads its buckets over the range of keys
 * that is really there, so the depth adapts to the data; it is at most 64 bits over the 4 that the smallest pass takes.
 */
class RadixSort {
  private readonly words: Int32Array;
  private readonly spare: Float64Array;
  private readonly spareCargo: Float64Array | undefined;
  private readonly endsByDepth: Int32Array[] = [];

  constructor(
    private readonly values: Float64Array,
    private readonly cargo: Float64Array | undefined,
  ) {
    this.words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
    this.spare = new Float64Array(values.length);
    this.spareCargo = cargo && new Float64Array(values.length);
  }

  /** Orders the range, but for runs of at most `SHORT` numbers. With `LOW`, its high halves must all be equal. */
  distribute(start: number, end: number, half: number, depth: number): void {
    const { values, words, cargo, spare, spareCargo } = this;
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
    for (let i = start; i < end; i++) ends[(keyAt(words, i, half) - least) >>> shift]++;
    for (let bucket = 0, next = 0; bucket < buckets; bucket++) {
      const first = next;
      next += ends[bucket];
      ends[bucket] = first;
    }
    for (let i = start; i < end; i++) {
      const to = ends[(keyAt(words, i, half) - least) >>> shift]++;
      spare[to] = values[i];
      if (cargo && spareCargo) spareCargo[to] = cargo[i];
    }
    values.set(spare.subarray(0, size), start);
    if (cargo && spareCargo) cargo.set(spareCargo.subarray(0, size), start);

    for (let bucket = 0, from = 0; bucket < buckets; from = ends[bucket++]) {
      if (ends[bucket] - from > SHORT) this.distribute(start + from, start + ends[bucket], half, depth + 1);
    }
  }
}

function insertionSort(values: Float64Array, cargo: Float64Array | undefined): void {
  for (let i = 1; i < values.length; i++) {
    const value = values[i];
    if (values[i - 1] <= value) continue;
    const carried = cargo ? cargo[i] : 0;
    let to = i;
    for (; to > 0 && values[to - 1] > value; to--) {
      values[to] = values[to - 1];
      if (cargo) cargo[to] = cargo[to - 1];
    }
    values[to] = value;
    if (cargo) cargo[to] = carried;
  }
}

/** Sorts finite numbers in place, ascending, in linear time. Each entry of `cargo` moves with its number. */
export function sortNumbers(values: Float64Array, cargo?: Float64Array): void {
  if (values.length > SHORT) new RadixSort(values, cargo).distribute(0, values.length, HIGH, 0);
  insertionSort(values, cargo);
}
