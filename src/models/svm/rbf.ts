import type { Points } from '../../backend/rbf.js';
import type { Run } from '../../backend/run.js';
import type { Dataset } from '../../data/dataset.js';
import { countOutputs } from '../../data/labels.js';
import { gatherRows } from '../../data/matrix.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { columnsOf } from '../columns.js';
import type { Predictor } from '../predictor.js';
import { fitScaling, type Scaling, standardize } from '../scaling.js';
import type { Weighted } from '../weighting.js';
import { solveDual } from './dual.js';
import { pointsOf, usualGamma } from './points.js';
import { LARGEST_GAMMA, rbfPredictor } from './predictor.js';

/** The widest violation of the optimality conditions that is left, in units of the margin. It is LIBSVM's default. */
const TOLERANCE = 1e-3;

/** A dataset's rows, ready for any class to be set against the rest. */
export interface RbfRows {
  readonly scaling: Scaling;
  readonly gamma: number;
  readonly points: Points;
  readonly codes: Int32Array;
}

export function rbfRows({ features, labels }: Dataset, wantedGamma?: number): RbfRows {
  const scaling = fitScaling(features.matrix, columnsOf(features));
  const cells = standardize(features.matrix, scaling);
  const gamma = wantedGamma ?? Math.min(usualGamma(features.matrix, scaling), LARGEST_GAMMA);
  return { scaling, gamma, points: pointsOf(cells, scaling.means.length, gamma), codes: labels.codes };
}

/** Sets one class against the rest. `penalties` is what each row pays for each unit by which it misses its margin. */
export function separate({ points, codes }: RbfRows, code: number, penalties: Float64Array, run: Run) {
  const dual = {
    points,
    lower: penalties.map((penalty, row) => (codes[row] === code ? 0 : -penalty)),
    upper: penalties.map((penalty, row) => (codes[row] === code ? penalty : 0)),
    coefficients: new Float64Array(points.rows),
    slopes: penalties.map((_, row) => (codes[row] === code ? 1 : -1)),
  };
  const { bias, converged } = solveDual(run.backend, dual, TOLERANCE);
  if (!converged) run.note('the SVM was stopped before it converged. A smaller c converges sooner.');
  const support = positionsWhere(points.rows, (row) => dual.coefficients[row] !== 0);
  return { bias, support, coefficients: new Float32Array(pick(dual.coefficients, support)) };
}

export function fitRbf(dataset: Weighted, c: number, gamma: number | undefined, run: Run): Predictor {
  const rows = rbfRows(dataset, gamma);
  const penalties = dataset.weights.map((weight) => c * weight);
  const classes = dataset.labels.classes.length;
  const length = countOutputs(classes);
  const machines = Array.from({ length }, (_, at) => {
    const { bias, support, coefficients } = separate(rows, classes - length + at, penalties, run);
    return { bias, coefficients, vectors: standardize(gatherRows(dataset.features.matrix, support), rows.scaling) };
  });
  return rbfPredictor(rows.scaling, rows.gamma, machines);
}
