import { linearMargins } from '../../backend/linear.js';
import { countOutputs } from '../../data/labels.js';
import { softmaxRows } from '../margins.js';
import type { Predictor, PredictorReader } from '../predictor.js';
import { damaged, savedList, savedNumbers } from '../saved.js';
import { countInputs, readScaling, type Scaling, saveScaling, standardizer } from '../scaling.js';

/** No margin of standardized cells can overflow with weights below this. */
const LARGEST_WEIGHT = 1e250;

/** Each margin has a weight for each input, and then an intercept. */
export function linearPredictor(scaling: Scaling, weights: readonly Float64Array[]): Predictor {
  const rowsOf = standardizer(scaling);
  const numeric = scaling.means.length;
  const outputs = weights.length;
  const stride = weights[0].length;
  const all = new Float64Array(outputs * stride);
  for (const [output, own] of weights.entries()) all.set(own, output * stride);
  return {
    score: (x) => softmaxRows(linearMargins({ rows: rowsOf(x), numeric, outputs, stride }, all), Math.max(2, outputs)),
    toJSON: () => ({ kind: 'linear', ...saveScaling(scaling), weights: weights.map((own) => [...own]) }),
  };
}

export const readLinear: PredictorReader = (saved, path, { columns, outputs }) => {
  if (outputs < 2) damaged(path, 'needs classes');
  const weights = Array.from(savedList(saved.weights, `${path}.weights`, countOutputs(outputs)), (own, at) =>
    savedNumbers(own, `${path}.weights[${at}]`, countInputs(columns) + 1, LARGEST_WEIGHT),
  );
  return linearPredictor(readScaling(saved, path, columns), weights);
};
