import type { Run } from '../backend/run.js';
import { sequence } from '../core/allocate.js';
import { fail, show } from '../core/errors.js';
import type { Dataset } from '../data/dataset.js';
import { showClasses } from '../data/labels.js';
import { columnOf } from '../data/scores.js';
import { balancedAccuracy, fBeta, geometricMean, matthews } from '../metrics/label-metrics.js';
import { bestThreshold, goalOptions, metricOf } from '../metrics/threshold.js';
import { calibrate } from '../models/calibration.js';
import { type Decision, decide } from '../models/decision.js';
import { fitCalibration } from '../models/fit-calibration.js';
import type { Learner, Trained } from '../models/learner.js';
import type { Descended } from '../models/lineage.js';
import { foldsOption, outOfFoldScores } from '../models/out-of-fold.js';
import { costMatrix } from '../models/weighting.js';
import { readCosts } from '../weights/costs.js';
import { choosePositive, rarePositiveOption } from './positive.js';
import { defineStep } from './steps.js';

/**
 * The last step of a pipeline. It chooses the rule that `predict` applies, on predictions for rows that were held out
 * from the whole pipeline before it. The probabilities stay as they are.
 *
 * @example
 * pipeline(gradientBoosting(), tuneThreshold({ metric: 'f1' }));
 * pipeline(gradientBoosting(), tuneThreshold({ costs: [[0, 1], [50, 0]] }));
 */
export const tuneThreshold = /* @__PURE__ */ defineStep({
  method: 'tuneThreshold',
  options: { ...goalOptions, positive: rarePositiveOption, folds: foldsOption },
  check(goal) {
    metricOf(goal);
    if (goal.costs === undefined || !readCosts(goal.costs).perRow) return;
    fail('INVALID_OPTION', 'a model can store only a cost matrix. For costs that vary by row, use cheapestClass.');
  },
});

export type TuneThreshold = ReturnType<typeof tuneThreshold>;

type Goal = TuneThreshold['options'];

/** Moves the best threshold halfway down to the next score, so that a new row just below it is not missed. */
function thresholdFor(
  { labels, weights }: Dataset,
  probabilities: Float64Array,
  positive: number,
  goal: Goal,
): Decision {
  const scores = columnOf({ data: probabilities, rows: labels.codes.length, columns: 2 }, positive);
  const { folds, ...rest } = goal;
  const { threshold } = bestThreshold(labels.codes, scores, { ...rest, positive, weights });
  const next = scores.reduce((highest, score) => (score < threshold && score > highest ? score : highest), 0);
  const middle = (Math.min(threshold, 1) + next) / 2;
  return { positive, threshold: middle > next ? middle : threshold };
}

const POWERS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5];

/** Many classes have no one threshold. Missing a class costs its size to the power −t, and the best t is chosen. */
function stakesFor({ labels, weights }: Dataset, probabilities: Float64Array, goal: Goal): Decision {
  const { codes, counts } = labels;
  const metric = metricOf(goal);
  const measure = (predicted: Int32Array) =>
    metric === 'balancedAccuracy' || metric === 'geometricMean' || metric === 'matthews'
      ? { balancedAccuracy, geometricMean, matthews }[metric](codes, predicted, { weights })
      : fBeta(codes, predicted, { weights, beta: goal.beta, average: 'macro' });
  const tried = POWERS.map((power) => {
    const stakes = Array.from(counts, (size) => Math.max(size, 1) ** -power);
    const decision = { costs: stakes.map((stake, truth) => stakes.map((_, guess) => (guess === truth ? 0 : stake))) };
    return { decision, value: measure(decide(probabilities, counts.length, decision)) };
  });
  return tried.reduce((best, next) => (next.value > best.value ? next : best)).decision;
}

/** Trains `learner`, and gives it the rule that serves the goal best. One set of folds also calibrates it. */
export function trainTuned(
  { options }: TuneThreshold,
  learner: Pick<Learner, 'train'>,
  dataset: Descended,
  run: Run,
): Trained {
  if (dataset.lineage !== undefined) {
    const remedy = 'Pass the original rows, and make the sampler a step of this pipeline.';
    fail('INVALID_DATA', `the data is a sampler's result, so a threshold tuned on it would be false. ${remedy}`);
  }
  const { classes, codes, counts } = dataset.labels;
  const positive = choosePositive(dataset.labels, options.positive);
  const costs = options.costs && costMatrix(options.costs, classes);
  if (positive === undefined && (options.minPrecision ?? options.minRecall) !== undefined) {
    fail('INVALID_OPTION', `"minPrecision" and "minRecall" need two classes, but they are ${showClasses(classes)}.`);
  }
  const trained = learner.train(dataset, run);
  if (positive === undefined && costs !== undefined) return { ...trained, decision: { costs } };
  if (positive !== undefined && counts.includes(0)) {
    run.note(`class ${show(classes[counts.indexOf(0)])} has no rows to tune the threshold on, so it is not tuned.`);
    return trained;
  }

  const scores = outOfFoldScores(learner, dataset, options.folds, run);
  // The model's own scores of rows that it never saw stand for it better than another run's do.
  const own = trained.skewed && dataset.groups === undefined ? trained.outOfBag?.(sequence(codes.length)) : undefined;
  for (let cell = 0; own !== undefined && cell < own.length; cell++) if (own[cell] >= 0) scores[cell] = own[cell];
  const weights = Float64Array.from(codes, (_, row) => dataset.weights?.[row] ?? 1);
  const fitted = trained.skewed ? fitCalibration({ scores, codes, weights }, classes.length) : undefined;
  const probabilities = calibrate(scores, fitted);
  const decision =
    positive === undefined
      ? stakesFor(dataset, probabilities, options)
      : thresholdFor(dataset, probabilities, positive, { ...options, costs });
  return { ...trained, skewed: false, calibration: fitted ?? trained.calibration, decision };
}
