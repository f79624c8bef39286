import type { Binary } from './scored.js';
import { pooledNegatives, sortedSide } from './sides.js';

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

/** Up to this share of positive rows, looking each negative row up among them beats sorting it. */
const RARE = 0.125;

/**
 * Lowers a threshold through every distinct score. With `'corners'`, a run of scores that only negative rows have
 * gives one point, at or just below its lowest: the ROC curve keeps its shape. Rows that weigh 0 give no point.
 */
export function sweepOf(binary: Binary, detail: 'all' | 'corners'): Sweep {
  const { scores: hits, weights: hitWeights } = sortedSide(binary, true);
  const pooled = detail === 'corners' && hits.length <= RARE * binary.scores.length;
  const { scores: alarms, weights: alarmWeights } = pooled ? pooledNegatives(binary, hits) : sortedSide(binary, false);
  const [thresholds, tp, fp] = [0, 1, 2].map(() => new Float64Array(1 + hits.length + alarms.length));
  thresholds[0] = Infinity;
  let last = 0;
  let positives = 0;
  let negatives = 0;
  for (let hit = hits.length - 1, alarm = alarms.length - 1; hit >= 0 || alarm >= 0; ) {
    const nextHit = hit >= 0 ? hits[hit] : -Infinity;
    let threshold = nextHit;
    if (alarm >= 0 && alarms[alarm] > nextHit) {
      const floor = detail === 'all' ? alarms[alarm] : nextHit;
      for (; alarm >= 0 && alarms[alarm] >= floor && alarms[alarm] > nextHit; alarm--) {
        threshold = alarms[alarm];
        negatives += alarmWeights ? alarmWeights[alarm] : 1;
      }
    } else {
      for (; hit >= 0 && hits[hit] === threshold; hit--) positives += hitWeights ? hitWeights[hit] : 1;
      for (; alarm >= 0 && alarms[alarm] === threshold; alarm--) negatives += alarmWeights ? alarmWeights[alarm] : 1;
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
