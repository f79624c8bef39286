import { countOutputs } from '../../data/labels.js';
import type { Matrix } from '../../data/matrix.js';
import { scoresFromMargins } from '../margins.js';
import type { Predictor, PredictorReader } from '../predictor.js';
import { damaged, savedList, savedNumbers } from '../saved.js';
import { countInputs, readScaling, type Scaling, saveScaling, standardize } from '../scaling.js';

function marginsOf(
  { data, rows, columns }: Matrix<Float32Array>,
  numeric: number,
  weights: Float64Array,
): Float64Array {
  const margins = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let margin = weights[weights.length - 1];
    for (let column = 0; column < numeric; column++) margin += data[at++] * weights[column];
    for (let column = numeric; column < columns; column++) margin += weights[data[at++]];
    margins[row] = margin;
  }
  return margins;
}

/** Each margin has a weight for each input, and then an intercept. */
export function linearPredictor(scaling: Scaling, weights: readonly Float64Array[]): Predictor {
  return {
    score(x) {
      const cells = standardize(x, scaling);
      return scoresFromMargins(weights.map((own) => marginsOf(cells, scaling.means.length, own)));
    },
    toJSON: () => ({ kind: 'linear', ...saveScaling(scaling), weights: weights.map((own) => [...own]) }),
  };
}

export const readLinear: PredictorReader = (saved, path, { columns, outputs }) => {
  if (outputs < 2) damaged(path, 'needs classes');
  const weights = Array.from(savedList(saved.weights, `${path}.weights`, countOutputs(outputs)), (own, at) =>
    savedNumbers(own, `${path}.weights[${at}]`, countInputs(columns) + 1),
  );
  return linearPredictor(readScaling(saved, path, columns), weights);
};
