import { RadixSort } from '../core/sort.js';
import { bandsOf } from './bands.js';
import { MOST_MARKS, pooledAmong, type Side } from './pools.js';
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

/**
 * With `'corners'`, a run of scores that only negative rows have gives few points, the last at or just below its
 * lowest: the ROC curve keeps its shape.
 */
type Detail = 'all' | 'corners';

/** With this many negative rows for each positive one, looking them up among those beats sorting them. */
const POOLED_RATIO = 4;

/** The points of a sweep so far. */
class Points {
  private readonly thresholds: Float64Array;
  private readonly tp: Float64Array;
  private readonly fp: Float64Array;
  private last = 0;

  constructor(rows: number) {
    this.thresholds = new Float64Array(rows + 1).fill(Infinity, 0, 1);
    this.tp = new Float64Array(rows + 1);
    this.fp = new Float64Array(rows + 1);
  }

  /** Goes on down through positive and negative rows, both ascending. */
  add(
    { scores: hits, weights: hitWeights }: Side,
    { scores: alarms, weights: alarmWeights }: Side,
    all: boolean,
  ): void {
    const { thresholds, tp, fp } = this;
    let { last } = this;
    let positives = tp[last];
    let negatives = fp[last];
    for (let hit = hits.length - 1, alarm = alarms.length - 1; hit >= 0 || alarm >= 0; ) {
      const nextHit = hit >= 0 ? hits[hit] : -Infinity;
      let threshold = nextHit;
      if (alarm >= 0 && alarms[alarm] > nextHit) {
        const floor = all ? alarms[alarm] : nextHit;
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
    this.last = last;
  }

  /** Hands the points over, and goes on from the last alone. They last until the next `add`. */
  take(use: (stretch: Sweep) => void): void {
    use(this.sweep());
    for (const values of [this.thresholds, this.tp, this.fp]) values[0] = values[this.last];
    this.last = 0;
  }

  sweep(): Sweep {
    const { last } = this;
    const [thresholds, tp, fp] = [this.thresholds, this.tp, this.fp].map((values) => values.subarray(0, last + 1));
    return { thresholds, tp, fp, positives: tp[last], negatives: fp[last] };
  }
}

function descend(binary: Binary, detail: Detail, use?: (stretch: Sweep) => void): Sweep {
  const { scores, weights, starts } = bandsOf(binary);
  const sorter = new RadixSort(scores, weights);
  const sideAt = (at: number): Side => ({
    scores: scores.subarray(starts[at], starts[at + 1]),
    weights: weights?.subarray(starts[at], starts[at + 1]),
  });
  const largest = starts.reduce((most, end, at) => (at < 2 ? most : Math.max(most, end - starts[at - 2])), 0);
  const points = new Points(use ? largest : scores.length);
  for (let at = starts.length - 3; at >= 0; at -= 2) {
    const [alarms, hits] = [sideAt(at), sideAt(at + 1)];
    const pools =
      detail === 'corners' && hits.scores.length < Math.min(alarms.scores.length / POOLED_RATIO, MOST_MARKS);
    sorter.sort(starts[at + 1], starts[at + 2]);
    if (!pools) sorter.sort(starts[at], starts[at + 1]);
    points.add(hits, pools ? pooledAmong(alarms, hits.scores) : alarms, detail === 'all');
    if (use) points.take(use);
  }
  return points.sweep();
}

/** Lowers a threshold through every distinct score. Rows that weigh 0 give no point. */
export function sweepOf(binary: Binary, detail: Detail): Sweep {
  return descend(binary, detail);
}

/**
 * The same sweep without the memory to hold it: `use` is lent one stretch after another. Each begins with the last
 * point of the one before, and its totals are those so far.
 */
export function eachStretch(binary: Binary, detail: Detail, use: (stretch: Sweep) => void): void {
  descend(binary, detail, use);
}
