/** The rows that lie nearest to a set of others, by the sum of their k least distances to it. */
import type { Backend } from '../backend/backend.js';
import { quantileOf } from '../core/search-sorted.js';
import { sortNumbers } from '../core/sort.js';
import { pick, positionsWhere } from '../data/per-row.js';
import { smallest } from '../data/summaries.js';
import type { Space } from './space.js';
import { neighborsAmong } from './within.js';

const SAMPLE_ROWS = 1000;

/** Ruling rows out pays where there are this many, and at most this share of them is wanted. */
const FEWEST_ROWS = 10 * SAMPLE_ROWS;
const LARGEST_SHARE = 0.125;

/** The sum of each row's k distances, given their squares. */
export function sumRoots(squares: Float64Array, k: number): Float64Array {
  const sums = new Float64Array(squares.length / k);
  for (let row = 0; row < sums.length; row++) {
    for (let rank = 0; rank < k; rank++) sums[row] += Math.sqrt(squares[row * k + rank]);
  }
  return sums;
}

/** A sum that `amount` of the rows very likely stay within, judged on a sample. Nothing, if it would save no time. */
function likelyBound(sumsOf: (of: Int32Array) => Float64Array, rows: Int32Array, amount: number): number | undefined {
  const share = amount / rows.length;
  if (rows.length < FEWEST_ROWS || share > LARGEST_SHARE) return undefined;
  const sums = sumsOf(new Int32Array(SAMPLE_ROWS).map((_, at) => rows[Math.floor((at * rows.length) / SAMPLE_ROWS)]));
  sortNumbers(sums);
  // Three standard errors above the share.
  const bound = quantileOf(sums, share + (3 * Math.sqrt(share * SAMPLE_ROWS) + 2) / SAMPLE_ROWS);
  // Where the sums vary widely, a grid that suits the bound would not hold all of the rows.
  return 2 * bound > quantileOf(sums, 0.9) ? bound : undefined;
}

/**
 * The `amount` of `rows` with the least sums of distances to their k nearest of `among`. Of equal sums, the earlier
 * wins. A sum is at least k times the least distance, so a quick search for one close row rules most of them out.
 */
export function nearestOverall(
  backend: Backend,
  space: Space,
  among: Int32Array,
  k: number,
  rows: Int32Array,
  amount: number,
): Int32Array {
  const sumsOf = (of: Int32Array) => sumRoots(neighborsAmong(backend, space, among, k, of).distances, k);
  const bound = likelyBound(sumsOf, rows, amount);
  if (bound !== undefined) {
    // The margin covers the rounding of a sum.
    const reach = (bound / k) ** 2 * (1 + 1e-6);
    const { distances } = neighborsAmong(backend, space, among, 1, rows, reach);
    const close = pick(
      rows,
      positionsWhere(rows.length, (at) => distances[at] <= reach),
    );
    const sums = sumsOf(close);
    if (sums.filter((sum) => sum <= bound).length >= amount) return pick(close, smallest(sums, amount));
  }
  return pick(rows, smallest(sumsOf(rows), amount));
}
