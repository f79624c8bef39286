import { sortNumbers } from '../core/sort.js';
import type { Binary } from './scored.js';

/** The scores of the positive or of the negative rows, ascending, with their weights. */
export interface Side {
  readonly scores: Float64Array;
  readonly weights: Float64Array | undefined;
}

export function sortedSide({ codes, code, positives, scores, weights }: Binary, positive: boolean): Side {
  const size = positive ? positives : scores.length - positives;
  const picked = new Float64Array(size);
  const cargo = weights && new Float64Array(size);
  const flip = Number(!positive);
  // Every row is written, and only a wanted one kept: even classes would mispredict a branch half the time.
  for (let row = 0, next = 0; next < size; row++) {
    picked[next] = scores[row];
    if (cargo && weights) cargo[next] = weights[row];
    next += Number(codes[row] === code) ^ flip;
  }
  sortNumbers(picked, cargo);
  return { scores: picked, weights: cargo };
}

/** Rows are pooled in blocks, a stage at a time, so that the cache misses of a stage overlap. */
const BLOCK = 2048;

/** Finds the pool of a score among ascending marks: pool 2i lies below mark i, and pool 2i + 1 on it. */
class PoolFinder {
  /** The marks, and then `Infinity`. */
  private readonly marks: Float64Array;
  /** The first mark in each of as many even steps as there are marks, which narrows a search to about one. */
  private readonly firstMarks: Int32Array;
  private readonly spans = new Int32Array(BLOCK);
  private readonly origin: number;
  private readonly scale: number;

  constructor(marks: Float64Array) {
    this.marks = new Float64Array(marks.length + 1).fill(Infinity, marks.length);
    this.marks.set(marks);
    this.origin = this.marks[0];
    this.scale = marks.length / (marks[marks.length - 1] - this.origin);
    this.firstMarks = new Int32Array(marks.length + 2);
    for (let i = 0; i < marks.length; i++) this.firstMarks[this.stepOf(marks[i]) + 1]++;
    for (let step = 0; step <= marks.length; step++) this.firstMarks[step + 1] += this.firstMarks[step];
  }

  /** Never falls as the score rises, even where the scale is 0 or infinite. */
  private stepOf(score: number): number {
    const step = (score - this.origin) * this.scale;
    const last = this.marks.length - 1;
    return step > 0 ? (step < last ? step | 0 : last) : 0;
  }

  find(scores: Float64Array, pools: Int32Array): void {
    const { marks, firstMarks, spans } = this;
    for (let i = 0; i < scores.length; i++) {
      const step = this.stepOf(scores[i]);
      const first = firstMarks[step];
      pools[i] = first;
      spans[i] = firstMarks[step + 1] - first;
    }
    for (let i = 0; i < scores.length; i++) {
      const score = scores[i];
      let below = pools[i];
      for (let left = spans[i]; left > 1; left -= left >> 1) {
        below += (left >> 1) & -Number(marks[below + (left >> 1) - 1] < score);
      }
      const mark = marks[below];
      pools[i] = 2 * below + Number(mark <= score) + Number(mark < score);
    }
  }
}

function addToPools(
  { codes, code, weights }: Binary,
  start: number,
  rows: number,
  pools: Int32Array,
  sums: Float64Array,
) {
  for (let i = 0; i < rows; i++) {
    sums[pools[i]] += Number(codes[start + i] !== code) * (weights ? weights[start + i] : 1);
  }
}

/**
 * The negative rows without sorting them: those that tie with one of the ascending `marks`, or lie between the same
 * two, become one row with their summed weight. Its score is the lowest number that its pool could hold.
 */
export function pooledNegatives(binary: Binary, marks: Float64Array): Side {
  const finder = new PoolFinder(marks);
  const pools = new Int32Array(BLOCK);
  const sums = new Float64Array(2 * marks.length + 1);
  for (let start = 0; start < binary.scores.length; start += BLOCK) {
    const block = binary.scores.subarray(start, start + BLOCK);
    finder.find(block, pools);
    addToPools(binary, start, block.length, pools, sums);
  }
  const scores = new Float64Array(sums.length);
  let size = 0;
  for (let pool = 0; pool < sums.length; pool++) {
    if (sums[pool] === 0) continue;
    scores[size] = pool === 0 ? -Number.MAX_VALUE : pool & 1 ? marks[pool >> 1] : nextAbove(marks[(pool >> 1) - 1]);
    sums[size++] = sums[pool];
  }
  return { scores: scores.subarray(0, size), weights: sums.subarray(0, size) };
}

/** The addend is just over half a unit in the last place, so the sum rounds to the next number. */
function nextAbove(value: number): number {
  return value + Math.max(Math.abs(value) * (2 ** -53 + 2 ** -105), Number.MIN_VALUE);
}
