import { fail, within } from '../core/errors.js';
import { type Given, readOptions } from '../core/options.js';
import { classesOption, positiveOption, readLabelPair, readLabels, recode } from '../data/classes.js';
import type { Label, LabelArray } from '../data/labels.js';
import type { Matrix, NumericArray } from '../data/matrix.js';
import {
  PROBABILITY,
  readScores,
  readWeights,
  type Scores,
  spreadProbabilities,
  sumOf,
  weightsOption,
} from '../data/scores.js';
import { alignCosts, type Costs, type CostVectors, classesOrNumbers, costRows, readCosts } from './costs.js';

/** Writes the expected cost of each guess for the row at `start`. Four sums at a time share its loads, and overlap. */
function expectedCosts(shares: NumericArray, start: number, matrix: Float64Array, costs: Float64Array): void {
  const size = costs.length;
  let guess = 0;
  for (; guess < size - 3; guess += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let truth = 0, at = guess; truth < size; truth++, at += size) {
      const share = shares[start + truth];
      a += share * matrix[at];
      b += share * matrix[at + 1];
      c += share * matrix[at + 2];
      d += share * matrix[at + 3];
    }
    costs[guess] = a;
    costs[guess + 1] = b;
    costs[guess + 2] = c;
    costs[guess + 3] = d;
  }
  for (; guess < size; guess++) {
    let cost = 0;
    for (let truth = 0; truth < size; truth++) cost += shares[start + truth] * matrix[truth * size + guess];
    costs[guess] = cost;
  }
}

/** Each row's cheapest column, the first among equals. With a cost `matrix`, the rows are probabilities. */
export function cheapestCodes({ data, rows, columns }: Matrix, matrix?: Float64Array): Int32Array {
  const codes = new Int32Array(rows);
  const expected = new Float64Array(columns);
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    if (matrix !== undefined) expectedCosts(data, start, matrix, expected);
    let least = Infinity;
    for (let guess = 0; guess < columns; guess++) {
      const cost = matrix === undefined ? data[start + guess] : expected[guess];
      if (cost < least) {
        least = cost;
        codes[row] = guess;
      }
    }
  }
  return codes;
}

const cheapestOptions = { positive: positiveOption, classes: classesOption };

/**
 * The prediction with the least expected cost for each row (Elkan 2001), the first class among equals. Cost vectors
 * already say what each prediction costs, so they come alone. Bare costs have the classes 0, 1, 2, …
 *
 * @example
 * cheapestClass(model.predictProbabilities(x), { classes: model.classes, values: [[0, 50], [1, 0]] });
 * cheapestClass({ classes: ['block', 'pass'], vectors: [[5, 120], [5, 2]] }); // ['block', 'pass']
 */
export function cheapestClass<Class extends Label = number>(costs: CostVectors<Class>): Class[];
export function cheapestClass<Class extends Label = number>(
  probabilities: Scores,
  costs: Exclude<Costs<Class>, CostVectors>,
  options?: Given<typeof cheapestOptions>,
): Class[];
export function cheapestClass(first: Scores | CostVectors, second?: Costs, options?: unknown): Label[] {
  return within('cheapestClass', () => {
    const settings = readOptions(cheapestOptions, options);
    const alone = second === undefined;
    if (alone ? !('vectors' in Object(first)) : 'vectors' in Object(second)) {
      fail('INVALID_DATA', 'give probabilities and a cost matrix, or { vectors } alone.');
    }
    const given = alone ? undefined : readScores(first, 'probabilities', PROBABILITY);
    const costs = alignCosts(readCosts(alone ? first : second), settings.classes, given?.columns ?? 1);
    const classes = classesOrNumbers(costs);
    const codes = given
      ? cheapestCodes(spreadProbabilities(given, classes, settings.positive), costs.table.data)
      : cheapestCodes(costs.table);
    const chosen = new Array<Label>(codes.length);
    for (let row = 0; row < codes.length; row++) chosen[row] = classes[codes[row]];
    return chosen;
  });
}

const totalOptions = { weights: weightsOption, classes: classesOption };

/** The summed cost of the predictions. */
export function totalCost(
  y: LabelArray,
  predicted: LabelArray,
  costs: Costs,
  options?: Given<typeof totalOptions>,
): number {
  return within('totalCost', () => {
    const settings = readOptions(totalOptions, options);
    const table = alignCosts(readCosts(costs), settings.classes, 1);
    const [truth, guess] = readLabelPair(y, predicted, table.classes);
    const weights = readWeights(settings.weights, y.length);
    const { labels, data, start } = costRows(table, truth);
    const { codes } = recode(guess, labels.classes);
    let total = 0;
    for (let row = 0; row < codes.length; row++) total += data[start(row) + codes[row]] * (weights ? weights[row] : 1);
    return total;
  });
}

const expectedOptions = { ...cheapestOptions, weights: weightsOption };

/** The mean cost of a row, if its prediction were drawn from its probabilities. */
export function expectedCost(
  y: LabelArray,
  probabilities: Scores,
  costs: Costs,
  options?: Given<typeof expectedOptions>,
): number {
  return within('expectedCost', () => {
    const settings = readOptions(expectedOptions, options);
    const seen = readLabels(y);
    const weights = readWeights(settings.weights, y.length);
    const given = readScores(probabilities, 'probabilities', PROBABILITY, y.length);
    const { labels, data, start } = costRows(alignCosts(readCosts(costs), settings.classes, given.columns), seen);
    const { data: shares, rows, columns } = spreadProbabilities(given, labels.classes, settings.positive);
    let total = 0;
    for (let row = 0; row < rows; row++) {
      let cost = 0;
      for (let k = 0, at = start(row); k < columns; k++) cost += shares[row * columns + k] * data[at + k];
      total += cost * (weights ? weights[row] : 1);
    }
    return total / (weights ? sumOf(weights) : rows);
  });
}

/**
 * Costs as training weights, for a learner that takes no costs. Each row weighs the sum of what its mistakes would
 * cost beyond the right answer, scaled to a mean of 1. With two classes this loses nothing (Zadrozny et al. 2003);
 * with more, it forgets which mistake is the dear one.
 */
export function weightsFromCosts(y: LabelArray, costs: Costs): Float64Array {
  return within('weightsFromCosts', () => {
    const { labels, data, start } = costRows(readCosts(costs), readLabels(y));
    const weights = new Float64Array(y.length);
    for (let row = 0; row < weights.length; row++) {
      const at = start(row);
      const right = data[at + labels.codes[row]];
      for (let k = 0; k < labels.classes.length; k++) weights[row] += Math.max(0, data[at + k] - right);
    }
    const mean = sumOf(weights) / weights.length;
    if (mean === 0) fail('INVALID_DATA', 'no mistake costs anything on these rows, so every weight would be 0.');
    return weights.map((weight) => weight / mean);
  });
}
