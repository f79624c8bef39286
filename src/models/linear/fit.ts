import { type LinearProblem, withLinearLoss } from '../../backend/linear.js';
import type { Run } from '../../backend/run.js';
import { allocate } from '../../core/allocate.js';
import { count } from '../../core/errors.js';
import type { Dataset } from '../../data/dataset.js';
import type { Labels } from '../../data/labels.js';
import { gatherRows } from '../../data/matrix.js';
import { sumOf } from '../../data/scores.js';
import { columnsOf } from '../columns.js';
import type { Trained } from '../learner.js';
import { countMargins } from '../margins.js';
import { countInputs, fitScaling, standardize } from '../scaling.js';
import { minimize, type Objective } from './lbfgs.js';
import { linearPredictor } from './predictor.js';

/** The steepest slope of the mean loss that is left. */
const TOLERANCE = 1e-5;
const ITERATIONS = 2000;

/** With this many rows of the rarest class for each input, a linear model scores its own rows as it does new ones. */
const ROWS_PER_INPUT = 20;

/** Adds half of the squared weights, intercepts aside, and divides by `total`. */
function penalized(lossAt: Objective, stride: number, total: number): Objective {
  return (point, gradient) => {
    let loss = lossAt(point, gradient);
    for (let at = 0; at < point.length; at++) {
      const weight = (at + 1) % stride === 0 ? 0 : point[at];
      loss += (weight * weight) / 2;
      gradient[at] = (gradient[at] + weight) / total;
    }
    return loss / total;
  };
}

/** The intercepts that give each class its share, from which the search is shorter than from 0. */
function priorIntercepts({ codes, counts }: Labels, penalties: Float64Array): Float64Array {
  const masses = new Float64Array(counts.length);
  for (let row = 0; row < codes.length; row++) masses[codes[row]] += penalties[row];
  const total = sumOf(masses);
  const logs = masses.map((mass) => Math.log(mass / total + 1e-9));
  return logs.length === 2 ? Float64Array.of(logs[1] - logs[0]) : logs;
}

/** Minimizes Σ penalty × loss + ½ ‖weights‖² over the standardized rows, with a penalty for each row. */
export function fitLinear(dataset: Dataset, loss: LinearProblem['loss'], penalties: Float64Array, run: Run): Trained {
  const { features, labels } = dataset;
  const scaling = fitScaling(features.matrix, columnsOf(features), dataset.weights);
  const inputs = countInputs(scaling.columns);
  const stride = inputs + 1;
  const outputs = countMargins(labels.classes.length);
  const rows = standardize(features.matrix, scaling);
  const problem = {
    loss,
    rows,
    numeric: scaling.means.length,
    codes: labels.codes,
    rowWeights: penalties,
    outputs,
    stride,
  };
  const total = sumOf(penalties);
  const point = allocate(Float64Array, outputs * stride, 'the weights of the model');
  if (loss === 'log')
    for (const [at, intercept] of priorIntercepts(labels, penalties).entries())
      point[(at + 1) * stride - 1] = intercept;
  const converged = withLinearLoss(problem, (lossAt) =>
    minimize(penalized(lossAt, stride, total), point, TOLERANCE, ITERATIONS),
  );
  if (!converged)
    run.note(`the fit was stopped after ${count(ITERATIONS, 'iteration')}. A smaller c converges sooner.`);

  const weights = Array.from({ length: outputs }, (_, output) =>
    point.subarray(output * stride, (output + 1) * stride),
  );
  const predictor = linearPredictor(scaling, weights);
  if (labels.counts.some((size) => size < ROWS_PER_INPUT * inputs)) return { predictor };
  return { predictor, outOfBag: (chosen) => predictor.score(gatherRows(features.matrix, chosen), run.backend) };
}
