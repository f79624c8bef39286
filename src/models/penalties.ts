import { fail } from '../core/errors.js';
import { real, type Settings } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { sumOf } from '../data/scores.js';
import { type ClassWeights, classWeightsOption, resolveClassWeights, spreadWeights } from '../weights/class-weights.js';

export const penaltyOptions = {
  c: real({
    about: 'How much errors count against the size of the weights. Lower is smoother.',
    default: 1,
    above: 0,
    max: 1e12,
    python: ['C'],
  }),
  classWeights: classWeightsOption,
};

/** Each row's weight times its class's. */
export function weighRows({ labels, weights }: Dataset, classWeights?: ClassWeights): Float64Array {
  const byRow = spreadWeights(resolveClassWeights(classWeights ?? labels.classes.map(() => 1), labels), labels.codes);
  // A scheme fixes only the ratios between classes. At its own scale, "inverse" would let any penalty swamp the loss.
  const scale = typeof classWeights === 'string' ? byRow.length / sumOf(byRow) : 1;
  for (let row = 0; row < byRow.length; row++) byRow[row] *= scale * (weights === undefined ? 1 : weights[row]);
  const total = sumOf(byRow);
  if (total > 0 && total < Infinity) return byRow;
  return fail('INVALID_DATA', `the rows' weights add up to ${total}. Give them a finite sum above 0.`);
}

/** What each row's loss counts for. */
export function penaltiesOf(dataset: Dataset, { c, classWeights }: Settings<typeof penaltyOptions>): Float64Array {
  return weighRows(dataset, classWeights).map((weight) => c * weight);
}
