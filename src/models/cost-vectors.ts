/**
 * Learning from (x, y, c), where each row has its own cost for each prediction. A row weighs what its mistakes would
 * cost (Zadrozny, Langford and Abe 2003), so the scores learn where mistakes are dear, and new rows need no costs.
 */
import { fail } from '../core/errors.js';
import type { Data, Dataset } from '../data/dataset.js';
import type { Labels } from '../data/labels.js';
import { allocateMatrix, type Matrix } from '../data/matrix.js';
import { sumOf } from '../data/scores.js';
import { type Costs, costRows, readCosts } from '../weights/costs.js';
import { type Calibration, calibrate } from './calibration.js';
import { type Decision, decide } from './decision.js';
import { fitCalibration, type HeldOut } from './fit-calibration.js';

/** What a learner is fitted on. */
export interface TrainingData extends Data {
  /** `{ vectors, classes? }`: for each row, the cost of each prediction. A matrix gives each row that of its class. */
  readonly costs?: Costs;
}

/** A mistake that costs less than the right answer counts as free. */
export function readCostVectors(costs: unknown, labels: Labels): Matrix<Float64Array> {
  const { codes, classes } = labels;
  const { labels: recoded, data, start } = costRows(readCosts(costs), { ...labels, codes: codes.slice() });
  const places = classes.map((label) => recoded.classes.indexOf(label));
  const extra = allocateMatrix(codes.length, classes.length);
  for (let row = 0, at = 0; row < codes.length; row++) {
    const right = data[start(row) + recoded.codes[row]];
    for (const place of places) extra.data[at++] = Math.max(0, data[start(row) + place] - right);
  }
  return extra;
}

/** The dataset with its costs, if it has any, folded into its weights, which every sampler and learner honors. */
export function weighByCosts(dataset: Dataset): Dataset {
  const { costs, ...rest } = dataset;
  if (costs === undefined) return dataset;
  const weights = new Float64Array(costs.rows);
  for (let row = 0, at = 0; row < costs.rows; row++) {
    for (let code = 0; code < costs.columns; code++) weights[row] += costs.data[at++];
    weights[row] *= dataset.weights?.[row] ?? 1;
  }
  if (sumOf(weights) === 0)
    fail('INVALID_DATA', 'no mistake costs anything on these rows, so there is nothing to learn.');
  return { ...rest, weights };
}

/**
 * The rule of least expected cost, on the probabilities that `honest` gives. `costly` calibrates the same scores on rows
 * that are weighted by their costs, so the two differ by what is at stake for each class. That is divided among the
 * class's mistakes as its rows' costs are.
 */
function ruleBetween({ costs, labels, weights }: Dataset, honest: Calibration, costly: Calibration): Decision {
  const { data, columns } = costs as Matrix<Float64Array>;
  const logs = costly.offsets.map((offset, code) => (offset * honest.slope) / costly.slope - honest.offsets[code]);
  const largest = logs.reduce((a, b) => Math.max(a, b));
  const stakes = logs.map((log) => Math.exp(log - largest));
  if (columns === 2) return { positive: 1, threshold: stakes[0] / (stakes[0] + stakes[1]) };
  const totals = stakes.map(() => new Array<number>(columns).fill(0));
  for (let row = 0, at = 0; row < labels.codes.length; row++) {
    for (let guess = 0; guess < columns; guess++)
      totals[labels.codes[row]][guess] += data[at++] * (weights?.[row] ?? 1);
  }
  return {
    costs: totals.map((own, truth) => {
      const total = sumOf(own);
      return own.map((cost) => (stakes[truth] * cost) / total || 0);
    }),
  };
}

/**
 * The decision rule for a dataset with costs. `plain` and `weighted` are the scores of its held-out `rows`, without and
 * with their costs in their weights.
 *
 * Where the two calibrations differ in slope, the rule still finds the class with the most at stake, but it distorts the
 * odds that a cost matrix needs, and on weak scores without bound. So a calibration of the same slope competes with it.
 */
export function cheapestDecision(
  dataset: Dataset,
  honest: Calibration,
  rows: Int32Array,
  plain: HeldOut,
  weighted: HeldOut,
): Decision {
  const { data, columns } = dataset.costs as Matrix<Float64Array>;
  const free = ruleBetween(dataset, honest, fitCalibration(weighted, columns));
  if (columns === 2) return free;
  const parallel = ruleBetween(dataset, honest, fitCalibration(weighted, columns, honest));
  const probabilities = calibrate(plain.scores.slice(), honest);
  const costOf = (rule: Decision) =>
    decide(probabilities, columns, rule).reduce(
      (sum, guess, at) => sum + plain.weights[at] * data[rows[at] * columns + guess],
      0,
    );
  return costOf(free) < costOf(parallel) ? free : parallel;
}
