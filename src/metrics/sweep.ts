import { sortNumbers } from '../core/sort.js';
import type { Binary } from './scored.js';

/**
 * The summed weights of the positive (`tp`) and negative (`fp`) rows that score at least each threshold. The
 * thresholds descend from `Infinity`, where both are 0, to the lowest score, where they are the totals.
 */
export interface Sweep {
  readonly thresholds: Float64Array;
  readonly tp: Float64Array;
  readonly fp: Float64Array;
  readonly positives: number;
  readonly negatives: number;
}

/** The negative rows' scores, then the positive rows', each ascending, with their weights. */
function sortByClass({ codes, code, positives, scores, weights }: Binary): [Float64Array, Float64Array | undefined] {
  const sorted = new Float64Array(scores.length);
  const cargo = weights && new Float64Array(scores.length);
  const border = scores.length - positives;
  for (let row = 0, negative = 0, positive = border; row < scores.length; row++) {
    const isPositive = Number(codes[row] === code);
    // Chosen without a branch, which balanced classes would mispredict half the time.
    const to = negative + ((positive - negative) & -isPositive);
    positive += isPositive;
    negative += 1 - isPositive;
    sorted[to] = scores[row];
    if (cargo && weights) cargo[to] = weights[row];
  }
  sortNumbers(sorted.subarray(0, border), cargo?.subarray(0, border));
  sortNumbers(sorted.subarray(border), cargo?.subarray(border));
  return [sorted, cargo];
}

/**
 * Lowers a threshold through every distinct score. With `'corners'`, a run of scores that only negative rows have
 * gives one point, its last: the ROC curve keeps its shape, and the result grows with the positive rows alone.
 * Rows that weigh 0 give no point.
 */
export function sweepOf(binary: Binary, detail: 'all' | 'corners'): Sweep {
  const [sorted, weights] = sortByClass(binary);
  const everyScore = detail === 'all';
  const border = sorted.length - binary.positives;
  const room = 1 + (everyScore ? sorted.length : Math.min(sorted.length, 2 * binary.positives + 1));
  const thresholds = new Float64Array(room);
  const tp = new Float64Array(room);
  const fp = new Float64Array(room);
  thresholds[0] = Infinity;
  let last = 0;
  let positives = 0;
  let negatives = 0;
  let negative = border - 1;
  let positive = sorted.length - 1;
  while (negative >= 0 || positive >= border) {
    const nextPositive = positive >= border ? sorted[positive] : -Infinity;
    let threshold = nextPositive;
    if (negative >= 0 && sorted[negative] > nextPositive) {
      const floor = everyScore ? sorted[negative] : nextPositive;
      do {
        threshold = sorted[negative];
        negatives += weights ? weights[negative] : 1;
        negative--;
      } while (negative >= 0 && sorted[negative] >= floor && sorted[negative] > nextPositive);
    } else {
      for (; positive >= border && sorted[positive] === threshold; positive--) {
        positives += weights ? weights[positive] : 1;
      }
      for (; negative >= 0 && sorted[negative] === threshold; negative--) negatives += weights ? weights[negative] : 1;
    }
    if (positives === tp[last] && negatives === fp[last]) continue;
    last++;
    thresholds[last] = threshold;
    tp[last] = positives;
    fp[last] = negatives;
  }
  const used = (values: Float64Array) => values.subarray(0, last + 1);
  return { thresholds: used(thresholds), tp: used(tp), fp: used(fp), positives, negatives };
}
