import { rbfSums } from '../../backend/rbf.js';
import { countOutputs } from '../../data/labels.js';
import type { Matrix } from '../../data/matrix.js';
import { scoresFromMargins } from '../margins.js';
import type { Predictor, PredictorReader } from '../predictor.js';
import { damaged, savedList, savedNumber, savedNumbers, savedObject } from '../saved.js';
import { FARTHEST, readScaling, type Scaling, saveScaling, standardize } from '../scaling.js';
import { pointsOf } from './points.js';

/** Keeps every squared distance within float32. */
export const LARGEST_GAMMA = 1e6;

/** Past any that training gives, and small enough to keep every kernel sum within float32. */
const LARGEST_COEFFICIENT = 1e20;

/** One class against the rest. A row's margin is `bias` plus the sum of coefficient × kernel over the vectors. */
export interface Machine {
  readonly bias: number;
  readonly coefficients: Float32Array;
  /** The support vectors, standardized. */
  readonly vectors: Matrix<Float32Array>;
}

/** Nine digits are enough to get each float32 back. */
function shorten(values: Float32Array): number[] {
  return Array.from(values, (value) => Number(value.toPrecision(9)));
}

export function rbfPredictor(scaling: Scaling, gamma: number, machines: readonly Machine[]): Predictor {
  const layOut = (cells: Matrix<Float32Array>) => pointsOf(cells, scaling.means.length, gamma);
  const centers = machines.map(({ vectors }) => layOut(vectors));
  return {
    score(x, backend) {
      const queries = layOut(standardize(x, scaling));
      return scoresFromMargins(
        machines.map(({ bias, coefficients }, at) =>
          rbfSums(backend, centers[at], coefficients, queries).map((sum) => sum + bias),
        ),
      );
    },
    toJSON: () => ({
      kind: 'rbf',
      ...saveScaling(scaling),
      gamma,
      machines: machines.map(({ bias, coefficients, vectors }) => ({
        bias,
        coefficients: shorten(coefficients),
        vectors: shorten(vectors.data),
      })),
    }),
  };
}

function savedFloats(value: unknown, path: string, largest: number, length?: number): Float32Array {
  return new Float32Array(savedNumbers(value, path, length, largest));
}

export const readRbf: PredictorReader = (saved, path, { columns, outputs }) => {
  if (outputs < 2) damaged(path, 'needs classes');
  const gamma = savedNumber(saved.gamma, `${path}.gamma`);
  if (!(gamma > 0 && gamma <= LARGEST_GAMMA)) damaged(`${path}.gamma`, 'is out of range');
  const machines = Array.from(savedList(saved.machines, `${path}.machines`, countOutputs(outputs)), (value, at) => {
    const own = `${path}.machines[${at}]`;
    const machine = savedObject(value, own);
    const coefficients = savedFloats(machine.coefficients, `${own}.coefficients`, LARGEST_COEFFICIENT);
    const rows = coefficients.length;
    const data = savedFloats(machine.vectors, `${own}.vectors`, FARTHEST, rows * columns.length);
    return {
      bias: savedNumber(machine.bias, `${own}.bias`),
      coefficients,
      vectors: { data, rows, columns: columns.length },
    };
  });
  return rbfPredictor(readScaling(saved, path, columns), gamma, machines);
};
