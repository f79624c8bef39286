import { type LinearProblem, withLinearLoss } from '../../backend/linear.js';
import type { Run } from '../../backend/run.js';
import { allocate } from '../../core/allocate.js';
import { count } from '../../core/errors.js';
import type { Labels } from '../../data/labels.js';
import { countOutputs } from '../../data/labels.js';
import { gatherRows } from '../../data/matrix.js';
import { sumOf } from '../../data/scores.js';
import { columnsOf } from '../columns.js';
import type { Trained } from '../learner.js';
import { countInputs, fitScaling, standardize } from '../scaling.js';
import type { Weighted } from '../weighting.js';
import { minimize, type Objective } from './lbfgs.js';
import { linearPredictor } from './predictor.js';

/** The steepest slope of the mean loss that is left. */
const TOLERANCE = 1e-5;
const ITERATIONS = 2000;

/** With this many rows of the rarest class for each input, a linear model scores its own rows as it does new ones. */
const ROWS_PER_INPUT = 20;

/** Adds the penalty, from which intercepts are free, and takes the mean over `total` rows. */
function penalized(lossAt: Objective, stride: number, c: number, total: number): Objective {
  return (point, gradient) => {
    let loss = lossAt(point, gradient);
    for (let at = 0; at < point.length; at++) {
      const weight = (at + 1) % stride === 0 ? 0 : point[at];
      loss += (weight * weight) / (2 * c);
      gradient[at] = (gradient[at] + weight / c) / total;
    }
    return loss / total;
  };
}

/** The intercepts that give each class its share, from which the search is shorter than from 0. */
function priorIntercepts({ codes, counts }: Labels, rowWeights: Float64Array): Float64Array {
  const masses = new Float64Array(counts.length);
  for (let row = 0; row < codes.length; row++) masses[codes[row]] += rowWeights[row];
  const total = sumOf(masses);
  const logs = masses.map((mass) => Math.log(mass / total + 1e-9));
  return logs.length === 2 ? Float64Array.of(logs[1] - logs[0]) : logs;
}

/** Minimizes c × (the weighted loss) + ½ ‖weights‖² over the standardized rows. */
export function fitLinear(dataset: Weighted, loss: LinearProblem['loss'], c: number, run: Run): Trained {
  const { features, labels, weights: rowWeights } = dataset;
  const scaling = fitScaling(features.matrix, columnsOf(features));
  const inputs = countInputs(scaling.columns);
  const stride = inputs + 1;
  const outputs = countOutputs(labels.classes.length);
  const rows = standardize(features.matrix, scaling);
  const problem = {
    loss,
    rows,
    numeric: scaling.means.length,
    codes: labels.codes,
    rowWeights,
    outputs,
    stride,
  };
  const point = allocate(Float64Array, outputs * stride, 'the weights of the model');
  if (loss === 'log')
    for (const [at, intercept] of priorIntercepts(labels, rowWeights).entries())
      point[(at + 1) * stride - 1] = intercept;
  const converged = withLinearLoss(problem, (lossAt) =>
    minimize(penalized(lossAt, stride, c, rows.rows), point, TOLERANCE, ITERATIONS),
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
