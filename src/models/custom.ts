import { count, fail, show, within } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';
import { type Rows, readFeatures } from '../data/features.js';
import { copyToFloat64, type Matrix } from '../data/matrix.js';
import { type Column, columnsOf } from './columns.js';
import { createLearner, type Learner } from './learner.js';

/** Training rows, encoded. They are copies, which the learner may change. */
export interface EncodedData {
  /** A category is its index among its column's levels, and a missing cell is `NaN`. */
  readonly x: Matrix<Float64Array>;
  /** Each row's class, from 0 to `classes` − 1. In a fold or a subset, a class may have no rows. */
  readonly y: Int32Array;
  readonly classes: number;
  readonly columns: readonly Column[];
  readonly weights?: Float64Array;
}

/** All that a learner of your own has to do. */
export interface CustomLearner {
  fit(data: EncodedData, run: { seed: number }): { predictProbabilities(x: Matrix<Float64Array>): Matrix | Rows };
}

function refuseToDescribe(): never {
  const limit = 'a learner made with customLearner is code, which JSON cannot hold, so it can be neither saved';
  return fail('INVALID_OPTION', `${limit} nor sent to a worker. Use a built-in learner for that.`);
}

function readProbabilities(result: unknown, rows: number, classes: number): Float64Array {
  const name = "your learner's probabilities";
  const { matrix } = readFeatures(result, name);
  if (matrix.rows !== rows || matrix.columns !== classes) {
    const got = `${count(matrix.rows, 'row')} of ${count(matrix.columns, 'column')}`;
    fail('INVALID_DATA', `${name} have ${got}, but need ${rows} of ${classes}: a column for each class.`);
  }
  const { data } = copyToFloat64(matrix);
  for (let row = 0; row < rows; row++) {
    const scores = data.subarray(row * classes, (row + 1) * classes);
    const sum = scores.reduce((total, score) => total + (score >= 0 ? score : Number.NaN), 0);
    if (!(Math.abs(sum - 1) < 1e-3)) {
      fail('INVALID_DATA', `row ${row} of ${name} is ${scores.join(', ')}, but must be at least 0 and sum to 1.`);
    }
    for (let code = 0; code < classes; code++) scores[code] /= sum;
  }
  return data;
}

/**
 * Wraps a learner of your own, so that ensembles, pipelines and cross-validation can use it.
 *
 * @example
 * easyEnsemble({ learner: customLearner({ fit: ({ x, y }) => trainMine(x, y) }) });
 */
export function customLearner(own: CustomLearner): Learner {
  const method = 'customLearner';
  within(method, () => {
    if (isPlainObject(own) && typeof own.fit === 'function') return;
    fail('INVALID_OPTION', `it takes an object with a fit method, but got ${show(own)}.`);
  });
  return createLearner({
    method,
    options: Object.freeze({}),
    regression: false,
    toJSON: refuseToDescribe,
    train({ features, labels, weights }, run) {
      const classes = labels.classes.length;
      const data = {
        x: copyToFloat64(features.matrix),
        y: labels.codes.slice(),
        classes,
        columns: columnsOf(features),
      };
      const seed = run.random.fork(method).bits() >>> 0;
      const fitted = own.fit({ ...data, ...(weights && { weights: Float64Array.from(weights) }) }, { seed });
      if (typeof fitted?.predictProbabilities !== 'function') {
        const expected = 'must return an object with a predictProbabilities method';
        fail('INVALID_OPTION', `your learner's fit ${expected}, but gave ${show(fitted)}.`);
      }
      const score = (x: Matrix) => readProbabilities(fitted.predictProbabilities(copyToFloat64(x)), x.rows, classes);
      return { predictor: { score, toJSON: refuseToDescribe } };
    },
  });
}
