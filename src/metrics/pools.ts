import { countKeys } from '../core/buckets.js';

/** The scores of positive or of negative rows, with their weights. */
export interface Side {
  readonly scores: Float64Array;
  readonly weights: Float64Array | undefined;
}

/** Pools are numbered in 16 bits. */
export const MOST_MARKS = 2 ** 15 - 1;

const STEPS_PER_MARK = 4;

/** Finds the pool of a score among ascending marks: pool 2i lies below mark i, and pool 2i + 1 on it. */
class PoolFinder {
  /** The marks, and then `Infinity`. */
  private readonly marks: Float64Array;
  /** The first mark in each of many even steps, so that most searches end at once. */
  private readonly firstMarks: Int32Array;
  private readonly lastStep: number;
  private readonly origin: number;
  private readonly scale: number;

  constructor(marks: Float64Array) {
    this.marks = new Float64Array(marks.length + 1).fill(Infinity, marks.length);
    this.marks.set(marks);
    this.origin = this.marks[0];
    this.lastStep = STEPS_PER_MARK * marks.length;
    this.scale = this.lastStep / (marks[marks.length - 1] - this.origin);
    this.firstMarks = new Int32Array(this.lastStep + 2);
    for (let i = 0; i < marks.length; i++) this.firstMarks[this.stepOf(marks[i]) + 1]++;
    for (let step = 0; step <= this.lastStep; step++) this.firstMarks[step + 1] += this.firstMarks[step];
  }

  /** Never falls as the score rises, even where the scale is 0 or infinite. */
  private stepOf(score: number): number {
    const step = (score - this.origin) * this.scale;
    const last = this.lastStep;
    return step > 0 ? (step < last ? step | 0 : last) : 0;
  }

  find(scores: Float64Array, pools: Uint16Array): void {
    const { marks, firstMarks } = this;
    for (let i = 0; i < scores.length; i++) {
      const score = scores[i];
      const step = this.stepOf(score);
      let below = firstMarks[step];
      for (let left = firstMarks[step + 1] - below; left > 1; left -= left >> 1) {
        below += (left >> 1) & -Number(marks[below + (left >> 1) - 1] < score);
      }
      const mark = marks[below];
      pools[i] = 2 * below + Number(mark <= score) + Number(mark < score);
    }
  }
}

function sumsByPool(pools: Uint16Array, weights: Float64Array | undefined, size: number): Float64Array {
  const sums = new Float64Array(size);
  if (weights) {
    for (let i = 0; i < pools.length; i++) sums[pools[i]] += weights[i];
  } else {
    const counts = new Int32Array(size);
    countKeys(pools, pools.length, counts);
    sums.set(counts);
  }
  return sums;
}

function lowestOf(scores: Float64Array): number {
  let lowest = Infinity;
  for (let i = 0; i < scores.length; i++) if (scores[i] < lowest) lowest = scores[i];
  return lowest;
}

/**
 * Rows in ascending order without sorting them: those that tie with one of the ascending `marks`, or lie between the
 * same two, become one row with their summed weight. Its score is at most theirs, and above the mark below.
 */
export function pooledAmong(side: Side, marks: Float64Array): Side {
  const pools = new Uint16Array(side.scores.length);
  if (marks.length > 0) new PoolFinder(marks).find(side.scores, pools);
  const sums = sumsByPool(pools, side.weights, 2 * marks.length + 1);
  const scores = new Float64Array(sums.length);
  let size = 0;
  for (let pool = 0; pool < sums.length; pool++) {
    if (sums[pool] === 0) continue;
    scores[size] = pool === 0 ? lowestOf(side.scores) : pool & 1 ? marks[pool >> 1] : nextAbove(marks[(pool >> 1) - 1]);
    sums[size++] = sums[pool];
  }
  return { scores: scores.subarray(0, size), weights: sums.subarray(0, size) };
}

/** The addend is just over half a unit in the last place, so the sum rounds to the next number. */
function nextAbove(value: number): number {
  return value + Math.max(Math.abs(value) * (2 ** -53 + 2 ** -105), Number.MIN_VALUE);
}
