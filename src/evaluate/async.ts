import { runOptions } from '../backend/run.js';
import { type Declarations, readOptions } from '../core/options.js';
import type { Data } from '../data/dataset.js';
import type { TrainingData } from '../models/cost-vectors.js';
import { describe } from '../models/description.js';
import type { Learner } from '../models/learner.js';
import { type AsyncOptions, asyncOptions, callAsync } from '../pool/call.js';
import { type CompareOptions, type Comparison, compareOptions } from './compare.js';
import {
  type CrossValidateOptions,
  type CrossValidation,
  checkLearner,
  type RegressionCrossValidation,
} from './cross-validate.js';
import { foldOptions } from './folds.js';

/** Run options may stand among an evaluation's own options, or after them. */
function sortOptions(declared: Declarations, given: object = {}, after: object = {}) {
  const running = { ...runOptions, ...asyncOptions };
  readOptions({ ...declared, ...running }, given);
  readOptions(running, after);
  const entries = [given, after]
    .flatMap((options) => Object.entries(options))
    .filter(([, value]) => value !== undefined);
  const among = (names: Declarations) => Object.fromEntries(entries.filter(([name]) => Object.hasOwn(names, name)));
  return { options: among(declared), run: among(running) };
}

/**
 * `crossValidate`, with the folds spread over the worker pool.
 *
 * @example
 * await crossValidateAsync(pipeline(smote(), gradientBoosting()), { x, y }, { folds: 5, seed: 7, signal });
 */
export function crossValidateAsync<Result extends CrossValidation | RegressionCrossValidation = CrossValidation>(
  learner: Learner,
  data: TrainingData,
  options?: CrossValidateOptions & AsyncOptions,
  run?: AsyncOptions,
): Promise<Result> {
  return callAsync<Result>('crossValidate', () => {
    checkLearner(learner);
    return { operation: 'crossValidate', method: learner.toJSON(), data, ...sortOptions(foldOptions, options, run) };
  });
}

/**
 * `compare`, with the remedies and their folds spread over the worker pool.
 *
 * @example
 * const { verdict } = await compareAsync({ x: records, y: 'churned' }, { seed: 7, onProgress });
 */
export function compareAsync(
  data: Data,
  options?: CompareOptions & AsyncOptions,
  run?: AsyncOptions,
): Promise<Comparison> {
  return callAsync<Comparison>('compare', () => {
    const sorted = sortOptions(compareOptions, options, run);
    const { learner, remedies } = sorted.options;
    const methods = describe({ method: 'compare', options: { learner, remedies } }).options;
    return { operation: 'compare', data, run: sorted.run, options: { ...sorted.options, ...methods } };
  });
}
