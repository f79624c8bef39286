import { fail } from '../core/errors.js';
import type { Settings } from '../core/options.js';
import { classesOfColumns } from '../data/classes.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import type { Label } from '../data/labels.js';
import { positionsWhere } from '../data/per-row.js';
import { sumOf } from '../data/scores.js';
import { classWeightsOption, resolveClassWeights } from '../weights/class-weights.js';
import { type Costs, costsOption, readCosts } from '../weights/costs.js';
import type { Trained } from './learner.js';

export const weightingOptions = { classWeights: classWeightsOption, costs: costsOption };

export type Weighting = Settings<typeof weightingOptions>;

export function checkWeighting({ classWeights, costs }: Weighting): void {
  if (costs === undefined) return;
  if (classWeights !== undefined) fail('INVALID_OPTION', 'costs already weight the classes. Leave out "classWeights".');
  if (readCosts(costs).perRow) {
    const remedy = 'Give them with the rows: fit({ x, y, costs: { vectors } }).';
    fail('INVALID_OPTION', `cost vectors belong to particular rows, and a learner holds no data. ${remedy}`);
  }
}

/** The cost matrix, in the order of `classes`. */
export function costMatrix(costs: Costs, classes: readonly Label[]): number[][] {
  const { table, classes: listed } = readCosts(costs);
  const order = classesOfColumns(classes, table.columns, listed, 'costs');
  const places = classes.map((label) => order.indexOf(label));
  if (places.includes(-1))
    fail('INVALID_LABELS', `costs lacks the class ${JSON.stringify(classes[places.indexOf(-1)])}.`);
  return places.map((truth) => places.map((guess) => table.data[truth * table.columns + guess]));
}

/** Runs a body without the rows of weight 0, so that no draw is wasted on them. Its bags then number other rows. */
export function withoutWeightless<Rows extends Dataset>(dataset: Rows, body: (rows: Rows) => Trained): Trained {
  const { weights } = dataset;
  if (!weights?.includes(0)) return body(dataset);
  const kept = positionsWhere(weights.length, (row) => weights[row] > 0);
  if (kept.length === 0) fail('INVALID_DATA', 'every row has weight 0. Give some a weight above 0.');
  return { ...body(subsetDataset(dataset, kept) as Rows), outOfBag: undefined };
}

/** Rows, each with a weight above 0. The weights have a mean of 1. */
export interface Weighted extends Dataset {
  readonly weights: Float64Array;
}

/**
 * Runs a learner's body with row weights, class weights and costs folded into one weight a row. Rows that weigh
 * nothing are left out. A class weighs the sum of what its mistakes cost, and the costs become the decision rule.
 */
export function trainWeighted(
  dataset: Dataset,
  { classWeights, costs }: Weighting,
  body: (rows: Weighted) => Trained,
): Trained {
  const { labels } = dataset;
  const matrix = costs && costMatrix(costs, labels.classes);
  const byClass = matrix?.map(sumOf) ?? (classWeights && resolveClassWeights(classWeights, labels));
  const weights = new Float64Array(labels.codes.length).fill(1);
  if (dataset.weights === undefined && byClass === undefined) return body({ ...dataset, weights });
  if (dataset.weights !== undefined) weights.set(dataset.weights);
  if (byClass !== undefined) for (let row = 0; row < weights.length; row++) weights[row] *= byClass[labels.codes[row]];
  const total = sumOf(weights);
  if (!(total > 0 && total < Infinity)) {
    fail('INVALID_DATA', `the rows' weights add up to ${total}. Give them a finite sum above 0.`);
  }
  let weighing = 0;
  for (let row = 0; row < weights.length; row++) weighing += +(weights[row] > 0);
  const mean = total / weighing;
  for (let row = 0; row < weights.length; row++) weights[row] /= mean;
  const trained = withoutWeightless({ ...dataset, weights }, body);
  return {
    ...trained,
    skewed: trained.skewed || byClass !== undefined,
    ...(matrix && { decision: { costs: matrix } }),
  };
}
