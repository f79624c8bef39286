import type { RunOptions } from '../backend/run.js';
import { fail, show, within } from '../core/errors.js';
import type { Given } from '../core/options.js';
import type { Label } from '../data/labels.js';
import { plainArray } from '../data/per-row.js';
import { rowsOf } from '../data/scores.js';
import type { TrainingData } from '../models/cost-vectors.js';
import { isLearner, type Learner } from '../models/learner.js';
import type { ClassMatrix } from '../weights/costs.js';
import { readCall } from './call.js';
import { type FoldResult, type Folds, foldOptions, prepareFolds, runFolds } from './folds.js';
import { classMeasures, type Estimates, estimateAll, judged, regressionMeasures } from './measures.js';
import { type ClassCurves, confusionOf, curvesOf, poolResults } from './pooled.js';

export type CrossValidateOptions = Given<typeof foldOptions> & RunOptions;

/** How an evaluation was run. */
export interface Protocol {
  /** Give this as `seed` to get the same result again. */
  readonly seed: number;
  readonly split: Folds['kind'];
  readonly folds: number;
  readonly repeats: number;
}

/** The classes of an evaluation. With more than two, the scores are means over the classes. */
export interface Subject {
  readonly classes: readonly { readonly label: Label; readonly rows: number }[];
  readonly positive?: Label;
}

/** Each row that the first repeat tested, in the order of the input. */
interface HeldOutRows<Prediction> {
  readonly rows: number[];
  readonly fold: number[];
  readonly truth: Prediction[];
  readonly predicted: Prediction[];
}

export interface CrossValidation extends Protocol, Subject {
  readonly scores: Estimates<typeof classMeasures>;
  readonly confusion: ClassMatrix;
  readonly curves: readonly ClassCurves[];
  readonly heldOut: HeldOutRows<Label> & { readonly probabilities: number[][] };
  readonly notes: readonly string[];
}

export interface RegressionCrossValidation extends Protocol {
  readonly scores: Estimates<typeof regressionMeasures>;
  readonly heldOut: HeldOutRows<number>;
  readonly notes: readonly string[];
}

export function protocolOf({ run, kind, folds, repeats }: Folds): Protocol {
  return { seed: run.seed, split: kind, folds, repeats };
}

export function subjectOf({ dataset: { labels }, positive }: Folds): Subject {
  return {
    classes: labels.classes.map((label, code) => ({ label, rows: labels.counts[code] })),
    ...(positive !== undefined && { positive: labels.classes[positive] }),
  };
}

/** The result of `crossValidate`, from those of all its folds, in order. */
export function summarizeFolds(
  folds: Folds,
  results: readonly FoldResult[],
): CrossValidation | RegressionCrossValidation {
  const { dataset, positive } = folds;
  const { classes } = dataset.labels;
  const pooled = poolResults(folds, results);
  const all = judged(dataset, positive, pooled);
  const places = { rows: plainArray(pooled.test), fold: plainArray(pooled.fold) };
  const notes = [...new Set([...folds.notes, ...results.flatMap((result) => result.notes)])];
  if (all.scores.columns === 1) {
    const heldOut = { ...places, truth: plainArray(all.y), predicted: plainArray(pooled.scores) };
    return { ...protocolOf(folds), scores: estimateAll(regressionMeasures, folds, results), heldOut, notes };
  }
  const [truth, predicted] = [all.y, all.predicted].map((codes) => plainArray(codes).map((code) => classes[code]));
  return {
    ...protocolOf(folds),
    ...subjectOf(folds),
    scores: estimateAll(classMeasures, folds, results),
    confusion: confusionOf(classes, all),
    curves: curvesOf(classes, all),
    heldOut: { ...places, truth, predicted, probabilities: rowsOf(all.scores) },
    notes,
  };
}

export function checkLearner(learner: unknown): void {
  if (!isLearner(learner)) {
    const expected = 'a learner, such as gradientBoosting() or pipeline(smote(), svm())';
    fail('INVALID_OPTION', `the first argument must be ${expected}, but got ${show(learner)}.`);
  }
}

/**
 * Scores a learner on rows that it was not trained on. The folds are stratified; they keep `groups` whole, or follow
 * `time`. The result is plain JSON. For a regression, write `crossValidate<RegressionCrossValidation>(…)`.
 *
 * @example
 * const { scores } = crossValidate(pipeline(smote(), gradientBoosting()), { x, y }, { folds: 5, seed: 7 });
 * scores.averagePrecision; // { mean, low, high, folds }
 */
export function crossValidate<Result extends CrossValidation | RegressionCrossValidation = CrossValidation>(
  learner: Learner,
  data: TrainingData,
  options?: CrossValidateOptions,
  runOptions?: RunOptions,
): Result {
  return within('crossValidate', () => {
    checkLearner(learner);
    const { settings, run } = readCall(foldOptions, options, runOptions);
    const folds = prepareFolds(learner, data, settings, run);
    return summarizeFolds(folds, runFolds(learner, folds)) as Result;
  });
}
