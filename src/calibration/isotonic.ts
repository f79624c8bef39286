import { within } from '../core/errors.js';
import { readOptions } from '../core/options.js';
import type { LabelArray } from '../data/labels.js';
import type { Scores } from '../data/scores.js';
import { type Binary, readScored, type ScoreMetricOptions, scoreOptions } from '../metrics/scored.js';
import { sweepOf } from '../metrics/sweep.js';
import type { IsotonicCalibrator } from './calibrator.js';
import { type Fitter, fitColumns } from './fit.js';

/** Pools adjacent violators. On running totals a pool is two indices, and the pools are the ROC curve's convex hull. */
function fitSteps(binary: Binary): IsotonicCalibrator {
  const { thresholds, tp, fp } = sweepOf(binary, 'all');
  const share = (from: number, to: number) => (tp[to] - tp[from]) / (tp[to] - tp[from] + (fp[to] - fp[from]));
  const ends = [0];
  for (let i = 1; i < tp.length; i++) {
    // Inside a run of negative rows, no pool can end.
    if (i + 1 < tp.length && tp[i - 1] === tp[i + 1]) continue;
    for (let top = ends.length - 1; top > 0 && share(ends[top - 1], ends[top]) <= share(ends[top], i); top--)
      ends.pop();
    ends.push(i);
  }
  const scores: number[] = [];
  const probabilities: number[] = [];
  for (let pool = ends.length - 1; pool > 0; pool--) {
    for (const point of new Set([ends[pool], ends[pool - 1] + 1])) {
      scores.push(thresholds[point]);
      probabilities.push(share(ends[pool - 1], ends[pool]));
    }
  }
  return { method: 'isotonic', scores, probabilities };
}

/**
 * Fits the best never-falling map from scores to probabilities (Zadrozny and Elkan 2002). Fit it on held-out rows with
 * the true class shares. It assumes no shape, so it needs more rare rows than `plattScaling` does.
 *
 * @example
 * calibrate(isotonicCalibration(heldOutLabels, heldOutScores), newScores);
 */
export const isotonicCalibration = ((y: LabelArray, scores: Scores, given?: unknown) =>
  within('isotonicCalibration', () => {
    const settings = readOptions(scoreOptions, given);
    return fitColumns(readScored(y, scores, settings), settings.positive, fitSteps);
  })) as Fitter<IsotonicCalibrator, ScoreMetricOptions>;
