/** The layout in which the kernels read trees. */

/** The low bits of a node's test. Its column is in the bits above them. */
export const MISSING_RIGHT = 1;
export const CATEGORICAL = 2;

/** Trees, packed for descending, one after another. A node's two children lie side by side, after it. */
export interface Forest {
  /** The number of sums for each row. */
  readonly outputs: number;
  /** The number of sums that one tree adds to. With fewer than `outputs`, the trees take turns among the sums. */
  readonly width: number;
  readonly roots: Int32Array;
  /** For each node, its test and its left child; for a leaf, the number of its values and their place's complement. */
  readonly links: Int32Array;
  /** A greater cell goes right. For a categorical test, this is its place in `sets`. */
  readonly cuts: Float64Array;
  /**
   * The categories that go the other way than a missing cell. Each set is its length and then its members, ascending;
   * or minus a number of words, and then that many with a bit for each category.
   */
  readonly sets: Int32Array;
  /** With a width of 1, one for each leaf. Otherwise those that are not 0, as most of many classes' shares are. */
  readonly values: Float64Array;
  /** With a width above 1, which of a tree's sums each value goes to. */
  readonly slots: Int32Array;
}

/** Bits are faster to test than a list, but would grow with the number of a column's categories. */
const MOST_WORDS = 16;

/** Appends the set of the ascending `codes`. */
export function packSet(codes: readonly number[], sets: number[]): void {
  const words = ((codes.at(-1) ?? 0) >> 5) + 1;
  const first = sets.push(words > MOST_WORDS ? codes.length : -words);
  if (words > MOST_WORDS) {
    for (const code of codes) sets.push(code);
  } else {
    for (let word = 0; word < words; word++) sets.push(0);
    for (const code of codes) sets[first + (code >> 5)] |= 1 << code;
  }
}

/** The codes in the set at `start`, ascending. */
export function unpackSet(sets: Int32Array, start: number): number[] {
  const codes: number[] = [];
  for (let at = 1; at <= sets[start]; at++) codes.push(sets[start + at]);
  for (let word = 0; word < -sets[start]; word++) {
    for (let bits = sets[start + 1 + word]; bits !== 0; bits &= bits - 1) {
      codes.push(32 * word + 31 - Math.clz32(bits & -bits));
    }
  }
  return codes;
}

/** 1 if `cell` is in the set at `start`, and otherwise 0. */
export function isListed(sets: Int32Array, start: number, cell: number): number {
  if (sets[start] < 0) return cell < -32 * sets[start] ? (sets[start + 1 + (cell >> 5)] >> cell) & 1 : 0;
  let first = start + 1;
  for (let length = sets[start]; length > 1; length -= length >> 1) {
    first += -Number(sets[first + (length >> 1)] <= cell) & (length >> 1);
  }
  return +(sets[start] > 0 && sets[first] === cell);
}
