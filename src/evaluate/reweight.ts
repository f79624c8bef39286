import type { Option } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { type ClassWeights, classWeightsOption, resolveClassWeights } from '../weights/class-weights.js';
import { defineStep } from './steps.js';

/**
 * A pipeline step that multiplies each row's weight by its class's. It gives class weights to any learner, your own too.
 *
 * @example
 * pipeline(reweight({ classWeights: { fraud: 1.5 } }), customLearner({ fit }));
 */
export const reweight = /* @__PURE__ */ defineStep({
  method: 'reweight',
  options: { classWeights: { ...classWeightsOption, default: 'balanced' } as Option<ClassWeights> },
});

export type Reweight = ReturnType<typeof reweight>;

export function applyReweight({ options }: Reweight, dataset: Dataset): Dataset {
  const { labels, weights } = dataset;
  const byClass = resolveClassWeights(options.classWeights, labels);
  return { ...dataset, weights: Float64Array.from(labels.codes, (code, row) => byClass[code] * (weights?.[row] ?? 1)) };
}
