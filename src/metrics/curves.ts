import { within } from '../core/errors.js';
import { readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { binaryOf, readScored, type ScoreMetricOptions, scoreOptions } from './scored.js';
import { type Sweep, sweepOf } from './sweep.js';

/** A point for each distinct score, from the highest down, after one for the threshold `Infinity`. */
export interface RocCurve {
  readonly falsePositiveRate: Float64Array;
  readonly truePositiveRate: Float64Array;
  readonly thresholds: Float64Array;
}

/** A point for each distinct score, from the highest down. */
export interface PrecisionRecallCurve {
  readonly precision: Float64Array;
  readonly recall: Float64Array;
  readonly thresholds: Float64Array;
}

function fullSweep(y: LabelArray, scores: Scores, options: unknown): Sweep {
  const settings = readOptions(scoreOptions, options);
  return sweepOf(binaryOf(readScored(y, scores, settings), settings.positive), 'all');
}

/** The rates at every threshold. A row is positive when its score is at least the threshold. */
export function rocCurve(y: LabelArray, scores: Scores, options?: ScoreMetricOptions): RocCurve {
  return within('rocCurve', () => {
    const { thresholds, tp, fp, positives, negatives } = fullSweep(y, scores, options);
    for (let i = 0; i < tp.length; i++) {
      fp[i] /= negatives;
      tp[i] /= positives;
    }
    return { falsePositiveRate: fp, truePositiveRate: tp, thresholds };
  });
}

/** Precision and recall at every threshold. A row is positive when its score is at least the threshold. */
export function precisionRecallCurve(
  y: LabelArray,
  scores: Scores,
  options?: ScoreMetricOptions,
): PrecisionRecallCurve {
  return within('precisionRecallCurve', () => {
    const { thresholds, tp, fp, positives } = fullSweep(y, scores, options);
    for (let i = 1; i < tp.length; i++) {
      fp[i] = tp[i] / (tp[i] + fp[i]);
      tp[i] /= positives;
    }
    return { precision: fp.subarray(1), recall: tp.subarray(1), thresholds: thresholds.subarray(1) };
  });
}
