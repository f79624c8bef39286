import { type LinearLoss, withLinearLoss } from '../../backend/linear.js';
import type { Run } from '../../backend/run.js';
import { allocate } from '../../core/allocate.js';
import { count } from '../../core/errors.js';
import { countOutputs } from '../../data/labels.js';
import { gatherRows } from '../../data/matrix.js';
import { sumOf } from '../../data/scores.js';
import { columnsOf } from '../columns.js';
import type { Trained } from '../learner.js';
import { countInputs, fitScaling, meanSquares, standardize, standardizer } from '../scaling.js';
import type { Weighted } from '../weighting.js';
import { descendCoordinates } from './coordinates.js';
import { minimize, type Objective } from './lbfgs.js';
import { linearPredictor } from './predictor.js';

/** The steepest slope of the mean loss that is left. */
const TOLERANCE = 1e-5;
const ITERATIONS = 2000;

/** With this many rows of the rarest class for each input, a linear model scores its own rows as it does new ones. */
const ROWS_PER_INPUT = 20;

/** The search begins on a sample that has half as many, which saves about a third of the work. */
const SAMPLE = { every: 8, tolerance: 1e-4, iterations: 100 };

/** With at most this many rows for each input, an SVM's search begins in the dual. */
const FEW_ROWS_PER_INPUT = 2;

/** Adds the penalty, from which intercepts are free, and takes the mean over `total` rows, from one in `every`. */
function penalized(lossAt: LinearLoss, stride: number, c: number, total: number) {
  return (every: number, hinged?: number): Objective =>
    (point, gradient) => {
      let loss = every * lossAt(point, gradient, every, hinged);
      for (let at = 0; at < point.length; at++) {
        const weight = (at + 1) % stride === 0 ? 0 : point[at];
        loss += (weight * weight) / (2 * c);
        gradient[at] = (every * gradient[at] + weight / c) / total;
      }
      return loss / total;
    };
}

/** The intercepts that give each class its share, from which the search is shorter than from 0. */
function priorIntercepts({ labels: { codes, counts }, weights }: Weighted): Float64Array {
  const masses = new Float64Array(counts.length);
  for (let row = 0; row < codes.length; row++) masses[codes[row]] += weights[row];
  const total = sumOf(masses);
  const logs = masses.map((mass) => Math.log(mass / total + 1e-9));
  return logs.length === 2 ? Float64Array.of(logs[1] - logs[0]) : logs;
}

/** Minimizes c × (the weighted loss) + ½ ‖weights‖² over the standardized rows. */
export function fitLinear(dataset: Weighted, loss: 'log' | 'hinge', c: number, run: Run): Trained {
  const { features, labels, weights: rowWeights } = dataset;
  const { matrix } = features;
  const scaling = fitScaling(matrix, columnsOf(features));
  const inputs = countInputs(scaling.columns);
  const stride = inputs + 1;
  const outputs = countOutputs(labels.classes.length);
  const first = labels.classes.length - outputs;
  const rarest = labels.counts.reduce((a, b) => Math.min(a, b));

  const point = allocate(Float64Array, outputs * stride, 'the weights of the model');
  const weights = Array.from({ length: outputs }, (_, output) =>
    point.subarray(output * stride, (output + 1) * stride),
  );
  if (loss === 'log')
    for (const [at, intercept] of priorIntercepts(dataset).entries()) point[(at + 1) * stride - 1] = intercept;
  // The loss curves little along the weight of a rare category. Undoing that by half took the fewest steps.
  const byInput = meanSquares(matrix, scaling).map((square) => 1 / Math.sqrt(square + 10 / (c * matrix.rows)));

  // Hinges do not depend on each other, and each converges far sooner alone.
  const together = loss === 'log' ? outputs : 1;
  const reaches = new Float64Array(together * stride).map((_, at) => byInput[at % stride] ?? 1);
  const rows = standardizer(scaling)(matrix);
  const problem = { rows, numeric: scaling.means.length, codes: labels.codes, rowWeights, outputs: together, stride };
  if (loss === 'hinge' && matrix.rows <= FEW_ROWS_PER_INPUT * inputs) {
    const hinges = {
      ...problem,
      cells: standardize(matrix, scaling),
      penalties: rowWeights.map((weight) => c * weight),
    };
    for (const [output, own] of weights.entries()) descendCoordinates(hinges, first + output, own);
  }
  withLinearLoss(problem, (lossAt) => {
    const objective = penalized(lossAt, stride, c, matrix.rows);
    for (let output = 0; output < outputs; output += together) {
      const search = { point: point.subarray(output * stride, (output + together) * stride), reaches, pairs: [] };
      const hinged = loss === 'hinge' ? first + output : undefined;
      if (rarest >= (SAMPLE.every / 2) * ROWS_PER_INPUT * inputs) {
        minimize(objective(SAMPLE.every, hinged), search, SAMPLE.tolerance, SAMPLE.iterations);
      }
      if (minimize(objective(1, hinged), search, TOLERANCE, ITERATIONS)) continue;
      run.note(`the fit was stopped after ${count(ITERATIONS, 'iteration')}. A smaller c converges sooner.`);
    }
  });

  const predictor = linearPredictor(scaling, weights);
  if (rarest < ROWS_PER_INPUT * inputs) return { predictor };
  return { predictor, outOfBag: (chosen) => predictor.score(gatherRows(matrix, chosen), run.backend) };
}
